//! Patches and displacements.

use glam::Vec3;
use hammerite_map::Patch;
use hammerite_world::BuildOptions;

use crate::level::{Level, WORLD};
use crate::shapes::*;

/// Along X from 0 to 64, rising to half of `rise` in the middle, and facing up.
fn arch(rise: [f64; 3], y: f64) -> Patch {
    patch([3, 3], |i, j| [i as f64 * 32.0, y + j as f64 * 16.0, if i == 1 { rise[j] } else { 0.0 }])
}

#[test]
fn a_flat_patch_is_two_triangles() {
    let level = Level::of(patches([arch([0.0; 3], 0.0)]));
    assert_eq!((level.triangles().count(), level.drawn_area()), (2, 2.0));
    assert!(level.vertices().all(|v| v.normal == Vec3::Y && v.uv.x == v.position.z / 2.0 && v.uv.y == v.position.x));
    assert!(level.triangles().all(|[a, b, c]| (c - a).cross(b - a).y > 0.0));
}

#[test]
fn a_patch_stays_within_the_tolerance_of_its_curve() {
    let triangles = [4.0, 0.25].map(|curve_tolerance| {
        let level = Level::with(
            patches([arch([64.0; 3], 0.0)]),
            &BuildOptions { curve_tolerance, ..Default::default() },
            WORLD,
        );
        for t in (1..50).map(|step| step as f32 / 50.0) {
            let hit = level.ray(Vec3::new(0.3, 9.0, t * 2.0), Vec3::new(0.3, -9.0, t * 2.0)).unwrap();
            assert!(f64::from(hit.y * 32.0 - 128.0 * t * (1.0 - t)).abs() <= curve_tolerance);
        }
        assert!(
            level
                .vertices()
                .all(|v| v.normal.abs_diff_eq(Vec3::new(0.0, 1.0, 2.0 * v.position.z - 2.0).normalize(), 1e-3))
        );
        level.triangles().count()
    });
    assert!(triangles[0] < triangles[1]);
}

#[test]
fn fixed_subdivisions_are_obeyed() {
    assert_eq!(
        Level::of(patches([Patch { subdivisions: Some([3, 5]), ..arch([0.0; 3], 0.0) }])).triangles().count(),
        30
    );
}

#[test]
fn patches_that_share_an_edge_leave_no_crack() {
    let level = Level::of(patches([arch([8.0; 3], 0.0), arch([8.0, 64.0, 128.0], 32.0)]));
    let seam: Vec<Vec3> = level.vertices().map(|v| v.position).filter(|p| p.x == 1.0).collect();
    assert!(seam.len() > 4 && seam.iter().all(|a| seam.iter().filter(|b| a.distance(**b) < 1e-6).count() == 2));
}

#[test]
fn an_edge_that_is_one_point_still_has_normals() {
    let level = Level::of(patches([patch([3, 3], |i, j| [0.0, i as f64 * 32.0, (i * j) as f64 * 16.0])]));
    assert_near(level.drawn_area(), 2.0);
    assert!(level.vertices().all(|v| v.normal.abs_diff_eq(Vec3::Z, 1e-6)));
}

#[test]
fn a_bad_patch_is_skipped_with_a_warning() {
    let short = Patch { points: Vec::new(), ..arch([0.0; 3], 0.0) };
    for bad in [patch([2, 3], |_, _| [0.0; 3]), patch([0, 0], |_, _| [0.0; 3]), arch([1e9; 3], 0.0), short] {
        let level = Level::of(patches([bad, arch([0.0; 3], 0.0)]));
        assert_eq!((level.drawn_area(), level.warnings.len()), (2.0, 1));
    }
}

#[test]
fn a_displacement_replaces_its_brush_and_keeps_flat_uvs() {
    let mut brush = displaced([0.0; 3], |row, column| if (row, column) == (1, 2) { 16.0 } else { 0.0 });
    let grid = brush.faces[5].displacement.as_mut().unwrap();
    (grid.elevation, grid.alphas) = (32.0, vec![51.0; 25]);
    let level = Level::of(world(&[], [brush, cube([5.0; 3], "soil")]));
    assert_eq!(level.triangles().count(), 32 + 12);
    let peak = level.vertices().find(|v| v.position.y == 2.5).unwrap();
    assert_eq!((peak.position, peak.uv.to_array()), (Vec3::new(0.25, 2.5, 0.5), [0.25, -0.125]));
    assert_eq!(level.models[0].surfaces[0].blends, [vec![0.0; 24], vec![0.2; 25]].concat());
    assert_eq!(level.ray(Vec3::new(-1.0, 0.5, 0.5), Vec3::new(2.0, 0.5, 0.5)), None);
}

#[test]
fn sewn_displacements_share_normals() {
    let up = displaced([0.0; 3], |_, column| column as f64 * 2.0);
    let down = displaced([1.0, 0.0, 0.0], |_, column| 8.0 - column as f64 * 2.0);
    let level = Level::of(world(&[], [up, down]));
    assert_eq!(level.vertices().filter(|v| v.position.z == 1.0 && v.normal.abs_diff_eq(Vec3::Y, 1e-6)).count(), 10);
}

#[test]
fn a_displacement_needs_four_corners() {
    let mut brush = prism(5);
    brush.faces[5].displacement = displaced([0.0; 3], |_, _| 0.0).faces[5].displacement.take();
    let level = Level::of(world(&[], [brush]));
    assert!(level.drawn_area() == 0.0 && level.warnings[0].contains("four corners"));
}
