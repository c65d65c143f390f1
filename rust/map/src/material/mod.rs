//! What Quake 3's shaders and Source's materials say of a texture. They are read into values alone.

mod shader;
mod shader_file;
mod stage;
mod vmt;

use glam::{Vec2, Vec3, Vec4};

pub use self::shader_file::Shaders;
pub use self::vmt::read as read_vmt;

/// A larger number in a material is clamped to this.
const LARGEST: f32 = 1e6;

/// Returns the numbers among `words`, which may stand in brackets.
fn numbers<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<f32> {
    let parts = words.into_iter().flat_map(|word| word.split(|c: char| c.is_whitespace() || "()[]{},".contains(c)));
    let all = parts.filter_map(|part| part.trim_end_matches('f').parse::<f32>().ok());
    all.filter(|number| number.is_finite()).map(|number| number.clamp(-LARGEST, LARGEST)).collect()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// The file that has it, and any that this includes.
    pub files: Vec<String>,
    pub line: u32,
    pub surface: Surface,
    pub paint: Paint,
    pub light: Emission,
    /// What the names of the six images of its sky start with.
    pub skybox: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Drawn,
    Sky,
    Undrawn,
}

/// What a brush is filled with. Of two that a material names, the later one in this list counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fill {
    #[default]
    Solid,
    Empty,
    MonsterClip,
    PlayerClip,
    Trigger,
    Water,
    Slime,
    Lava,
    Origin,
}

/// What a compiler makes of the faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub visibility: Visibility,
    pub fill: Fill,
    /// Whether the faces behind it are kept, however it is drawn.
    pub is_transparent: bool,
    /// What it is made of, such as `metal` or `ladder`.
    pub surface_type: Option<String>,
    /// Whether it is one of Hammer's tools, whose flags mean what they do only together with its name.
    pub is_hammer_tool: bool,
    /// Whether an index map chooses its textures, as for Quake 3's terrain.
    pub is_indexed: bool,
    /// The largest angle that is smoothed, in degrees, or 0.
    pub shade_angle: u8,
    /// Map units along a luxel, or 0.
    pub luxel_size: u8,
}

/// How a face's colour is put over what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    #[default]
    Opaque,
    /// There is a hole where the alpha is less than this.
    CutOut(f32),
    Mix,
    Add,
    /// The colour is multiplied by its alpha first.
    AddByAlpha,
    Multiply,
    Subtract,
}

impl Blend {
    pub fn is_see_through(self) -> bool {
        !matches!(self, Self::Opaque | Self::CutOut(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sides {
    #[default]
    Front,
    Back,
    Both,
}

/// How an image moves over its face. It is scaled, turned, and then scrolled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub scale: Vec2,
    /// Repeats in a second.
    pub scroll: Vec2,
    /// Degrees in a second.
    pub turn: f32,
    /// The amplitude in repeats, and the waves in a second.
    pub turbulence: Vec2,
    /// Whether a turned image does not repeat.
    pub clamps: bool,
    /// Whether the direction of the view places it, as if it were a reflection.
    pub is_reflection: bool,
}

impl Default for Motion {
    fn default() -> Self {
        let (scroll, turn, turbulence, clamps, is_reflection) = Default::default();
        Self { scale: Vec2::ONE, scroll, turn, turbulence, clamps, is_reflection }
    }
}

impl Motion {
    pub fn is_still(self) -> bool {
        self == Self { scale: self.scale, clamps: self.clamps, ..Self::default() }
    }
}

/// An image, or the frames of an animation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub images: Vec<String>,
    pub frame_seconds: f32,
    pub motion: Motion,
}

/// What the faces look like. Each image is named from the game's folder, with or without an extension.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    pub base: Layer,
    /// It is added to the base, whatever the light.
    pub glow: Layer,
    /// In sRGB.
    pub glow_tint: Option<Vec3>,
    /// Whether the base's alpha says how much of its colour glows.
    pub is_self_lit: bool,
    /// Whether the holes are where the base is opaque.
    pub is_alpha_inverted: bool,
    /// A displacement blends from the base to this.
    pub second_image: Option<String>,
    pub normal_map: Option<String>,
    /// Whether green points down the normal map, and not up as in Godot, if the material tells.
    pub is_green_down: Option<bool>,
    pub specular_map: Option<String>,
    /// The image that a map editor shows, and by whose size the mapper aligned the texture.
    pub editor_image: Option<String>,
    pub blend: Blend,
    pub sides: Sides,
    pub is_unlit: bool,
    /// Whether it is drawn over a face in the same plane.
    pub is_decal: bool,
    /// The map units that a texel covers in an `infodecal`.
    pub decal_scale: f32,
    /// In sRGB.
    pub tint: Vec4,
    /// Whether it is its tint alone, and needs no image.
    pub is_plain: bool,
    /// The map units that one repeat covers along X and Y, if it is projected from above.
    pub projected_size: Option<Vec2>,
}

impl Default for Paint {
    fn default() -> Self {
        let (base, glow, is_self_lit, second_image, normal_map, is_green_down, specular_map) = Default::default();
        let (editor_image, blend, sides, is_unlit, is_decal, is_plain, projected_size) = Default::default();
        Self {
            base,
            glow,
            glow_tint: None,
            is_self_lit,
            is_alpha_inverted: false,
            second_image,
            normal_map,
            is_green_down,
            specular_map,
            editor_image,
            blend,
            sides,
            is_unlit,
            is_decal,
            decal_scale: 1.0,
            tint: Vec4::ONE,
            is_plain,
            projected_size,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Its brightest channel is 1.
    pub colour: Vec3,
    pub brightness: f32,
    /// Where it stands, and how wide it is, in degrees.
    pub yaw: f32,
    pub elevation: f32,
    pub spread: f32,
}

/// The light that the faces give, in q3map2's units.
#[derive(Clone, Debug, PartialEq)]
pub struct Emission {
    pub surface_light: f32,
    /// The share of that light which a lamp in front of the face gives too, and that lamp's distance in map units.
    pub backsplash: Vec2,
    pub suns: Vec<Sun>,
    /// The brightness of the whole sky, and the number of rings of suns that q3map2 would make of it.
    pub skylight: Option<(f32, u8)>,
    /// The colour of all but the suns. Without it, that is the mean colour of an image.
    pub colour: Option<Vec3>,
    pub image: Option<String>,
}

impl Default for Emission {
    fn default() -> Self {
        let (surface_light, suns, skylight, colour, image) = Default::default();
        Self { surface_light, backsplash: Vec2::new(0.05, 23.0), suns, skylight, colour, image }
    }
}

impl Emission {
    pub fn gives_light(&self) -> bool {
        self.surface_light > 0.0 || self.skylight.is_some() || !self.suns.is_empty()
    }
}
