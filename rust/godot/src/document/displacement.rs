use godot::prelude::*;
use hammerite_map::Displacement;
use hammerite_world::Space;

use crate::engine::convert;

/// A read-only copy of a face's terrain, as in Source. The terrain is a square grid of points, each offset from the
/// face.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteDisplacement {
    /// The grid's resolution, from 2 to 4. The number of points along a side is 2 to this power, plus one.
    #[var(no_set)]
    power: i64,
    /// A position near the corner of the face at which the first row begins.
    #[var(no_set)]
    start_position: Vector3,
    /// How far the whole grid is raised along the face's normal, in metres.
    #[var(no_set)]
    elevation: f64,
    /// The offset of each point from the face, row by row.
    #[var(no_set)]
    offsets: PackedVector3Array,
    /// How far each point blends to a second texture, from 0 to 1. The mesh stores this as vertex alpha.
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
