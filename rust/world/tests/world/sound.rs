//! The way that sound takes, held against a search of every way round the corners of the walls.

use glam::{DVec2, DVec3, dvec3};

use crate::level::Level;
use crate::piles::SeededRng;
use crate::rooms::{rooms_of, two_halls};
use crate::shapes::*;

type Rectangle = [DVec2; 2];

fn is_blocked(a: DVec2, b: DVec2, walls: &[Rectangle]) -> bool {
    walls.iter().any(|[min, max]| {
        let (near, far) = ((*min - a) / (b - a), (*max - a) / (b - a));
        near.min(far).max_element().max(0.0) < near.max(far).min_element().min(1.0)
    })
}

/// The shortest way in a plan turns only at corners, so Bellman and Ford's search over all of those finds it.
fn shortest(from: DVec2, to: DVec2, walls: &[Rectangle]) -> f64 {
    let corners = walls.iter().map(|[min, max]| [*min - 0.01, *max + 0.01]);
    let corners = corners.flat_map(|[min, max]| [min, max, min.with_x(max.x), min.with_y(max.y)]);
    let points: Vec<DVec2> =
        [from, to].into_iter().chain(corners.filter(|it| it.abs().max_element() < 512.0)).collect();
    let pairs = (0..points.len()).flat_map(|a| (0..points.len()).map(move |b| (a, b)));
    let legs: Vec<_> = pairs.filter(|&(a, b)| a != b && !is_blocked(points[a], points[b], walls)).collect();
    let mut lengths = vec![f64::INFINITY; points.len()];
    lengths[0] = 0.0;
    for _ in 0..points.len() {
        legs.iter().for_each(|&(a, b)| lengths[b] = lengths[b].min(lengths[a] + points[a].distance(points[b])));
    }
    lengths[1]
}

fn length(from: DVec3, bends: &[DVec3], to: DVec3) -> f64 {
    [&[from], bends, &[to]].concat().windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[test]
fn a_path_is_about_as_long_as_the_shortest_way() {
    let (mut rng, mut ratios, mut shut_off) = (SeededRng(1), Vec::new(), 0);
    for _ in 0..12 {
        let mut wall = |_| {
            let (min, long) = ([0; 2].map(|_| rng.below(16) as i32 * 64 - 528), 144 + rng.below(6) as i32 * 64);
            let size = [[long, 16], [16, long]][rng.below(2)];
            [min, [min[0] + size[0], min[1] + size[1]]]
        };
        let walls: Vec<[[i32; 2]; 2]> = (0..24).map(&mut wall).collect();
        let brushes = walls.iter().map(|&[[x, y], [far_x, far_y]]| cuboid([x, y, -512], [far_x, far_y, 512], "wall"));
        let rooms = rooms_of(&Level::of(world(&[], room(512).into_iter().chain(brushes))));
        let walls: Vec<Rectangle> = walls.iter().map(|wall| wall.map(|it| DVec2::from(it.map(f64::from)))).collect();
        for _ in 0..12 {
            let (from, to) = (rng.vector() * 500.0, rng.vector() * 500.0);
            if [from, to].iter().any(|point| is_blocked(point.truncate(), point.truncate() + 1e-3, &walls)) {
                continue;
            }
            // The walls are upright, so the way climbs evenly.
            let expected = shortest(from.truncate(), to.truncate(), &walls).hypot(to.z - from.z);
            match rooms.sound_path(from, to, f64::INFINITY, |_| false) {
                Some(path) => ratios.push(length(from, &path.bends, to) / expected),
                None => shut_off += 1,
            }
            assert_eq!(rooms.sound_path(from, to, expected * 1.02, |_| false).is_some(), expected.is_finite());
        }
    }
    ratios.sort_by(f64::total_cmp);
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(ratios.len() > 60 && shut_off > 0, "{} {shut_off}", ratios.len());
    assert!(ratios[0] > 0.98 && ratios[ratios.len() - 1] < 1.1 && mean < 1.015, "{mean} {ratios:?}");
}

#[test]
fn a_path_bends_at_the_doorway_and_counts_the_door_while_it_is_shut() {
    let rooms = rooms_of(&Level::of(two_halls(Some("door"))));
    let (from, to) = (dvec3(-100.0, 0.0, 0.0), dvec3(100.0, 0.0, 0.0));
    for is_shut in [false, true] {
        let path = rooms.sound_path(from, to, f64::INFINITY, |_| is_shut).unwrap();
        assert_eq!(path.shut_doors, usize::from(is_shut));
        assert!(path.bends.last().unwrap().distance(dvec3(8.0, 128.0, 0.0)) < 1.0, "{path:?}");
        let through = rooms.sound_path(from.with_y(160.0), to.with_y(160.0), f64::INFINITY, |_| is_shut).unwrap();
        assert_eq!(through.shut_doors, usize::from(is_shut));
    }
    assert_eq!(rooms.sound_path(from, to, 210.0, |_| false), None);
}

#[test]
fn a_sound_just_inside_a_wall_comes_from_the_room_in_front() {
    let rooms = rooms_of(&Level::of(two_halls(None)));
    let path = rooms.sound_path(dvec3(-260.0, 0.0, 0.0), dvec3(100.0, 0.0, 0.0), f64::INFINITY, |_| false);
    assert!(!path.unwrap().bends.is_empty());
}
