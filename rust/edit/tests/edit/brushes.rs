use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DMat3, DVec3, dvec3};
use hammerite_edit::Refusal;
use hammerite_edit::geometry::{self, Primitive, PrimitiveShape, transform};
use hammerite_map::{Brush, Displacement, Entity};
use hammerite_world::{Bounds, PickShape, Solid};
use proptest::prelude::*;

use crate::{assert_near, cuboid, seeded, volume};

const ROOM: Bounds = Bounds { min: DVec3::ZERO, max: dvec3(256.0, 128.0, 64.0) };
const ROOM_VOLUME: f64 = 256.0 * 128.0 * 64.0;

fn primitive(shape: PrimitiveShape, count: usize, direction: DVec3) -> Result<Vec<Brush>, Refusal> {
    Primitive { shape, count, direction, thickness: 16.0 }.brushes(ROOM, "wall")
}

fn corners(brush: &Brush) -> Vec<DVec3> {
    Solid::new(brush).unwrap().polygons.into_iter().flat_map(|polygon| polygon.winding.0).collect()
}

#[test]
fn primitive_shapes_fill_their_bounds_and_have_the_volume_of_the_formula() {
    let ring = (128.0 * 64.0 - 112.0 * 48.0) * PI / 2.0 * 128.0;
    for (shape, count, direction, brushes, expected) in [
        (PrimitiveShape::Box, 0, DVec3::ZERO, 1, ROOM_VOLUME),
        (PrimitiveShape::Wedge, 0, DVec3::NEG_Y, 1, ROOM_VOLUME / 2.0),
        (PrimitiveShape::Cylinder, 64, DVec3::ZERO, 1, ROOM_VOLUME * PI / 4.0),
        (PrimitiveShape::Cylinder, 4, DVec3::X, 1, ROOM_VOLUME),
        (PrimitiveShape::Arch, 32, DVec3::Y, 32, ring),
        (PrimitiveShape::Stairs, 4, DVec3::X, 4, ROOM_VOLUME * 10.0 / 16.0),
    ] {
        let made = primitive(shape, count, direction).unwrap();
        assert_eq!((made.len(), made.iter().flat_map(corners).collect()), (brushes, ROOM), "{shape:?}");
        assert!((volume(&made) / expected - 1.0).abs() < 0.005, "{shape:?}");
    }
    assert_eq!(primitive(PrimitiveShape::Cylinder, 12, DVec3::Z).unwrap()[0].faces.len(), 14);
    assert_eq!(primitive(PrimitiveShape::Cylinder, 2, DVec3::Z), Err(Refusal::Numbers));
}

#[test]
fn a_wedge_and_stairs_rise_the_way_that_they_are_told() {
    for shape in [PrimitiveShape::Wedge, PrimitiveShape::Stairs] {
        let made = primitive(shape, 4, DVec3::NEG_X).unwrap();
        assert!(made.iter().flat_map(corners).all(|corner| corner.z < 64.0 || corner.x <= 64.0));
    }
}

#[test]
fn a_doorway_leaves_two_jambs_and_a_lintel() {
    let mut cutter = cuboid([96, -8, 0], [160, 24, 96]);
    cutter.faces.iter_mut().for_each(|face| face.texture = "trim".into());
    let wall = cuboid([0, 0, 0], [256, 16, 128]);
    let pieces = geometry::subtract(&wall, &cutter).unwrap().unwrap();
    assert_near(volume(&pieces), (256.0 * 128.0 - 64.0 * 96.0) * 16.0);
    let heights: Vec<f64> = pieces.iter().map(|it| Solid::new(it).unwrap().bounds.min.z).collect();
    assert_eq!(heights, [0.0, 0.0, 96.0]);
    assert!(pieces[2].faces.iter().any(|face| &*face.texture == "trim" && face.normal() == DVec3::NEG_Z));
    assert_eq!(geometry::subtract(&wall, &cuboid([0, 16, 0], [8, 32, 8])), Ok(None));
    assert_eq!(geometry::subtract(&wall, &wall), Ok(Some(Vec::new())));
}

#[test]
fn a_hollow_box_is_six_walls() {
    let block = cuboid([0; 3], [64; 3]);
    let walls = geometry::hollow(&block, 8.0).unwrap();
    assert_eq!(walls.len(), 6);
    assert_near(volume(&walls), 64f64.powi(3) - 48f64.powi(3));
    assert_eq!(geometry::hollow(&block, 32.0), Err(Refusal::TooThick));
    assert_eq!(geometry::hollow(&block, f64::NAN), Err(Refusal::Numbers));
}

#[test]
fn vertices_fold_faces_and_weld_but_make_no_dent() {
    let (block, top) = (cuboid([0; 3], [64; 3]), DVec3::splat(64.0));
    let moved = |chosen: &[DVec3], offset| geometry::move_vertices(&block, chosen, offset);
    let peaked = moved(&[top], DVec3::Z * 32.0).unwrap().unwrap();
    assert_eq!(peaked.faces.len(), 7);
    assert_near(volume([&peaked]), 64f64.powi(3) + 64.0 * 64.0 * 32.0 / 3.0);
    let wedge = moved(&[top, top.with_x(0.0)], DVec3::NEG_Z * 64.0).unwrap().unwrap();
    assert_eq!((wedge.faces.len(), volume([&wedge]).round()), (5, 64f64.powi(3) / 2.0));
    assert_eq!(moved(&[top], DVec3::splat(-40.0)), Err(Refusal::Concave));
    assert_eq!(moved(&[top], DVec3::splat(1e7)), Err(Refusal::TooFar));
    assert_eq!(moved(&[top / 2.0], DVec3::Z), Ok(None));
}

