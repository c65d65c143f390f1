//! Planes to closed shapes.

use glam::{DAffine3, DVec3};
use hammerite_map::{Brush, Face, Warnings, limits, orientation};
use hammerite_world::{Solid, SolidError};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::level::Level;
use crate::round_trip::{assert_same_brush, written_and_read};
use crate::shapes::*;

/// A box with random cuts, none of which reaches its middle, turned and moved anywhere.
fn convex_brush() -> impl Strategy<Value = Brush> {
    let cuts = prop::collection::vec((uniform3(-1.0..1.0), 8.0..64.0), 0..80);
    (cuts, uniform3(0.0..360.0), uniform3(-1e5..1e5), 0.1..50.0).prop_map(|(cuts, angles, position, scale)| {
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [(axis, 48.0), (-axis, 48.0)]);
        let brush = from_planes(cuts.into_iter().map(|(normal, distance)| (normal.into(), distance)).chain(sides));
        moved(brush, DAffine3::from_mat3_translation(orientation::from_angles(angles.into()) * scale, position.into()))
    })
}

/// A box cut through points of a coarse grid, so that its planes meet exactly or nearly at corners and edges.
fn grid_brush() -> impl Strategy<Value = Brush> {
    let nudge = prop::sample::select(vec![0.0, 0.0, 0.0, 1e-5, 2e-4, 2e-3]);
    let point = (uniform3(0..5), nudge).prop_map(|(cell, nudge)| glam::IVec3::from(cell).as_dvec3() * 8.0 + nudge);
    (prop::collection::vec(uniform3(point), 0..5), prop::sample::select(vec!["wall", "*water"])).prop_map(
        |(cuts, texture)| {
            let mut brush = cube([0.0; 3], texture);
            brush.faces.extend(cuts.into_iter().map(|points| Face::new(points, texture.into())));
            brush
        },
    )
}

/// Returns the area of any holes in the solid's surface, in square map units.
pub fn gap(solid: &Solid) -> f64 {
    solid.polygons.iter().map(|polygon| polygon.plane.normal * polygon.winding.area()).sum::<DVec3>().length()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_convex_brush_closes(brush in convex_brush()) {
        let solid = Solid::new(&brush).unwrap();
        let edges: Vec<(DVec3, DVec3)> = solid.polygons.iter().flat_map(|polygon| {
            let corners = &polygon.winding.0;
            corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
        }).collect();
        for &(from, to) in &edges {
            let has_twin = edges.iter().any(|&(a, b)| a.distance(to) < 0.01 && b.distance(from) < 0.01);
            prop_assert!(has_twin || from.distance(to) < 0.01);
            prop_assert!(solid.polygons.iter().all(|polygon| polygon.plane.height(from) < 1e-3));
        }
        for polygon in &solid.polygons {
            let front: DVec3 = polygon.winding.triangles().map(|[a, b, c]| (c - a).cross(b - a)).sum();
            prop_assert!(front.dot(polygon.plane.normal) > 0.0);
        }
    }

    #[test]
    fn brushes_cut_through_their_own_corners_close_and_build(brushes in prop::collection::vec(grid_brush(), 8)) {
        // A brush that is no thicker than the tolerances has no clear edges.
        let has_body = |solid: &Solid| solid.volume() > solid.area() * 0.01;
        for solid in brushes.iter().filter_map(|brush| Solid::new(brush).ok()).filter(has_body) {
            prop_assert!(gap(&solid) < 0.5, "{} {:?}", gap(&solid), solid);
        }
        Level::of(world(&[("_phong_angle", "180"), ("_cull_interior_faces", "1")], brushes)).assert_valid("");
    }

    #[test]
    fn a_patch_folded_on_itself_builds(points in prop::collection::vec(uniform3(0..2), 15)) {
        let folded = patch([3, 5], |i, j| points[i * 5 + j].map(|c| f64::from(c) * 32.0));
        Level::of(patches([folded])).assert_valid("");
    }

    #[test]
    fn a_convex_brush_survives_writing_and_reading(brush in convex_brush()) {
        let again = written_and_read(&world(&[], [brush.clone()]));
        assert_same_brush(&brush, &again.entities[0].brushes[0], "");
        prop_assert_eq!(Solid::new(&brush).unwrap().volume(), Solid::new(&again.entities[0].brushes[0]).unwrap().volume());
    }
}

#[test]
fn repeated_and_needless_planes_give_no_polygon() {
    for sides in [4, 200] {
        let mut brush = prism(sides);
        brush.faces.extend(prism(sides).faces);
        brush.faces.extend(from_planes([(DVec3::Z, 33.0), (DVec3::new(1.0, 0.0, 1.0), 32.0 * 2f64.sqrt())]).faces);
        let faces: Vec<_> = Solid::new(&brush).unwrap().polygons.iter().map(|polygon| polygon.face).collect();
        assert_eq!(faces, Vec::from_iter(0..sides + 2));
    }
}

#[test]
fn faces_that_are_nearly_parallel_leave_no_hole() {
    let mut brush = Brush::cuboid(DVec3::ZERO, DVec3::new(32.0, 32.0, 16.0), "a");
    let points = [[32.0, 8.0, 0.0], [32.0, 32.0, 12.0], [31.9998, 32.0, 0.0]];
    brush.faces.push(Face::new(points.map(DVec3::from), "a".into()));
    assert!((Solid::new(&brush).unwrap().area() - 4096.0).abs() < 0.1);
}

#[test]
fn a_brush_that_is_no_solid_is_skipped_with_a_warning() {
    let open = Brush { faces: prism(4).faces[1..].to_vec(), ..Brush::default() };
    for (brush, error) in [
        (Brush::default(), SolidError::Empty),
        (Brush::cuboid(DVec3::ZERO, DVec3::new(8.0, 8.0, 0.0), "a"), SolidError::Empty),
        (Brush::cuboid(DVec3::ONE, DVec3::ZERO, "a"), SolidError::Empty),
        (open, SolidError::Open),
        (Brush::cuboid(DVec3::ZERO, DVec3::splat(limits::COORDINATE + 1.0), "a"), SolidError::Open),
    ] {
        let level = Level::of(world(&[], [Brush { line: 7, ..brush }, cube([0.0; 3], "a")]));
        assert_near(level.drawn_area(), 6.0);
        assert_eq!(level.warnings, [format!(":7: worldspawn: a brush is skipped: {error}")]);
        let mut checked = Warnings::default();
        hammerite_world::check(&level.document, &mut checked);
        assert_eq!(checked.lines(), level.warnings);
    }
}

#[test]
fn corners_on_the_grid_are_exact_at_the_edge_of_the_map() {
    let (min, max) = (DVec3::splat(limits::COORDINATE - 0.125), DVec3::splat(limits::COORDINATE));
    let bounds = Solid::new(&Brush::cuboid(min, max, "a")).unwrap().bounds;
    assert_eq!((bounds.min, bounds.max), (min, max));
}
