//! Which faces are drawn, and their normals and tangents.

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec4};
use hammerite_map::{Brush, Document, Group, Projection, State};
use hammerite_world::{BuildOptions, ModelOptions};

use crate::level::{Level, WORLD};
use crate::shapes::*;

/// Whether every corner of the walls of a [`prism`] is shaded as a cylinder's would be.
fn is_round(level: &Level) -> bool {
    let mut walls = level.vertices().filter(|v| v.normal.y.abs() < 0.9 && v.normal.dot(v.position) > 0.5).peekable();
    walls.peek().is_some() && walls.all(|v| v.normal.abs_diff_eq(v.position.with_y(0.0).normalize(), 1e-4))
}

#[test]
fn triangles_run_clockwise_seen_from_outside() {
    let level = Level::of(world(&[], [prism(7)]));
    assert_eq!(level.triangles().filter(|&[a, b, c]| (c - a).cross(b - a).dot(a) > 0.0).count(), 7 * 2 + 2 * 5);
}

#[test]
fn tangents_follow_u_and_flip_with_a_mirrored_texture() {
    let tangent = |scale: [f64; 2]| {
        let mut brush = cube([0.0; 3], "skip");
        brush.faces[5].texture = "wall".into();
        brush.faces[5].projection = Projection::Standard { offset: DVec2::ZERO, rotation: 0.0, scale: scale.into() };
        Level::of(world(&[], [brush])).models[0].surfaces[0].tangents[0]
    };
    assert_eq!(tangent([1.0, 1.0]), Vec4::new(0.0, 0.0, 1.0, 1.0));
    assert_eq!(tangent([-1.0, 1.0]), Vec4::new(0.0, 0.0, -1.0, -1.0));
    assert_eq!(tangent([1.0, -1.0]), Vec4::new(0.0, 0.0, 1.0, -1.0));
    for extreme in [1e-320, 1e-160, 1e160, 1e308] {
        assert!(tangent([extreme, 1.0 / 3.0]).truncate().is_normalized());
        assert!(tangent([3.0, extreme]).truncate().is_normalized());
    }
}

#[test]
fn phong_smooths_up_to_its_angle() {
    let smooths = |keys: &[(&str, &str)], sides| is_round(&Level::of(world(keys, [prism(sides)])));
    assert!(smooths(&[("_phong", "1")], 8) && smooths(&[("_phong_angle", "45")], 8));
    assert!(!smooths(&[], 8) && !smooths(&[("_phong", "1")], 4) && !smooths(&[("_phong_angle", "44")], 8));
    assert!(!smooths(&[("_phong", "0"), ("_phong_angle", "60")], 8));
    let off = BuildOptions { smoothing: false, ..BuildOptions::default() };
    assert!(!is_round(&Level::with(world(&[("_phong", "1")], [prism(8)]), &off, WORLD)));
}

#[test]
fn an_entity_takes_worldspawns_phong_unless_it_has_its_own() {
    let smooths = |keys: &[(&str, &str)]| {
        let mut document = world(&[("_phong", "1")], []);
        document.entities.push(entity("func_wall", keys, [prism(8)]).into());
        is_round(&Level::of(document))
    };
    assert!(smooths(&[]) && !smooths(&[("_phong", "0")]));
}

#[test]
fn phong_crosses_brushes_and_ignores_the_faces_between_them() {
    let slice = |side: usize| {
        let [before, wall, after] = [-2.5, 0.0, 2.5].map(|eighths| around((side as f64 + eighths) / 8.0));
        from_planes([(wall, 32.0), (before, 0.0), (after, 0.0), (DVec3::Z, 32.0), (DVec3::NEG_Z, 32.0)])
    };
    assert!(is_round(&Level::of(world(&[("_phong", "1")], (0..8).map(slice)))));
}

