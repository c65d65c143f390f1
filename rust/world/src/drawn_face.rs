//! Lists the drawn geometry one convex polygon or curve at a time, as the light baker needs it.

use glam::{DVec2, DVec3};
use hammerite_map::{Mapping, Plane};
use smallvec::SmallVec;

use crate::curves::Curved;
use crate::faces::Facet;
use crate::rules::Draw;
use crate::{Bounds, FaceLighting, Faces, SurfaceKey};

/// One convex polygon or curve, in map space. It shares no points with others.
pub struct DrawnFace<'a> {
    pub surface_key: SurfaceKey,
    pub lighting: FaceLighting,
    pub points: SmallVec<[DVec3; 6]>,
    /// One for each point, or none if it is shaded flat.
    pub normals: Vec<DVec3>,
    /// Clockwise.
    pub triangles: SmallVec<[[u32; 3]; 4]>,
    pub shape: FaceShape,
    pub(crate) origin: Origin<'a>,
}

pub enum FaceShape {
    /// The first `corners` points are the polygon's corners, in order. The rest lie on its edges.
    Flat { plane: Plane, corners: usize },
    /// The points are a grid, row by row.
    Curved { columns: usize },
}

pub(crate) enum Origin<'a> {
    Facet(&'a Facet),
    Curve(&'a Curved),
}

impl DrawnFace<'_> {
    pub fn takes_light(&self) -> bool {
        !self.surface_key.shadow_only && self.surface_key.material_key.draw != Draw::Sky
    }

    /// Returns the UV of a point, in repeats of the texture.
    pub fn uv(&self, point: usize) -> DVec2 {
        match self.origin {
            Origin::Facet(Facet { mapping, .. }) => Mapping::uv(mapping, self.points[point]),
            Origin::Curve(curve) => curve.sheet.uvs[point],
        }
    }
}

impl Faces {
    pub fn bounds(&self) -> Bounds {
        self.curves.iter().map(|(_, curve)| curve.bounds).fold(self.points.iter().copied().collect(), Bounds::union)
    }

    pub fn drawn_faces(&self) -> impl Iterator<Item = DrawnFace<'_>> {
        let mut starts = [0, 0];
        let mut facets = self.facets.iter().peekable();
        let flat = self.polygon_ends.iter().filter_map(move |&ends| {
            let [triangles, corners] = [0, 1].map(|at| starts[at] as usize..ends[at] as usize);
            starts = ends;
            while facets.next_if(|facet| facet.triangles.end <= triangles.start).is_some() {}
            Some(self.drawn_face(facets.peek()?, &self.triangles[triangles], &self.corners[corners]))
        });
        flat.chain(self.curves.iter().map(|(surface_key, curve)| DrawnFace {
            surface_key: *surface_key,
            lighting: curve.settings.face_settings.lighting,
            points: curve.sheet.positions[..].into(),
            normals: curve.sheet.normals.clone(),
            triangles: curve.sheet.triangles[..].into(),
            shape: FaceShape::Curved { columns: curve.sheet.columns },
            origin: Origin::Curve(curve),
        }))
    }

    fn drawn_face<'a>(&self, facet: &'a Facet, triangles: &[[u32; 3]], corners: &[u32]) -> DrawnFace<'a> {
        let mut used: SmallVec<[u32; 16]> = corners.into();
        let mut index_of = |point: u32| {
            // Consecutive triangles are adjacent, so a point that is already listed is usually near the end.
            used.iter().rposition(|&known| known == point).unwrap_or_else(|| {
                used.push(point);
                used.len() - 1
            }) as u32
        };
        let triangles = triangles.iter().map(|corners| corners.map(&mut index_of)).collect();
        let (points, normals) = (&self.points[facet.points.clone()], &self.normals[facet.normals.clone()]);
        DrawnFace {
            surface_key: facet.surface_key,
            lighting: facet.lighting,
            points: used.iter().map(|&point| points[point as usize]).collect(),
            normals: used.iter().filter_map(|&point| normals.get(point as usize).copied()).collect(),
            triangles,
            shape: FaceShape::Flat { plane: facet.plane, corners: corners.len() },
            origin: Origin::Facet(facet),
        }
    }
}
