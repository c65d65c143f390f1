//! A drawn triangle that a decal may go on.

use glam::{DVec2, DVec3, Vec2};
use smallvec::SmallVec;

use crate::drawn_face::Origin;
use crate::{Bounds, Context, DrawnFace, SurfaceKey};

#[derive(Clone)]
pub(super) struct Triangle {
    /// The index of its receiver.
    pub receiver: usize,
    pub surface_key: SurfaceKey,
    /// Clockwise, in map space.
    pub points: [DVec3; 3],
    pub normal: DVec3,
    /// The normals that it is shaded with.
    pub normals: [DVec3; 3],
    /// `None` if it has no lightmap.
    pub uv2s: Option<[Vec2; 3]>,
    /// The texels of its texture in one map unit, across and down. `None` for a part of a curve.
    pub texture_axes: Option<[DVec3; 2]>,
}

impl Triangle {
    /// The triangles have no lightmap UVs yet. Each comes with the indices of its points.
    pub fn of_face(face: &DrawnFace, receiver: usize, context: &Context) -> Vec<(Self, [usize; 3])> {
        let (texture_axes, flat) = match face.origin {
            Origin::Facet(facet) => {
                let size = context.textures.infos[face.surface_key.material_key.texture].size;
                let axes = [facet.mapping.u.truncate() * size.x, facet.mapping.v.truncate() * size.y];
                (Some(axes), Some(facet.plane.normal))
            }
            Origin::Curve(_) => (None, None),
        };
        let make = |corners: &[u32; 3]| {
            let corners = corners.map(|corner| corner as usize);
            let points @ [a, b, c] = corners.map(|corner| face.points[corner]);
            let normal = (c - a).cross(b - a).try_normalize().map(|own| flat.unwrap_or(own))?;
            let normals = corners.map(|corner| face.normals.get(corner).copied().unwrap_or(normal));
            let surface_key = face.surface_key;
            Some((Self { receiver, surface_key, points, normal, normals, uv2s: None, texture_axes }, corners))
        };
        face.triangles.iter().filter_map(make).collect()
    }

    pub fn is_curved(&self) -> bool {
        self.texture_axes.is_none()
    }

    pub fn bounds(&self) -> Bounds {
        self.points.into_iter().collect()
    }

    /// How far `point` is in front of its plane.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.points[0])
    }

    /// Returns its point that is nearest to `point`.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let edges = [0, 1, 2].map(|at| (self.points[at], self.points[(at + 1) % 3] - self.points[at]));
        if edges.iter().all(|&(from, along)| (point - from).cross(along).dot(self.normal) >= 0.0) {
            return point - self.normal * self.height(point);
        }
        let on_edges = edges
            .map(|(from, along)| from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0));
        on_edges
            .into_iter()
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }
}

/// A convex part of a triangle. Each corner is given as the weights of the triangle's three points.
pub(super) struct Piece(pub SmallVec<[DVec3; 10]>);

impl Piece {
    pub fn whole() -> Self {
        Self(SmallVec::from_slice(&DVec3::AXES))
    }

    /// Keeps the part in which a value is not negative. `values` holds it for each of the triangle's points.
    pub fn keep(&mut self, values: DVec3) {
        let corners = std::mem::take(&mut self.0);
        for (index, &to) in corners.iter().enumerate() {
            let from = corners[(index + corners.len() - 1) % corners.len()];
            let (before, after) = (from.dot(values), to.dot(values));
            if before * after < 0.0 {
                self.0.push(from.lerp(to, before / (before - after)));
            }
            if after >= 0.0 {
                self.0.push(to);
            }
        }
    }

    /// Keeps the part that is inside a convex `outline`. `points` are the triangle's, in the outline's plane.
    pub fn keep_inside(&mut self, outline: &[DVec2], points: [DVec2; 3]) {
        let [a, b, c, ..] = *outline else { return self.0.clear() };
        let turn = (b - a).perp_dot(c - a).signum();
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.keep(points.map(|point| (to - from).perp_dot(point - from) * turn).into());
        }
    }
}