#[test]
fn a_face_slides_until_the_brush_would_be_flat() {
    let block = cuboid([0; 3], [64; 3]);
    assert_near(volume([&geometry::move_face(&block, 1, 64.0).unwrap()]), 2.0 * 64f64.powi(3));
    assert_eq!(geometry::move_face(&block, 1, -64.0), Err(Refusal::Flat));
    assert_eq!(geometry::move_face(&block, 1, -100.0), Err(Refusal::Flat));
}

#[test]
fn four_quarter_turns_come_back_to_the_very_same_points() {
    let start = cuboid([3, 5, 7], [67, 40, 23]);
    let turn = transform::about(dvec3(8.0, 16.0, 0.0), transform::rotation(DVec3::Z, (FRAC_PI_2 as f32).into()));
    let end = (0..4).fold(start.clone(), |brush, _| transform::brush(&brush, &turn, true).unwrap());
    assert!(end.faces.iter().map(|face| face.points).eq(start.faces.iter().map(|face| face.points)));
}

#[test]
fn a_mirrored_displacement_is_the_mirror_of_its_surface() {
    let mut ground = cuboid([0; 3], [64, 128, 16]);
    let offsets = (0..25).map(|at| DVec3::Z * f64::from(at * at % 17)).collect();
    let start = dvec3(0.0, 0.0, 16.0);
    ground.faces[5].displacement = Some(Displacement { power: 2, start, offsets, ..Default::default() }.into());
    let mirror = DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0));
    let points = |brush: &Brush| PickShape::of_brush(brush).triangles(None).concat();
    let mirrored = points(&transform::brush(&ground, &mirror, true).unwrap());
    assert_eq!(mirrored.len(), 96);
    assert!(points(&ground).iter().all(|&point| mirrored.contains(&mirror.transform_point3(point))));
    assert_eq!(geometry::hollow(&ground, 4.0), Err(Refusal::Displacement));
}

#[test]
fn a_mirrored_entity_stays_upright_and_one_that_does_not_turn_gets_no_angles() {
    let mirror = transform::about(dvec3(8.0, 0.0, 0.0), DMat3::from_diagonal(dvec3(-1.0, 1.0, 1.0)));
    let (mut start, mut relay) = (Entity::new("info_player_start"), Entity::new("logic_relay"));
    start.properties.set("angle", "30");
    transform::keys(&mut start, &mirror, true).unwrap();
    transform::keys(&mut relay, &mirror, false).unwrap();
    assert_eq!(start.properties.get("angle"), Some("150"));
    assert_eq!(relay.properties.iter().skip(1).collect::<Vec<_>>(), [("origin", "16 0 0")]);
}

fn vector(most: i32) -> impl Strategy<Value = DVec3> {
    [-most..=most, -most..=most, -most..=most].prop_map(|parts| DVec3::from(parts.map(f64::from)))
}

fn tumbled() -> impl Strategy<Value = Brush> {
    (3..12usize, vector(3), vector(64), 0..24u8).prop_map(|(sides, axis, index, turn)| {
        let turn = transform::rotation(axis.try_normalize().unwrap_or(DVec3::Z), f64::from(turn) * PI / 12.0);
        let pose = DAffine3::from_mat3_translation(turn, index);
        transform::brush(&primitive(PrimitiveShape::Cylinder, sides, DVec3::Z).unwrap()[0], &pose, true).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn a_clip_loses_no_volume_and_a_merge_undoes_it(brush in tumbled(), points in [vector(99), vector(99), vector(99)]) {
        let Ok(parts) = geometry::clip(&brush, points) else { return Ok(()) };
        let parts: Vec<&Brush> = parts.iter().flatten().collect();
        prop_assert!((volume(parts.clone()) / volume([&brush]) - 1.0).abs() < 1e-4);
        prop_assert!((volume([&geometry::merge(&parts).unwrap()]) / volume([&brush]) - 1.0).abs() < 1e-3);
    }

    #[test]
    fn two_brushes_take_the_same_volume_from_each_other(a in tumbled(), b in tumbled()) {
        let lost = |from: &Brush, cutter| {
            geometry::subtract(from, cutter).unwrap().map_or(0.0, |pieces| volume([from]) - volume(&pieces))
        };
        prop_assert!((lost(&a, &b) - lost(&b, &a)).abs() < 1e-4 * ROOM_VOLUME);
    }

    #[test]
    fn dragged_vertices_arrive_or_are_refused(mut brush in tumbled(), drags in prop::collection::vec((0..99usize, vector(48)), 6)) {
        for (choice, offset) in drags {
            let before = corners(&brush);
            let chosen = before[choice % before.len()];
            let Ok(moved) = geometry::move_vertices(&brush, &[chosen], offset) else { continue };
            brush = moved.unwrap();
            prop_assert!(volume([&brush]) > 0.0);
            let planes: Vec<_> = brush.faces.iter().map(|face| face.plane().unwrap()).collect();
            let mut centre_uv = before.iter().filter(|it| it.distance(chosen) > 0.02).copied().chain([chosen + offset]);
            prop_assert!(centre_uv.all(|point| planes.iter().all(|plane| plane.height(point) < 0.1)));
        }
    }
}
