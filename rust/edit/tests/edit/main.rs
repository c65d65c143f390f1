//! Editing, with no engine.

mod brushes;
mod editor;
mod followers;
mod history;
mod linked_groups;
mod names;
mod picking;
mod random;
mod selecting;
mod shaping;
mod surfaces;
mod textures;

use glam::DVec3;
use hammerite_map::Brush;
use hammerite_world::Solid;
use proptest::prelude::*;

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn cuboid(min: [i32; 3], max: [i32; 3]) -> Brush {
    let [min, max] = [min, max].map(|corner| DVec3::from(corner.map(f64::from)));
    Brush::cuboid(min, max, "wall")
}

/// Of brushes that must be valid, and have no face to spare.
fn volume<'a>(brushes: impl IntoIterator<Item = &'a Brush>) -> f64 {
    let of_one = |brush: &Brush| {
        let solid = Solid::new(brush).unwrap();
        assert_eq!(solid.polygons.len(), brush.faces.len());
        solid.volume()
    };
    brushes.into_iter().map(of_one).sum()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-6 * expected.abs().max(1.0), "{actual} is not {expected}");
}
