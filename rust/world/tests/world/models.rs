//! Which entities become models, and where those stand.

use glam::{DVec3, Vec3};
use hammerite_map::{Document, orientation};
use hammerite_world::{BuildOptions, ModelOptions, Pivot, Space};

use crate::level::{Level, WORLD};
use crate::shapes::*;

#[test]
fn a_classname_decides_an_entitys_fallback() {
    for (classname, texture, models, drawn, solid) in [
        ("func_group", "a", 1, true, true),
        ("FUNC_DETAIL_WALL", "a", 1, true, true),
        ("func_detail_illusionary", "a", 1, true, false),
        ("func_door", "a", 2, true, true),
        ("func_illusionary", "a", 2, true, false),
        ("trigger_once", "a", 2, false, true),
        ("trigger_once", "trigger", 2, false, true),
    ] {
        let level =
            Level::of(document([entity("worldspawn", &[], []), entity(classname, &[], [cube([0.0; 3], texture)])]));
        let found =
            (level.models.len(), level.drawn_area() > 0.0, level.ray(Vec3::splat(-1.0), Vec3::splat(0.4)).is_some());
        assert_eq!(found, (models, drawn, solid), "{classname}");
    }
}

#[test]
fn a_pivot_moves_the_node_and_not_the_brushes() {
    let key = [("origin", "100 100 100")];
    for (pivot, keys, has_origin_brush, expected) in [
        (Pivot::Automatic, &key[..], true, 176.0),
        (Pivot::Automatic, &key, false, 100.0),
        (Pivot::Automatic, &[], false, 48.0),
        (Pivot::OriginKey, &key, true, 100.0),
        (Pivot::Relative, &key, true, 148.0),
        (Pivot::Centre, &key, true, 48.0),
        (Pivot::Average, &key, true, 48.0),
        (Pivot::Min, &key, true, 32.0),
        (Pivot::Max, &key, true, 64.0),
        (Pivot::MapOrigin, &key, true, 0.0),
    ] {
        let brushes = [cube([1.0; 3], "a")].into_iter().chain(has_origin_brush.then(|| cube([5.0; 3], "origin")));
        let level = Level::with(world(keys, brushes), &BuildOptions::default(), ModelOptions { pivot, ..WORLD });
        assert_eq!(level.models[0].geometry.pivot, DVec3::splat(expected), "{pivot:?}");
        assert_eq!(level.vertices().map(|v| v.position).reduce(Vec3::max), Some(Vec3::splat(2.0)), "{pivot:?}");
        assert_eq!(level.ray(Vec3::splat(10.0), Vec3::splat(-6.0)), Some(Vec3::splat(2.0)), "{pivot:?}");
    }
}

#[test]
fn a_nodes_basis_is_a_rotation_that_converts_back() {
    let rotation = orientation::from_angles(DVec3::new(10.0, 20.0, 30.0));
    let basis = Space::basis(rotation);
    assert_near(basis.determinant().into(), 1.0);
    assert!(basis.y_axis.abs_diff_eq(Space::direction(rotation.z_axis), 1e-6));
    assert!(Space::map_rotation(basis).abs_diff_eq(rotation, 1e-6));
}

#[test]
fn any_number_of_threads_builds_the_same() {
    let brushes = |count: usize| {
        (0..count).map(|n| match ([n % 7, n % 11, n % 13].map(|c| c as f64 * 0.75), n % 5) {
            (position, 0) => cube(position, "*water"),
            (position, 1) => displaced(position, |row, column| (row * column) as f64),
            (_, 2) => hammerite_map::Brush { line: n as u32, ..Default::default() },
            (position, _) => cube(position, &(n % 9).to_string()),
        })
    };
    let keys = [("_phong_angle", "91"), ("_cull_interior_faces", "1")];
    let doors = (1..20).map(|count| entity("func_door", &keys, brushes(count)));
    let document: Document = document([entity("worldspawn", &keys, brushes(900))].into_iter().chain(doors));
    let [one, three, eight] = [1, 3, 8].map(|threads| {
        let level = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| Level::of(document.clone()));
        (level.models.into_iter().map(|model| (model.surfaces, model.colliders)).collect::<Vec<_>>(), level.warnings)
    });
    assert!(one == three && one == eight);
}
