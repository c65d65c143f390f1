//! Nothing visible is lost: a ray meets the same surfaces whether hidden faces are kept or dropped.

use glam::DVec3;
use hammerite_map::files::Disk;
use hammerite_map::{Document, Read, Warnings};
use hammerite_world::{BuildOptions, HiddenFaces};
use proptest::prelude::*;

use crate::level::{Level, WORLD};
use crate::piles::*;
use crate::rays::{Hit, Mesh, Ray, Walls};
use crate::shapes::*;

/// Map units that welding and the choice between touching faces may move a surface or its edge.
const SHIFT: f64 = 0.06;

fn slack(hit: &Hit) -> f64 {
    SHIFT / hit.facing
}

/// Whether every hit that is visible in `a` before `limit` is also in `b`. Any of several coincident opaque faces
/// counts as a match.
fn is_within(a: &[Hit], b: &[Hit], limit: f64, must_look_alike: bool) -> bool {
    let wall = a.iter().find(|hit| hit.is_opaque);
    let end = wall.map_or(f64::INFINITY, |wall| wall.distance - slack(wall));
    let mut seen = a.iter().filter(|hit| !hit.is_opaque && hit.distance + slack(hit) < end).chain(wall);
    seen.all(|hit| {
        let is_alike = |other: &Hit| {
            other.surface_key.material_key == hit.surface_key.material_key
                || (hit.is_opaque && other.is_opaque && !must_look_alike)
        };
        let is_same =
            |other: &Hit| (other.distance - hit.distance).abs() <= slack(hit).max(slack(other)) && is_alike(other);
        hit.distance < slack(hit) || hit.distance + slack(hit) > limit || b.iter().any(is_same)
    })
}

/// Points that can be walked to from `starts`.
fn eyes(walls: &Walls, starts: impl Iterator<Item = DVec3>, count: usize, rng: &mut SeededRng) -> Vec<DVec3> {
    let mut eyes: Vec<DVec3> = starts.filter(|&point| !walls.hold(point, 0.5)).collect();
    for _ in 0..if eyes.is_empty() { 0 } else { count } {
        let ray = Ray { from: eyes[rng.below(eyes.len())], direction: rng.vector().normalize() };
        let free = walls.passage(ray, 0.1).map_or(128.0, |passage| passage.entry);
        eyes.extend(Some(ray.from + ray.direction * free * rng.unit()).filter(|&point| !walls.hold(point, 0.5)));
    }
    eyes
}

