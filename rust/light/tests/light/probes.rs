//! The probes, as Godot looks them up.

use glam::{DAffine3, DVec3, Mat3, Vec3};
use hammerite_light::Capture;

use crate::baked::*;
use crate::level::SPACE;
use crate::shapes::{cuboid, moved, room};

#[test]
fn godots_lookup_agrees_with_the_mixer() {
    let mixer = mixer(&scene(room(128), &[&[("origin", "20 9 0"), ("delay", "3")]]), 1);
    let capture = Capture::new(mixer.bake());
    let mut harmonics = vec![[0.0; 9]; capture.points.len()];
    capture.harmonics(&mixer, None, |terms, points| {
        points.iter().for_each(|&point| harmonics[point as usize] = terms.map(|it| it.x));
    });
    let shade = |c: [f32; 9], n: Vec3| {
        let squares = 0.247708 * c[6] * (3.0 * n.z * n.z - 1.0) + 0.429043 * c[8] * (n.x * n.x - n.y * n.y);
        0.886227 * c[0] + 1.023327 * Vec3::new(c[3], c[1], c[2]).dot(n) + squares
    };
    // A box and a tetrahedron blend differently, but agree next to a corner.
    let inner: Vec<_> = capture.points.iter().filter(|it| it.abs().max_element() < 3.9).collect();
    assert!(!inner.is_empty());
    for point in inner.into_iter().flat_map(|it| [1e-3, -1e-3].map(|step| it + Vec3::new(1.0, -2.0, 3.0) * step)) {
        let mut node = 0;
        while node >= 0 {
            let fork = &capture.tree[node as usize * 6..];
            let [x, y, z, distance] = [0, 1, 2, 3].map(|at| f32::from_bits(fork[at] as u32));
            node = fork[if Vec3::new(x, y, z).dot(point) > distance { 4 } else { 5 }];
        }
        let corners = [0, 1, 2, 3].map(|at| capture.tetrahedra[!node as usize * 4 + at] as usize);
        let [a, b, c, d] = corners.map(|at| capture.points[at]);
        let shares = Mat3::from_cols(a - d, b - d, c - d).inverse() * (point - d);
        let weights = shares.extend(1.0 - shares.element_sum());
        assert!(weights.min_element() > -1e-4, "{point} is outside of its tetrahedron");
        for normal in Vec3::AXES.into_iter().flat_map(|it| [it, -it]) {
            let found: f32 = (0..4).map(|at| shade(harmonics[corners[at]], normal) * weights[at]).sum();
            assert!((found - mixer.sample(point, normal).x).abs() < 0.01, "{point} {normal}");
        }
    }
}

#[test]
fn no_light_passes_a_turned_wall() {
    let mut leaks = Vec::new();
    for (thickness, angle) in [1, 8, 16].into_iter().flat_map(|it| [0.1, 0.4, 0.8].map(|angle| (it, angle))) {
        let (mut brushes, turn) = (room(128), DAffine3::from_rotation_z(angle));
        brushes.push(moved(cuboid([-thickness, -200, -128], [0, 200, 128], "wall"), turn));
        let scene = scene(brushes, &[&[("origin", "-80 -30 -64")]]);
        let mixer = mixer(&scene, 1);
        assert!(on_floor(&scene, &mixer, DVec3::new(-80.0, -30.0, -128.0)) > 0.5);
        for (x, y) in [1.0, 20.0].into_iter().flat_map(|x| (-5..=5).map(move |y| (x, f64::from(y) * 21.0))) {
            let point = turn.transform_point3(DVec3::new(x, y, y));
            let light =
                [on_floor(&scene, &mixer, point.with_z(-128.0)), mixer.sample(SPACE.position(point), Vec3::ZERO).x];
            leaks.extend((light != [0.0; 2]).then_some((thickness, angle, x, y, light)));
        }
    }
    assert_eq!(leaks, []);
}
