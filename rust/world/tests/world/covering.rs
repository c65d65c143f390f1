//! What brushes hide of each other, and how what is left is merged.

use glam::{DAffine3, DVec2, DVec3};
use hammerite_map::{Brush, Projection};
use hammerite_world::HiddenFaces;

use crate::level::Level;
use crate::shapes::*;

/// Square map units.
const SIDE: f64 = 32.0 * 32.0;

fn of(brushes: impl IntoIterator<Item = Brush>) -> Level {
    Level::of(world(&[], brushes))
}

/// A cube of "a" on a slab of "b".
fn on_a_slab(texture: &str) -> [Brush; 2] {
    [cube([0.0; 3], texture), cuboid([-32, -32, -32], [64, 64, 0], "b")]
}

#[test]
fn only_the_covered_part_of_a_face_goes() {
    let level = of(on_a_slab("a"));
    assert_eq!([level.area_of("a"), level.area_of("b")], [5.0 * SIDE, 29.0 * SIDE]);
    let level = of([cube([0.0; 3], "a"), cube([0.5; 3], "b")]);
    assert_eq!([level.area_of("a"), level.area_of("b")], [5.25 * SIDE; 2]);
    assert_eq!(of([cuboid([8; 3], [16; 3], "a"), cube([0.0; 3], "b")]).area_of("a"), 0.0);
    assert_eq!(Level::hiding(&world(&[], on_a_slab("a")), HiddenFaces::Keep).area_of("b"), 30.0 * SIDE);
}

#[test]
fn a_gap_that_can_be_seen_hides_nothing() {
    let [cube, slab] = on_a_slab("a");
    assert_eq!(of([moved(cube, DAffine3::from_translation(DVec3::Z / 8.0)), slab]).area_of("b"), 30.0 * SIDE);
}

#[test]
fn of_two_faces_in_one_place_the_later_is_drawn() {
    for [first, second] in [["a", "b"], ["b", "a"]] {
        let level = of([cube([0.0; 3], first), cube([0.5, 0.0, 0.0], second)]);
        assert_eq!([level.area_of(first), level.area_of(second)], [3.0 * SIDE, 5.0 * SIDE]);
    }
}

#[test]
fn three_faces_nearly_coincident_do_not_hide_each_other_in_a_ring() {
    let slab = |top: f64| Brush::cuboid(DVec3::ZERO, DVec3::new(32.0, 32.0, top), "a");
    let level = of([32.016, 32.008, 32.0].map(slab));
    assert!(level.triangles_with_keys().any(|(corners, _)| corners.iter().all(|corner| corner.z > 31.0)));
}

#[test]
fn an_opaque_face_wins_over_any_other_in_its_place() {
    for other in ["glass", "{fence", "*water", "caulk", "sky", "sky_image"] {
        for textures in [["a", other], [other, "a"]] {
            let level = of(textures.map(|texture| cube([0.0; 3], texture)));
            assert_eq!([level.area_of("a"), level.area_of(other)], [6.0 * SIDE, 0.0], "{textures:?}");
        }
    }
}

#[test]
fn what_can_be_seen_through_hides_nothing() {
    for texture in ["glass", "{fence", "*water", "clip", "caulk", "sky", "trigger"] {
        assert_eq!(of(on_a_slab(texture)).area_of("b"), 30.0 * SIDE, "{texture}");
        let mut brushes = on_a_slab("a");
        brushes[0].faces[5].texture = texture.into();
        assert_eq!(of(brushes).area_of("b"), 30.0 * SIDE, "a lid of {texture}");
    }
    assert_eq!(of(on_a_slab("glass")).area_of("glass"), 5.0 * SIDE);
    assert_eq!(of(on_a_slab("sky_image")).area_of("b"), 29.0 * SIDE);
}

#[test]
fn a_wall_whose_undrawn_side_is_covered_hides() {
    let mut brushes = on_a_slab("a");
    brushes[0].faces[4].texture = "caulk".into();
    assert_eq!(of(brushes).area_of("b"), 29.0 * SIDE);
}

#[test]
fn bodies_hide_nothing_of_each_other() {
    for (classname, own, slab) in
        [("func_door", 6.0, 30.0), ("func_detail_illusionary", 5.0, 30.0), ("func_detail", 5.0, 29.0)]
    {
        let [a, b] = on_a_slab("a");
        let level = Level::of(document([entity("worldspawn", &[], [b]), entity(classname, &[], [a])]));
        assert_eq!([level.area_of("a"), level.area_of("b")], [own * SIDE, slab * SIDE], "{classname}");
    }
}

fn tiles(offset: impl Fn(usize) -> f64) -> Level {
    of((0..64).map(|n| {
        let mut tile = cube([(n % 8) as f64, (n / 8) as f64, 0.0], "a");
        tile.faces[5].projection =
            Projection::Standard { offset: DVec2::X * offset(n), rotation: 0.0, scale: DVec2::ONE };
        tile
    }))
}

#[test]
fn a_tiled_floor_becomes_one_box() {
    assert_eq!(tiles(|_| 0.0).triangles().count(), 12);
    let repeat = f64::from(hammerite_map::texture::MISSING_SIZE);
    assert_eq!(tiles(|n| n as f64 * repeat).triangles().count(), 12);
}

#[test]
fn tiles_that_are_aligned_differently_stay_apart() {
    let level = tiles(|n| n as f64 / 2.0);
    let tops = level.triangles_with_keys().filter(|(corners, _)| corners.iter().all(|corner| corner.z == 32.0));
    assert_eq!(tops.count(), 64 * 2);
}