/// Returns the rays whose hits differ between the builds, and the number of rays that hit anything.
fn mismatches(document: &Document, path: &str, modes: &[HiddenFaces], rays: usize) -> (Vec<String>, usize) {
    let build = |hidden_faces| {
        let read = Read { document: document.clone(), warnings: Warnings::default() };
        Level::build(read, path, &BuildOptions { hidden_faces, ..BuildOptions::default() }, WORLD).unwrap()
    };
    let level = build(HiddenFaces::Keep);
    let (whole, walls, mut rng) = (Mesh::new(&level), Walls::new(&level), SeededRng(1));
    let cut: Vec<_> =
        modes.iter().map(|&mode| build(mode)).map(|it| (Mesh::new(&it), it.models[0].drawing.is_sealed())).collect();
    let mut starts: Vec<DVec3> = level.points.iter().filter_map(|entity| entity.origin()).collect();
    // All of a map that is not sealed can be looked at, and it may have no entity.
    if !cut.iter().any(|&(_, is_sealed)| is_sealed) {
        let above = |([a, b, c], _): ([DVec3; 3], _)| (a + b + c) / 3.0 + (c - a).cross(b - a).normalize() * 4.0;
        starts.extend(level.triangles_with_keys().step_by(level.triangles().count() / 32 + 1).map(above));
    }
    let eyes = eyes(&walls, starts.into_iter(), rays / 8, &mut rng);
    let (mut found, mut met) = (Vec::new(), 0);
    for &from in eyes.iter().cycle().take(rays) {
        let ray = Ray { from, direction: rng.vector().normalize() };
        let kept = whole.hits(ray);
        met += usize::from(!kept.is_empty());
        for ((mesh, is_sealed), mode) in cut.iter().zip(modes) {
            // In a sealed map, the view ends at sky, and at the back of a wall that can be looked into.
            let limit = |ray| {
                let passage = is_sealed.then(|| walls.passage(ray, 0.0)).flatten();
                passage.map_or(f64::INFINITY, |it| if it.enters_sky { it.entry } else { it.exit })
            };
            let (left, end) = (mesh.hits(ray), limit(ray));
            let agrees = |kept: &[Hit], end| is_within(kept, &left, end, false) && is_within(&left, kept, end, true);
            // A ray that grazes an edge may see what one just beside it does.
            let (right, up) = ray.direction.any_orthonormal_pair();
            let beside = (0..64).map(|n| around(f64::from(n) / 16.0) * SHIFT * f64::from(n / 16 + 1) / 4.0);
            let mut beside = beside.map(|by| Ray { from: from + right * by.x + up * by.y, ..ray });
            if !agrees(&kept, end) && !beside.any(|ray| agrees(&whole.hits(ray), limit(ray))) {
                let tell = |hits: &[Hit]| -> Vec<_> {
                    hits.iter()
                        .take(3)
                        .map(|hit| {
                            format!("{} at {:.2}", level.texture(hit.surface_key), from + ray.direction * hit.distance)
                        })
                        .collect()
                };
                found.push(format!("{path} {mode:?}: from {from:.2}, {:?} became {:?}", tell(&kept), tell(&left)));
            }
        }
    }
    (found, met)
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn real_maps_look_the_same() {
    let rays = std::env::var("HAMMERITE_RAYS").map_or(500, |rays| rays.parse().unwrap());
    let (mut wrong, mut unseen) = (Vec::new(), Vec::new());
    for (path, _) in crate::corpus::maps() {
        let document = hammerite_map::read(&Disk, &path).unwrap().document;
        let (found, met) = mismatches(&document, &path, &[HiddenFaces::Covered, HiddenFaces::Unreachable], rays);
        wrong.extend(found);
        unseen.extend((met < rays / 100).then_some(path));
    }
    assert!(wrong.is_empty() && unseen.is_empty(), "{wrong:#?} {unseen:#?}");
}

const ABOUT_A_PILE: [&str; 8] =
    ["70 3 9", "-70 9 3", "3 70 9", "9 -70 3", "3 9 60", "9 3 -60", "-23 21 5", "39 -37 -7"];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_pile_looks_the_same(pile in pile(any_pose(), MIXED)) {
        let document = lit(pile.iter().map(RandomBox::brush), &ABOUT_A_PILE);
        prop_assert_eq!(mismatches(&document, "", &[HiddenFaces::Covered], 600).0, [""; 0]);
    }

    #[test]
    fn a_sealed_room_looks_the_same(
        pile in pile(any_pose(), MIXED),
        half in prop::sample::select(&[48, 64, 80][..]),
        outside in prop::sample::select(&["wall", "caulk"][..]),
        ceiling in prop::sample::select(&["wall", "caulk", "sky", "sky_image"][..]),
    ) {
        let mut walls = room(half);
        walls.iter_mut().enumerate().for_each(|(side, wall)| wall.faces[side].texture = outside.into());
        walls[5].faces[4].texture = ceiling.into();
        let document = lit(walls.into_iter().chain(pile.iter().map(RandomBox::brush)), &["-41 43 39", "43 -41 -39"]);
        prop_assert!(Level::hiding(&document, HiddenFaces::Unreachable).models[0].drawing.leak().is_empty());
        prop_assert_eq!(mismatches(&document, "", &[HiddenFaces::Unreachable], 400).0, [""; 0]);
    }
}
