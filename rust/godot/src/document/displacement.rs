use godot::prelude::*;
use hammerite_map::Displacement;
use hammerite_world::Space;

use crate::convert;

/// A read-only copy of a face's terrain: a square grid of points, each pushed off the face.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteDisplacement {
    /// 2 to 4. A side of the grid has one more point than 2 to this power.
    #[var(no_set)]
    power: i64,
    /// Near the face's corner where the first row begins.
    #[var(no_set)]
    start_position: Vector3,
    /// Metres that the whole grid is raised along the face's normal.
    #[var(no_set)]
    elevation: f64,
    /// How far each point is pushed, row by row.
    #[var(no_set)]
    offsets: PackedVector3Array,
    /// Each point's blend to a second texture, from 0 to 1. The mesh has it as vertex alpha.
    #[var(no_set)]
    alphas: PackedFloat32Array,
}

impl HammeriteDisplacement {
    pub(super) fn new(data: &Displacement, space: Space) -> Gd<Self> {
        let points = 0..data.side().pow(2);
        let offset = |point| space.position(data.offsets.get(point).copied().unwrap_or_default());
        Gd::from_object(Self {
            power: data.power.into(),
            start_position: convert::vector(space.position(data.start)),
            elevation: data.elevation / space.units_per_meter,
            offsets: convert::vectors(points.clone().map(offset)),
            alphas: points.map(|point| data.alphas.get(point).map_or(0.0, |alpha| (alpha / 255.0) as f32)).collect(),
        })
    }
}
