//! The stages of a Quake 3 shader, and the one material that comes nearest to them.

use glam::{Vec2, Vec3};

use super::shader_file::Statement;
use super::{Blend, Layer, Paint};
use crate::{Message, texture};

const MAX_FRAMES: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Image,
    Lightmap,
    White,
    /// Later engines light such an image with no stage for the lightmap.
    Diffuse,
    Normal,
    Specular,
    Glow,
    /// An image that has no use here, such as a height map.
    Unused,
}

impl Kind {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "diffusemap" => Self::Diffuse,
            "normalmap" | "bumpmap" | "normalheightmap" | "normalparallaxmap" => Self::Normal,
            "specularmap" => Self::Specular,
            "glowmap" => Self::Glow,
            "heightmap" | "physicalmap" | "heathazemap" | "reflectionmap" | "videomap" => Self::Unused,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(super) struct Stage {
    kind: Kind,
    layer: Layer,
    blend: Blend,
    /// The threshold of its alpha test.
    alpha_test: Option<f32>,
    is_alpha_inverted: bool,
    is_invisible: bool,
    is_vertex_lit: bool,
    /// Whether the vertices say how much of it shows, which a map's brushes cannot.
    has_vertex_alpha: bool,
    colour: Option<Vec3>,
    alpha: Option<f32>,
}

fn blend_of(source: &str, destination: &str) -> Blend {
    match (source.trim_start_matches("gl_"), destination.trim_start_matches("gl_")) {
        ("one", "zero") => Blend::Opaque,
        ("filter" | "dst_color", _) | ("zero", "src_color") => Blend::Multiply,
        ("src_alpha", "one") => Blend::AddByAlpha,
        ("add", _) | (_, "one") | ("one", "src_alpha" | "src_color" | "one_minus_src_color") => Blend::Add,
        ("zero", "one_minus_src_color") => Blend::Subtract,
        ("blend", _) | (_, "one_minus_src_alpha" | "src_alpha") => Blend::Mix,
        _ => Blend::Opaque,
    }
}

impl Stage {
    pub fn has_image(&self) -> bool {
        !self.layer.images.is_empty()
    }

    /// A dash stands for the shader's own name, which is tried in any case.
    pub fn imply(&mut self, image: String, blend: Blend) {
        (self.kind, self.layer.images, self.blend) = (Kind::Diffuse, vec![image], blend);
    }

    pub fn read(&mut self, statement: &Statement, paint: &mut Paint) -> Result<(), Message> {
        let (keyword, first) = (statement.keyword.as_str(), statement.word(0));
        match (keyword, first.as_str()) {
            ("map", "$lightmap") | ("lightmap", _) => self.kind = Kind::Lightmap,
            ("map", "$whiteimage" | "*white" | "$white") => self.kind = Kind::White,
            ("map" | "clampmap", _) => {
                (self.layer.images, self.layer.motion.clamps) = (vec![statement.image()?], keyword == "clampmap");
            }
            ("animmap" | "clampanimmap" | "oneshotanimmap", _) => {
                self.layer.frame_seconds = statement.numbers::<1>()?[0].clamp(0.01, 120.0).recip();
                self.layer.images = statement.words.iter().skip(1).take(MAX_FRAMES).map(|&it| it.to_owned()).collect();
            }
            ("stage" | "blend", word) if Kind::named(word).is_some() => {
                self.kind = Kind::named(word).unwrap_or_default();
                // Doom 3's way to name a stage comes with its normal maps.
                if keyword == "blend" && self.kind == Kind::Normal {
                    paint.is_green_down.get_or_insert(true);
                }
            }
            ("blendfunc", "gl_zero") if statement.word(1) == "gl_one" => self.is_invisible = true,
            ("blendfunc" | "blend", _) => self.blend = blend_of(&first, &statement.word(1)),
            ("alphafunc", "gt0") => self.alpha_test = Some(0.1),
            ("alphafunc", "ge128" | "ge192") => self.alpha_test = Some(0.5),
            ("alphafunc", "lt128") => (self.alpha_test, self.is_alpha_inverted) = (Some(0.5), true),
            ("alphatest", _) => self.alpha_test = Some(statement.numbers::<1>()?[0].clamp(0.0, 1.0)),
            ("rgbgen", "vertex" | "exactvertex" | "lightingdiffuse") => self.is_vertex_lit = true,
            ("rgbgen", "const" | "constant") => self.colour = Some(statement.numbers()?.into()),
            ("rgbgen", "wave") => self.colour = Some(Vec3::splat(mean_of_wave(statement)?)),
            ("alphagen", "const" | "constant") => self.alpha = Some(statement.numbers::<1>()?[0]),
            ("alphagen", "wave") => self.alpha = Some(mean_of_wave(statement)?),
            ("alphagen", "vertex" | "oneminusvertex") => self.has_vertex_alpha = true,
            ("tcgen" | "texgen", "environment") => self.layer.motion.is_reflection = true,
            ("tcmod", _) => self.read_motion(statement)?,
            ("normalformat", _) => paint.is_green_down = Some(statement.word(1).starts_with('-')),
            _ => match Kind::named(keyword) {
                Some(Kind::Diffuse) => (self.kind, self.layer.images) = (Kind::Diffuse, vec![statement.image()?]),
                // Unvanquished's normal maps are like Direct3D's.
                Some(Kind::Normal) => {
                    paint.normal_map = Some(statement.image()?);
                    paint.is_green_down.get_or_insert(true);
                }
                Some(Kind::Specular) => paint.specular_map = Some(statement.image()?),
                Some(Kind::Glow) => paint.glow.images = vec![statement.image()?],
                _ => {}
            },
        }
        Ok(())
    }