#[test]
fn a_groups_keys_and_smoothing_groups_smooth_too() {
    let group = Group { id: 1, properties: entity("", &[("_phong", "1")], []).properties, ..Group::default() };
    let grouped = Brush { state: State { group: Some(1), ..State::default() }, ..prism(8) };
    assert!(is_round(&Level::of(Document { groups: vec![group], ..world(&[], [grouped]) })));
    let mut square = prism(4);
    square.faces[..4].iter_mut().for_each(|face| face.smoothing_groups = 2);
    assert!(is_round(&Level::of(world(&[], [square]))));
}

#[test]
fn a_liquid_is_not_drawn_against_walls_or_itself() {
    let beside_water =
        |texture| Level::of(world(&[], [cube([0.0; 3], "*water"), cube([1.0, 0.0, 0.0], texture)])).drawn_area();
    assert_near(beside_water("*water"), 10.0);
    assert_near(beside_water("wall"), 11.0);
    assert_near(beside_water("*lava"), 12.0);
    assert_near(beside_water("{fence"), 12.0);
    assert_near(Level::of(world(&[], [cube([0.0; 3], "*water"), cube([0.5, 0.0, 0.0], "*water")])).drawn_area(), 8.0);
}

#[test]
fn the_cull_key_drops_only_wholly_covered_faces() {
    let keep = hammerite_world::BuildOptions { hidden_faces: hammerite_world::HiddenFaces::Keep, ..Default::default() };
    let area = |second| {
        Level::with(
            world(&[("_cull_interior_faces", "1")], [cube([0.0; 3], "a"), cube(second, "a")]),
            &keep,
            crate::level::WORLD,
        )
        .drawn_area()
    };
    assert_near(area([1.0, 0.0, 0.0]), 10.0);
    assert_near(area([1.0, 0.5, 0.0]), 12.0);
    assert_near(area([0.0; 3]), 6.0);
}

#[test]
fn the_weld_key_closes_a_gap() {
    let apart = moved(cube([1.0, 0.0, 0.0], "a"), DAffine3::from_translation(DVec3::X * 0.25));
    let level = Level::of(world(&[("_vertex_merge_distance", "0.5")], [cube([0.0; 3], "a"), apart]));
    assert_eq!(level.vertices().filter(|v| v.position == Vec3::Z).count(), 6);
}

#[test]
fn hidden_brushes_are_drawn_unless_asked_and_groups_split_when_asked() {
    let second = Brush { state: State { group: Some(1), hidden: true, omit: false }, ..cube([2.0, 0.0, 0.0], "a") };
    let document =
        Document { groups: vec![Group { id: 1, ..Group::default() }], ..world(&[], [cube([0.0; 3], "a"), second]) };
    let build = |hide_hidden, split_groups| {
        let level =
            Level::with(document.clone(), &BuildOptions { hide_hidden, split_groups, ..Default::default() }, WORLD);
        (level.drawn_area(), level.models[0].surfaces.len(), level.models[0].colliders.len())
    };
    assert_eq!(
        [build(false, false), build(true, false), build(false, true)],
        [(12.0, 1, 1), (6.0, 1, 1), (12.0, 2, 2)]
    );
}

#[test]
fn only_large_opaque_faces_occlude() {
    let large = |texture| Brush::cuboid(DVec3::ZERO, DVec3::new(128.0, 128.0, 8.0), texture);
    let document = world(&[], [large("a"), large("{fence"), large("sky1"), large("clip")]);
    let level = Level::with(document, &BuildOptions::default(), ModelOptions { occludes: true, ..WORLD });
    assert_eq!(level.models[0].occluder.as_ref().unwrap().indices.len(), 2 * 6);
}

#[test]
fn uvs_keep_their_precision_far_from_the_origin() {
    let level = Level::of(world(&[], [cube([30_000.0; 3], "a")]));
    assert!(level.vertices().map(|v| v.uv.abs().max_element()).fold(0.0, f32::max) < 257.0);
}
