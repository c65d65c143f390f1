//! Reads a bake as a renderer would.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use hammerite_light::*;
use hammerite_world::Surface;

pub fn colour(texel: [u8; 4]) -> Vec3 {
    let bits = u32::from_le_bytes(texel);
    Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * 2f32.powi((bits >> 27) as i32 - 24)
}

/// What one triangle shows at a point. It is in Godot's space.
pub struct Reading {
    pub light: Vec3,
    pub normal: Vec3,
    pub mesh: usize,
    pub uv2: Vec2,
}

pub struct Mesh {
    #[allow(dead_code, reason = "only the benchmark reads it")]
    pub body: usize,
    pub page: PageId,
    /// Their positions are not relative to a pivot.
    pub surfaces: Vec<Surface>,
}

/// The meshes of a scene's bodies, with their lightmap.
pub struct Shown {
    pub meshes: Vec<Mesh>,
    pub lightmap: Lightmap,
}

impl Shown {
    pub fn new(scene: &Scene, mixer: &Mixer) -> Self {
        let mut shown = Self::unlit(scene, mixer);
        shown.lightmap.update(|| true);
        shown
    }

    /// Its lightmap has the pages, but has not been updated.
    pub fn unlit(scene: &Scene, mixer: &Mixer) -> Self {
        let (mut lightmap, mut meshes) = (Lightmap::new(mixer.bake().clone()), Vec::new());
        lightmap.mixer = mixer.clone();
        for (body, Body { drawing, is_chunked, .. }) in scene.bodies.iter().enumerate().filter(|(_, it)| it.is_lit) {
            for chunks in drawing.faces.chunks(if *is_chunked { 1 } else { usize::MAX }) {
                let (page, surfaces) = Page::unwrap(chunks, DVec3::ZERO, &scene.context, mixer.bake().luxel);
                meshes.push(Mesh { body, page: lightmap.add(Arc::new(page)), surfaces });
            }
        }
        Self { meshes, lightmap }
    }

    /// Filters one layer of a page bilinearly.
    pub fn filtered(&self, page: PageId, layer: usize, uv2: Vec2) -> Vec3 {
        let (atlas, placement) = (&self.lightmap.atlas, self.lightmap.placement(page).unwrap());
        let texel = placement.corner.as_vec2() + uv2 * placement.size.as_vec2() - 0.5;
        let term = |step: Vec2| {
            let near = (texel.floor() + step).min(Vec2::splat(atlas.side as f32 - 1.0));
            let texels = &atlas.layers[placement.slice * atlas.layers_per_slice + layer];
            colour(texels[(near.y as u32 * atlas.side + near.x as u32) as usize])
                * (1.0 - (texel - near).abs()).element_product()
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(term).iter().sum()
    }

    /// Returns what Godot's shaders make of a reading, for a normal from a normal map.
    pub fn with_normal(&self, reading: &Reading, normal: Vec3) -> Vec3 {
        let slope = |layer| (self.filtered(self.meshes[reading.mesh].page, layer, reading.uv2) - 0.5) * 2.0;
        reading.light * (1.0 + 4.0 * (slope(1) * normal.y + slope(2) * normal.z + slope(3) * normal.x))
    }

    /// Each with its mesh.
    pub fn triangles(&self) -> impl Iterator<Item = (usize, &Surface, [usize; 3])> {
        let surfaces =
            self.meshes.iter().enumerate().flat_map(|(mesh, it)| it.surfaces.iter().map(move |it| (mesh, it)));
        surfaces.flat_map(|(mesh, surface)| {
            surface.indices.as_chunks().0.iter().map(move |it| (mesh, surface, it.map(|at| at as usize)))
        })
    }

    /// Returns the light of a triangle, if the point is on it to within `tolerance` metres.
    pub fn reading(
        &self,
        (mesh, surface, corners): (usize, &Surface, [usize; 3]),
        point: Vec3,
        tolerance: f32,
    ) -> Option<Reading> {
        let [a, b, c] = corners.map(|at| surface.positions[at] - point);
        let flat = (c - a).cross(b - a).try_normalize()?;
        let areas = Vec3::from([c.cross(b), a.cross(c), b.cross(a)].map(|it| it.dot(flat)));
        let weights =
            Some(areas / areas.element_sum()).filter(|it| it.min_element() > -1e-4 && a.dot(flat).abs() < tolerance)?;
        let normal = (0..3).map(|at| surface.normals[corners[at]] * weights[at]).sum::<Vec3>().normalize();
        let uv2 = (0..3).map(|at| surface.uv2s[corners[at]] * weights[at]).sum();
        Some(Reading { light: self.filtered(self.meshes[mesh].page, 0, uv2), normal, mesh, uv2 })
    }

    /// Returns the light of every triangle that contains the point.
    pub fn readings(&self, point: Vec3) -> impl Iterator<Item = Reading> {
        self.triangles().filter_map(move |triangle| self.reading(triangle, point, 1e-3))
    }
}