    fn read_motion(&mut self, statement: &Statement) -> Result<(), Message> {
        let motion = &mut self.layer.motion;
        let bounded = |vector: Vec2| vector.clamp(Vec2::splat(-1e4), Vec2::splat(1e4));
        match statement.word(0).as_str() {
            "scroll" => motion.scroll = bounded(motion.scroll + Vec2::from(statement.numbers()?)),
            "scale" => {
                let scale = Vec2::from(statement.numbers()?);
                (motion.scale, motion.scroll) = (bounded(motion.scale * scale), bounded(motion.scroll * scale));
            }
            "rotate" => motion.turn = statement.numbers::<1>()?[0],
            "turb" => {
                let [_, amplitude, _, frequency] = statement.numbers()?;
                motion.turbulence = Vec2::new(amplitude, frequency);
            }
            _ => {}
        }
        Ok(())
    }

    fn is_added(&self) -> bool {
        matches!(self.blend, Blend::Add | Blend::AddByAlpha)
    }
}

/// About the mean of a wave that is clamped to the range from 0 to 1.
fn mean_of_wave(statement: &Statement) -> Result<f32, Message> {
    let [base, amplitude] = statement.numbers()?;
    let is_one_sided = statement.word(1).ends_with("sawtooth");
    let ends = [if is_one_sided { base } else { base - amplitude }, base + amplitude];
    Ok(ends.iter().map(|end| end.clamp(0.0, 1.0)).sum::<f32>() / 2.0)
}

fn is_same_image(first: &str, second: &str) -> bool {
    let stem = |name: &str| texture::key(texture::without_extension(name)).trim_start_matches("textures/").to_owned();
    stem(first) == stem(second)
}

/// `name` is the shader's.
pub(super) fn combine(name: &str, mut stages: Vec<Stage>, paint: &mut Paint) {
    if !stages.is_empty() && stages.iter().all(|stage| stage.is_invisible) {
        (paint.is_plain, paint.blend, paint.is_unlit) = (true, Blend::Multiply, true);
    }
    stages.retain(|stage| !stage.is_invisible);
    for stage in stages.iter().filter(|stage| stage.has_image()) {
        match stage.kind {
            Kind::Normal => paint.normal_map = stage.layer.images.first().cloned(),
            Kind::Specular => paint.specular_map = stage.layer.images.first().cloned(),
            Kind::Glow => paint.glow = stage.layer.clone(),
            _ => {}
        }
    }
    let drawn =
        || stages.iter().filter(|it| matches!(it.kind, Kind::Image | Kind::Diffuse | Kind::White | Kind::Lightmap));
    let images = || drawn().filter(|it| it.has_image() || it.kind == Kind::White);
    // The base is the stage that looks most like the editor's image.
    let distance = |stage: &&Stage| {
        let mut known = [Some(name), paint.editor_image.as_deref()].into_iter().flatten();
        let is_named = known.any(|known| stage.layer.images.iter().any(|image| is_same_image(image, known)));
        let motion = stage.layer.motion;
        [
            !stage.has_image(),
            stage.has_vertex_alpha,
            stage.is_added(),
            !is_named,
            motion.is_reflection,
            !motion.is_still(),
        ]
    };
    let (Some(first), Some(base)) = (drawn().next(), images().min_by_key(distance)) else { return };
    let glow = images()
        .find(|it| !std::ptr::eq(*it, base) && it.has_image() && it.is_added() && !it.layer.motion.is_reflection);
    if let Some(glow) = glow.filter(|_| paint.glow.images.is_empty()) {
        paint.glow = glow.layer.clone();
        paint.glow_tint = glow.colour.map(|colour| colour.clamp(Vec3::ZERO, Vec3::ONE));
    }
    (paint.base, paint.is_plain) = (base.layer.clone(), !base.has_image());
    paint.tint *=
        base.colour.unwrap_or(Vec3::ONE).extend(base.alpha.unwrap_or(1.0)).clamp(glam::Vec4::ZERO, glam::Vec4::ONE);
    // The first stage is the one that meets what is behind the face.
    paint.blend = match (first.blend, first.alpha_test) {
        (Blend::Opaque | Blend::Mix, Some(threshold)) => Blend::CutOut(threshold),
        _ if first.has_vertex_alpha => Blend::Opaque,
        (Blend::Multiply, _) if first.kind == Kind::Lightmap => Blend::Opaque,
        (blend, _) => blend,
    };
    paint.is_alpha_inverted = first.is_alpha_inverted && matches!(paint.blend, Blend::CutOut(_));
    let is_lit = drawn().any(|it| matches!(it.kind, Kind::Lightmap | Kind::Diffuse) || it.is_vertex_lit);
    paint.is_unlit = !is_lit || !matches!(paint.blend, Blend::Opaque | Blend::CutOut(_) | Blend::Mix);
}
