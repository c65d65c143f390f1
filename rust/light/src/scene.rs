//! The input of a bake.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3A};
use hammerite_world::{Context, Drawing, FaceLighting, Model};

use crate::chart::rounded;
use crate::{Lights, Prop};

/// Two scenes that share a drawing's chunks, or a prop, are quick to compare.
#[derive(Clone)]
pub struct Scene {
    pub context: Arc<Context>,
    pub bodies: Vec<Body>,
    /// Each prop, with the material of each of its surfaces.
    pub props: Vec<(Arc<Prop>, Vec<Material>)>,
    /// The materials are indexed by texture id.
    pub materials: Vec<Material>,
    pub lights: Lights,
    /// It is copied into the bake once that is complete.
    pub fingerprint: u64,
}

#[derive(Clone)]
pub struct Body {
    pub drawing: Arc<Drawing>,
    /// Whether each chunk has meshes of its own.
    pub is_chunked: bool,
    /// Whether it gets a lightmap.
    pub is_lit: bool,
    pub shadow: Shadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shadow {
    None,
    Fixed,
    /// The light that it stops is baked too, and shows as far as the door is open.
    Door,
}

/// Returns the key by which a door is opened.
pub fn door_key(model: &Model) -> u64 {
    let bounds = model.geometry.bounds;
    crate::stored::hash(&[bounds.min, bounds.max].map(|corner| rounded(corner, 16.0)))
}

/// The properties of a texture that affect light. Its colours are linear.
#[derive(Clone, PartialEq)]
pub struct Material {
    pub albedo: Vec3A,
    pub emission: Vec3A,
    /// The colour of the light that its shader gives. It is not linear, and its brightest channel is 1.
    pub light_colour: Vec3A,
    /// The alpha mask of a texture that has holes.
    pub mask: Option<Arc<Mask>>,
    pub has_normal_map: bool,
    /// Whether both of its sides are drawn.
    pub is_double_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        let (emission, mask, has_normal_map, is_double_sided) = Default::default();
        Self { albedo: Vec3A::splat(0.3), emission, light_colour: Vec3A::ONE, mask, has_normal_map, is_double_sided }
    }
}

#[derive(PartialEq)]
pub struct Mask {
    pub size: UVec2,
    /// Row by row.
    pub is_solid: Vec<bool>,
}

impl Mask {
    pub(crate) fn stops(&self, uv: Vec2) -> bool {
        let texel = ((uv - uv.floor()) * self.size.as_vec2()).as_uvec2().min(self.size.saturating_sub(UVec2::ONE));
        self.is_solid.get((texel.y * self.size.x + texel.x) as usize) != Some(&false)
    }
}

impl Scene {
    /// Whether anything in it gives light, if only once it is switched on.
    pub fn has_light(&self) -> bool {
        let ambience = &self.lights.ambience;
        let of_map = [ambience.sky[0], ambience.sky[1], ambience.minlight, ambience.ambient];
        let mut glows = of_map.into_iter().chain(self.materials.iter().map(|material| material.emission));
        let is_lit = |lighting: FaceLighting| lighting.surface_light > 0 || lighting.minlight() > 0.0;
        let mut chunks = self.bodies.iter().flat_map(|body| body.drawing.faces.iter());
        self.lights.has_lamps()
            || glows.any(|glow| glow != Vec3A::ZERO)
            || self.context.textures.drawn_definitions().any(|(_, it)| it.light.gives_light())
            || self.props.iter().any(|(prop, _)| is_lit(prop.lighting))
            || chunks.any(|chunk| chunk.drawn_faces().any(|face| is_lit(face.lighting)))
    }

    /// A scene with no light shows each texture in its own colour, as a map with none does in Quake.
    pub fn or_fully_lit(mut self) -> Self {
        if !self.has_light() {
            self.lights.ambience.minlight = Vec3A::ONE;
        }
        self
    }

    /// Whether the light needs a direction.
    pub(crate) fn has_normal_map(&self) -> bool {
        self.materials.iter().chain(self.props.iter().flat_map(|(_, it)| it)).any(|it| it.has_normal_map)
    }

    /// Whether each texture that both scenes know has the same material in them.
    pub(crate) fn has_same_materials(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.context.textures, &other.context.textures);
        own.infos.iter().zip(&self.materials).all(|(info, material)| {
            let id = theirs.id(&info.name);
            let is_drawn_in_both = id != 0 && info.first_drawn.is_some() && theirs.infos[id].first_drawn.is_some();
            !is_drawn_in_both || other.materials.get(id) == Some(material)
        })
    }

    pub(crate) fn door_keys(&self) -> impl Iterator<Item = u64> {
        self.bodies.iter().filter(|body| body.shadow == Shadow::Door).map(|body| door_key(&body.drawing.model))
    }
}
