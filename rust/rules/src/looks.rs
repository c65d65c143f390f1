//! How a game draws and lights a map.

use hammerite_map::Dialect;

/// The program whose rules a map's lights follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// ericw-tools.
    Quake,
    Quake2,
    /// q3map2.
    Quake3,
    /// qrad.
    HalfLife,
    /// vrad.
    Source,
}

/// How worldspawn's fog thickens with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FogCurve {
    /// As in Quakespasm.
    Squared,
    /// As in DarkPlaces, whose key also holds an opacity and a start.
    Exponential,
}

pub struct Looks {
    /// What a missing `renderamt` stands for, and each channel of a missing `rendercolor`.
    pub default_render_amount: u8,
    /// Whether `rendercolor` tints in every render mode. The modes Color and Solid are then plain blends.
    pub colour_always_tints: bool,
    /// Whether a blended entity is drawn without its lightmap.
    pub blends_unlit: bool,
    pub fog: FogCurve,
    /// The sky of a map that names none.
    pub default_sky: Option<&'static str>,
    /// Whether a decal has the direction and the scale of its face's texture.
    pub decals_follow_texture: bool,
    /// The compiler of a map in this syntax. With `None`, the keys of its lights decide.
    pub compiler: fn(Dialect) -> Option<Compiler>,
}

impl Looks {
    pub(crate) const QUAKE: Self = Self {
        default_render_amount: u8::MAX,
        colour_always_tints: false,
        blends_unlit: false,
        fog: FogCurve::Squared,
        default_sky: None,
        decals_follow_texture: false,
        compiler: |_| None,
    };
}
