use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::{Comments, Displacement, Plane, Projection, State};

/// A texture's name as the map spells it. Faces that share a texture share the string.
pub type TextureName = Arc<str>;

/// A convex solid: the space behind the planes of all its faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brush {
    pub faces: Vec<Face>,
    pub state: State,
    pub comments: Comments,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Three points on the plane, clockwise seen from outside. They need not be corners.
    pub points: [DVec3; 3],
    pub texture: TextureName,
    pub projection: Projection,
    pub flags: Option<FaceFlags>,
    /// The one number that follows a Hexen 2 face. It has no effect here.
    pub hexen2_number: Option<f32>,
    /// VMF: faces that share a bit are smoothed together.
    pub smoothing_groups: u32,
    /// VMF: map units along a luxel.
    pub lightmap_scale: u16,
    pub displacement: Option<Box<Displacement>>,
    pub line: u32,
}

/// The numbers that follow a Quake 2 or Quake 3 face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FaceFlags {
    pub contents: u32,
    pub surface: u32,
    pub value: f32,
    /// Daikatana only.
    pub colour: Option<[u8; 3]>,
}

impl FaceFlags {
    pub const CONTENTS_ORIGIN: u32 = 0x100_0000;
}

impl Face {
    pub const DEFAULT_LIGHTMAP_SCALE: u16 = 16;

    pub fn new(points: [DVec3; 3], texture: TextureName) -> Self {
        Self {
            points,
            texture,
            projection: Projection::default(),
            flags: None,
            hexen2_number: None,
            smoothing_groups: 0,
            lightmap_scale: Self::DEFAULT_LIGHTMAP_SCALE,
            displacement: None,
            line: 0,
        }
    }

    /// Returns `None` if the points lie on a line.
    pub fn plane(&self) -> Option<Plane> {
        Plane::from_points(self.points)
    }

    pub fn normal(&self) -> DVec3 {
        self.plane().map_or(DVec3::Z, |plane| plane.normal)
    }
}

impl Brush {
    pub fn cuboid(min: DVec3, max: DVec3, texture: &str) -> Self {
        let texture = TextureName::from(texture);
        let faces = (0..3).flat_map(|axis| {
            let (a, b) = (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]);
            [[min + b, min, min + a], [max + a, max, max + b]]
        });
        Self { faces: faces.map(|points| Face::new(points, texture.clone())).collect(), ..Self::default() }
    }

    /// Moves, turns, resizes or mirrors the brush, with its textures locked.
    pub fn transform(&mut self, transform: &DAffine3) {
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        for face in &mut self.faces {
            face.projection = face.projection.transformed(face.normal(), transform);
            face.points = face.points.map(|point| transform.transform_point3(point));
            if is_mirrored {
                face.points.reverse();
            }
            if let Some(displacement) = &mut face.displacement {
                displacement.transform(transform);
            }
        }
    }

    /// Whether the compilers would take this for an origin brush.
    pub fn marks_origin(&self) -> bool {
        let is_origin = |face: &Face| {
            crate::files::file_name(&face.texture).eq_ignore_ascii_case("origin")
                || face.flags.is_some_and(|flags| flags.contents & FaceFlags::CONTENTS_ORIGIN != 0)
        };
        !self.faces.is_empty() && self.faces.iter().all(is_origin)
    }
}
