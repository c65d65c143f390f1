//! The keywords of a Quake 3 shader that are outside its stages.

use glam::{Vec2, Vec3};

use super::shader_file::{Item, Items, Statement};
use super::stage::{self, Stage};
use super::{Blend, Definition, Fill, Sides, Sun, Surface, Visibility};
use crate::{Message, Warnings};

/// The games draw no more stages than this.
const MAX_STAGES: usize = 8;
const MAX_SUNS: usize = 16;

/// `items` start after the shader's opening brace.
pub(super) fn read(name: &str, items: Items, warnings: &mut Warnings) -> Definition {
    let (mut definition, mut stages) = (Definition::default(), Vec::new());
    let mut open: Option<Stage> = None;
    // Later engines also name a stage's images outside any stage.
    let mut implied = Stage::default();
    for item in items {
        let result = match (item, &mut open) {
            (Item::Open, None) => {
                open = Some(Stage::default());
                Ok(())
            }
            (Item::Close, Some(_)) => {
                stages.extend(open.take().filter(|_| stages.len() < MAX_STAGES));
                Ok(())
            }
            (Item::Open | Item::Close, _) => break,
            (Item::Statement(statement), Some(stage)) => stage.read(&statement, &mut definition.paint),
            (Item::Statement(statement), None) => read_statement(&statement, &mut definition, &mut implied),
        };
        if let Err(message) = result {
            warnings.push(message);
        }
    }
    if implied.has_image() {
        stages.insert(0, implied);
    }
    let has_stages = !stages.is_empty();
    stage::combine(name, stages, &mut definition.paint);
    // A fog's faces are only where its volume ends.
    if definition.surface.surface_type.take_if(|it| it == FOG).is_some() && !has_stages {
        definition.surface.visibility = Visibility::Undrawn;
    }
    if definition.surface.is_indexed {
        definition.surface.visibility = Visibility::Drawn;
    }
    definition
}

const FOG: &str = "fog";

fn normalised(colour: Vec3) -> Vec3 {
    let colour = colour.max(Vec3::ZERO);
    if colour.max_element() > 1e-6 { colour / colour.max_element() } else { Vec3::ONE }
}

fn read_statement(statement: &Statement, definition: &mut Definition, implied: &mut Stage) -> Result<(), Message> {
    let Definition { surface, paint, light, skybox, .. } = definition;
    match statement.keyword.as_str() {
        "surfaceparm" => read_parameter(&statement.word(0), surface),
        "qer_editorimage" => paint.editor_image = Some(statement.image()?),
        "cull" => {
            paint.sides = match statement.word(0).as_str() {
                "none" | "disable" | "disabled" | "twosided" => Sides::Both,
                "back" | "backside" | "backsided" => Sides::Back,
                _ => Sides::Front,
            }
        }
        "polygonoffset" => paint.is_decal = true,
        "skyparms" => {
            surface.visibility = Visibility::Sky;
            *skybox = Some(statement.image()?).filter(|name| !["-", "full", "half"].contains(&name.as_str()));
        }
        "q3map_terrain" | "q3map_indexed" => surface.is_indexed = true,
        "q3map_shadeangle" => surface.shade_angle = statement.numbers::<1>()?[0] as u8,
        "q3map_lightmapsamplesize" => surface.luxel_size = statement.numbers::<1>()?[0] as u8,
        "q3map_tcgen" if statement.word(0).ends_with("vector") => {
            let [x, _, _, _, y, _] = statement.numbers()?;
            let size = if statement.word(0) == "ivector" { Vec2::new(x, y) } else { Vec2::new(x, y).recip() };
            paint.projected_size = Some(size).filter(|it| it.is_finite() && it.abs().min_element() > 1e-3);
        }
        "q3map_surfacelight" => light.surface_light = statement.numbers::<1>()?[0].max(0.0),
        "q3map_lightimage" => light.image = Some(statement.image()?),
        "q3map_lightrgb" => light.colour = Some(normalised(statement.numbers()?.into())),
        "q3map_backsplash" => {
            light.backsplash = Vec2::from(statement.numbers()?).max(Vec2::ZERO) * Vec2::new(0.01, 1.0)
        }
        "q3map_skylight" => {
            let [brightness, rings] = statement.numbers()?;
            light.skylight = (brightness > 0.0).then_some((brightness, (rings as u8).max(2)));
        }
        "sun" | "q3map_sun" | "q3map_sunext" if light.suns.len() < MAX_SUNS => {
            let [red, green, blue, brightness, yaw, elevation] = statement.numbers()?;
            let spread = statement.all_numbers().get(6).copied().unwrap_or(0.0);
            light.suns.push(Sun {
                colour: normalised(Vec3::new(red, green, blue)),
                brightness,
                yaw,
                elevation,
                spread,
            });
        }
        "implicitmap" => implied.imply(statement.image()?, Blend::Opaque),
        "implicitblend" => implied.imply(statement.image()?, Blend::Mix),
        "implicitmask" => {
            implied.imply(statement.image()?, Blend::CutOut(0.5));
            paint.sides = Sides::Both;
        }
        keyword if keyword.ends_with("map") => implied.read(statement, paint)?,
        _ => {}
    }
    Ok(())
}

fn read_parameter(parameter: &str, surface: &mut Surface) {
    let fill = match parameter {
        "nonsolid" | "areaportal" | "clusterportal" | "donotenter" | "nodrop" | "hint" | "skip" | FOG => Fill::Empty,
        "playerclip" => Fill::PlayerClip,
        "monsterclip" | "botclip" => Fill::MonsterClip,
        "water" => Fill::Water,
        "slime" => Fill::Slime,
        "lava" => Fill::Lava,
        "origin" => Fill::Origin,
        "trigger" => Fill::Trigger,
        _ => Fill::Solid,
    };
    surface.fill = surface.fill.max(fill);
    match parameter {
        "sky" => surface.visibility = Visibility::Sky,
        "nodraw" | "hint" | "skip" | "origin" => surface.visibility = Visibility::Undrawn,
        "trans" => surface.is_transparent = true,
        "ladder" | "water" | "slime" | "lava" | FOG => surface.surface_type = Some(parameter.to_owned()),
        "flesh" | "dust" | "glass" | "slick" => _ = surface.surface_type.get_or_insert(parameter.to_owned()),
        // Such as `metalsteps`.
        _ => {
            if let Some(kind) = parameter.strip_suffix("steps").filter(|kind| !["", "no"].contains(kind)) {
                surface.surface_type.get_or_insert(kind.to_owned());
            }
        }
    }
}
