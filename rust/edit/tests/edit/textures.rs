use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};
use hammerite_edit::Refusal;
use hammerite_edit::geometry::transform;
use hammerite_edit::geometry::uv::Adjustment;
use hammerite_map::Brush;

use crate::{cuboid, volume};

const SIZE: DVec2 = dvec2(64.0, 32.0);
const TOP: usize = 5;

fn uv(brush: &Brush, face: usize, point: DVec3) -> DVec2 {
    brush.faces[face].projection.mapping(brush.faces[face].normal(), SIZE).uv(point)
}

fn adjusted(adjustment: Adjustment) -> Result<Brush, Refusal> {
    adjustment.apply_to_faces(&cuboid([10, 20, 0], [110, 70, 8]), &[TOP], |_| SIZE)
}

#[test]
fn a_locked_texture_stays_on_each_point_through_a_turn_a_stretch_and_a_mirror() {
    let brush = cuboid([1, 2, 3], [40, 50, 60]);
    let turn = DAffine3::from_mat3_translation(transform::rotation(dvec3(1.0, 2.0, 3.0), 1.0), DVec3::splat(7.0));
    let change = turn * DAffine3::from_scale(dvec3(-2.0, 0.5, 3.0));
    let moved = transform::brush(&brush, &change, true).unwrap();
    crate::assert_near(volume([&moved]), 3.0 * volume([&brush]));
    for (index, face) in brush.faces.iter().enumerate() {
        for point in face.points {
            assert!(uv(&brush, index, point).abs_diff_eq(uv(&moved, index, change.transform_point3(point)), 1e-9));
        }
    }
    assert_eq!(transform::brush(&brush, &change, false).unwrap().faces[0].projection, brush.faces[0].projection);
}

#[test]
fn a_fitted_texture_spans_the_face() {
    let brush = adjusted(Adjustment::Fit(dvec2(2.0, 1.0))).unwrap();
    assert!(uv(&brush, TOP, dvec3(10.0, 70.0, 8.0)).abs_diff_eq(DVec2::ZERO, 1e-9));
    assert!(uv(&brush, TOP, dvec3(110.0, 20.0, 8.0)).abs_diff_eq(dvec2(2.0, 1.0), 1e-9));
}

#[test]
fn a_texture_shifts_by_texels_and_scales_and_turns_about_the_centre() {
    let (plain, centre) = (adjusted(Adjustment::Reset).unwrap(), dvec3(60.0, 45.0, 8.0));
    let check = |adjustment, at: DVec3, expected: DVec2| {
        let actual = uv(&adjusted(adjustment).unwrap(), TOP, centre + at) - uv(&plain, TOP, centre);
        assert!(actual.abs_diff_eq(expected, 1e-9), "{adjustment:?}: {actual}");
    };
    check(Adjustment::Shift(dvec2(16.0, 16.0)), DVec3::ZERO, dvec2(0.25, 0.5));
    check(Adjustment::Scale(dvec2(2.0, 1.0)), DVec3::X * 64.0, dvec2(0.5, 0.0));
    check(Adjustment::Rotate(FRAC_PI_2), DVec3::Y * 64.0, dvec2(1.0, 0.0));
    assert_eq!(adjusted(Adjustment::Scale(DVec2::ZERO)), Err(Refusal::Numbers));
}
