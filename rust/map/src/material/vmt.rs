//! Source's `.vmt` materials.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::{Blend, Definition, Fill, Paint, Sides, Surface, Visibility, numbers};
use crate::vmf::blocks::{Blocks, Item};
use crate::{Message, Warnings, files, text};

/// How many `patch` materials may lead from one to the next.
const MAX_INCLUDES: usize = 10;
const MAX_KEYS: usize = 1024;
/// The key of the proxy `TextureScroll` that names what it moves.
const SCROLLED: &str = "texturescrollvar";
/// The conditions that hold for a PC of today, as the name of a block or before a `?` in a key.
const TRUE_CONDITIONS: [&str; 12] = [
    ">=dx90",
    ">=dx90_20b",
    ">dx90",
    "gpu>=1",
    "gpu>=2",
    "gpu>=3",
    "gpu>1",
    "gpu>2",
    "ldr",
    "srgb",
    "!360",
    "!sonyps3",
];

/// Each flag for the compiler, and what it makes of a face.
const COMPILE_FLAGS: [(&str, Visibility, Fill); 18] = {
    use Fill::*;
    use Visibility::*;
    [
        ("%compilewater", Drawn, Water),
        ("%compileslime", Drawn, Slime),
        ("%compilenonsolid", Drawn, Empty),
        ("%compilesky", Sky, Solid),
        ("%compile2dsky", Sky, Solid),
        ("%compilenodraw", Undrawn, Solid),
        ("%compileinvisible", Undrawn, Solid),
        ("%compileclip", Undrawn, PlayerClip),
        ("%playerclip", Undrawn, PlayerClip),
        ("%compileplayercontrolclip", Undrawn, PlayerClip),
        ("%compilenpcclip", Undrawn, MonsterClip),
        ("%compiletrigger", Undrawn, Trigger),
        ("%compileorigin", Undrawn, Origin),
        ("%compilehint", Undrawn, Empty),
        ("%compileskip", Undrawn, Empty),
        ("%compilefog", Undrawn, Empty),
        ("%compileblocklos", Undrawn, Empty),
        ("%compilegrenadeclip", Undrawn, Empty),
    ]
};

/// By their names in lower case. The first value of a key counts, so a patch is read before what it includes.
#[derive(Default)]
struct Keys(HashMap<String, String>);

impl Keys {
    fn add(&mut self, key: &str, value: &str) {
        if self.0.len() < MAX_KEYS {
            self.0.entry(key.to_owned()).or_insert_with(|| value.trim().to_owned());
        }
    }

    fn add_all(&mut self, other: Self) {
        for (key, value) in other.0 {
            self.add(&key, &value);
        }
    }

    /// The keys that have a condition go into `overrides`.
    fn read_block(&mut self, blocks: &mut Blocks, overrides: &mut Self) -> Result<(), Message> {
        while let Some(item) = blocks.next()? {
            let (Item::Pair(name, _) | Item::Open(name)) = &item;
            let name = files::fold(name.trim());
            match (&item, name.split_once('?')) {
                (Item::Pair(_, value), None) => self.add(&name, value),
                (Item::Pair(_, value), Some((condition, key))) if TRUE_CONDITIONS.contains(&condition) => {
                    overrides.add(key, value)
                }
                (Item::Pair(..), _) => {}
                _ if ["insert", "replace", "proxies"].contains(&name.as_str()) || name.ends_with("_hdr_dx9") => {
                    self.read_block(blocks, overrides)?
                }
                _ if TRUE_CONDITIONS.contains(&name.as_str()) || name.ends_with("_dx9") => {
                    overrides.read_block(blocks, &mut Self::default())?
                }
                _ if name == "texturescroll" => {
                    let mut proxy = Self::default();
                    proxy.read_block(blocks, &mut Self::default())?;
                    if proxy.text(SCROLLED).is_some_and(|name| name.eq_ignore_ascii_case("$basetexturetransform")) {
                        self.add_all(proxy);
                    }
                }
                _ => blocks.skip(&item)?,
            }
        }
        Ok(())
    }

    /// Returns the name of the file's shader in lower case.
    fn read_file(&mut self, path: &str, bytes: &[u8], warnings: &mut Warnings) -> Result<String, Message> {
        let text = text::decode(bytes).0;
        let mut blocks = Blocks::of_script(&text, path);
        let Some(Item::Open(shader)) = blocks.next()? else {
            return Err(blocks.error("expected the name of a shader and '{'"));
        };
        // The keys before a mistake are still of use.
        let (mut own, mut overrides) = (Self::default(), Self::default());
        if let Err(message) = own.read_block(&mut blocks, &mut overrides) {
            warnings.push(message);
        }
        self.add_all(overrides);
        self.add_all(own);
        Ok(files::fold(shader.trim()))
    }

    fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).filter(|value| !value.is_empty()).cloned()
    }

    fn number(&self, key: &str) -> Option<f32> {
        numbers(self.0.get(key).map(String::as_str)).first().copied()
    }

    fn flag(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    /// Numbers in braces go up to 255, and others up to 1.
    fn colour(&self, key: &str) -> Option<Vec3> {
        let text = self.0.get(key)?;
        let all = numbers([text.as_str()]);
        let colour = all.first_chunk().copied().map_or(Vec3::splat(*all.first()?), Vec3::from);
        Some((colour / if text.starts_with('{') { 255.0 } else { 1.0 }).clamp(Vec3::ZERO, Vec3::ONE))
    }

    fn surface(&self) -> Surface {
        let mut surface = Surface { is_transparent: self.flag("%compilepassbullets"), ..Surface::default() };
        for (_, visibility, fill) in COMPILE_FLAGS.into_iter().filter(|(key, ..)| self.flag(key)) {
            surface.fill = surface.fill.max(fill);
            if surface.visibility == Visibility::Drawn {
                surface.visibility = visibility;
            }
        }
        surface.surface_type = match surface.fill {
            _ if self.flag("%compileladder") => Some("ladder".to_owned()),
            Fill::Water => Some("water".to_owned()),
            Fill::Slime => Some("slime".to_owned()),
            // That type would make a ladder of a model's material.
            _ => self.text("$surfaceprop").map(|name| files::fold(&name)).filter(|name| name != "ladder"),
        };
        surface
    }

    fn paint(&self, shader: &str) -> Paint {
        let alpha = self.number("$alpha").map_or(1.0, |alpha| alpha.clamp(0.0, 1.0));
        let mut paint = Paint {
            second_image: self.text("$basetexture2").filter(|_| shader.starts_with("worldvertextransition")),
            // A self-shadowed bump map holds no normals.
            normal_map: self.text("$normalmap").or(self.text("$bumpmap")).filter(|_| !self.flag("$ssbump")),
            is_green_down: Some(true),
            sides: if self.flag("$nocull") { Sides::Both } else { Sides::Front },
            is_unlit: ["unlit", "sky", "sprite", "modulate", "decalmodulate"].iter().any(|it| shader.starts_with(it)),
            tint: self.colour("$color").unwrap_or(Vec3::ONE).extend(alpha),
            decal_scale: self.number("$decalscale").map_or(1.0, |scale| scale.clamp(0.001, 64.0)),
            ..Paint::default()
        };
        // In such a decal, a middle grey changes nothing.
        if shader == "decalmodulate" {
            paint.tint *= Vec3::splat(2.0).extend(1.0);
        }
        // The engine draws the images whose names start so.
        let is_file = |name: &String| !name.to_ascii_lowercase().starts_with("_rt_");
        paint.base.images.extend(self.text("$basetexture").or(self.text("$hdrbasetexture")).filter(is_file));
        paint.blend = match self.flag("$translucent") || alpha < 1.0 {
            true if self.flag("$additive") => Blend::AddByAlpha,
            false if self.flag("$additive") => Blend::Add,
            _ if shader.ends_with("modulate") => Blend::Multiply,
            true => Blend::Mix,
            false if self.flag("$alphatest") => {
                Blend::CutOut(self.number("$alphatestreference").filter(|&it| it > 0.0).unwrap_or(0.5).min(1.0))
            }
            false => Blend::Opaque,
        };
        if self.flag("$selfillum") {
            paint.glow.images.extend(self.text("$selfillummask"));
            // The image has only one alpha.
            paint.is_self_lit = paint.glow.images.is_empty() && paint.blend == Blend::Opaque;
        }
        let transform = self.text("$basetexturetransform").unwrap_or_default().to_ascii_lowercase();
        if let Some(scale) = transform.split_once("scale").and_then(|(_, rest)| numbers([rest]).first_chunk().copied())
        {
            paint.base.motion.scale = scale.into();
        }
        if self.text(SCROLLED).is_some() {
            let direction = Vec2::from_angle(self.number("texturescrollangle").unwrap_or(0.0).to_radians());
            paint.base.motion.scroll = direction * self.number("texturescrollrate").unwrap_or(1.0);
        }
        paint.glow.motion = if paint.glow.images.is_empty() { paint.glow.motion } else { paint.base.motion };
        // Water and glass show what is behind them, and have no image of their own.
        if paint.base.images.is_empty() && ["water", "refract"].iter().any(|it| shader.starts_with(it)) {
            let colour = self.colour("$fogcolor").or(self.colour("$refracttint")).unwrap_or(Vec3::splat(0.5));
            paint.tint = colour.extend(if shader.starts_with("water") { 0.75 } else { 0.2 });
            (paint.is_plain, paint.blend) = (true, Blend::Mix);
        }
        paint
    }
}

/// `include` returns the path and the bytes of the material that a `patch` names.
pub fn read(
    path: &str,
    bytes: &[u8],
    mut include: impl FnMut(&str) -> Option<(String, Vec<u8>)>,
    warnings: &mut Warnings,
) -> Result<Definition, Message> {
    let (mut keys, mut files) = (Keys::default(), vec![path.to_owned()]);
    let mut shader = keys.read_file(path, bytes, warnings)?;
    while shader == "patch" {
        let name = keys.0.remove("include").unwrap_or_default();
        let missing =
            || Message::new(path, 1, format!("the material {} that it includes is missing", Message::quote(&name)));
        let (included, bytes) = include(&name).ok_or_else(missing)?;
        if files.len() > MAX_INCLUDES || files.contains(&included) {
            return Err(Message::new(
                path,
                1,
                format!("it includes itself, or more than {MAX_INCLUDES} other patches"),
            ));
        }
        shader = keys.read_file(&included, &bytes, warnings)?;
        files.push(included);
    }
    let is_hammer_tool = files::fold(files::file_name(path)).starts_with("tools");
    let surface = Surface { is_hammer_tool, ..keys.surface() };
    // Its image is only for the editor.
    let paint = if surface.visibility == Visibility::Sky { Paint::default() } else { keys.paint(&shader) };
    Ok(Definition { files, line: 1, surface, paint, ..Definition::default() })
}
