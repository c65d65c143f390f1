//! The tiles of a navigation mesh. A flat square stands in for what Recast would find in each.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Affine3A, Vec3};
use hammerite_world::navigation::*;

use crate::level::Level;
use crate::shapes::*;
use crate::work::{MaxWork, assert_work_within};

/// A tile is then 32 metres wide, or 1024 map units.
const AGENT: Agent = Agent {
    cell_size: 0.25,
    cell_height: 0.25,
    height: 1.75,
    radius: 0.5,
    max_climb: 0.5,
    max_slope: 45.0,
    is_stopped_by_player_clip: true,
    limits: None,
};

fn baker() -> Baker {
    Baker::new(Grid::new(AGENT, ()).unwrap(), 200_000_000)
}

fn scene(level: &Level) -> Scene {
    let (world, entities) = (level.models[0].drawing.model.clone(), level.points.clone().into());
    Scene { world, entities, obstacles: Vec::new(), links: Vec::new() }
}

/// Its top is at the height 0, and it bears on four tiles.
fn ground() -> Level {
    Level::of(world(&[], [cuboid([64, 64, -16], [1984, 1984, 0], "wall")]))
}

/// Covers the tile at the height of its lowest floor, in `strips` that run along Z.
fn square(strips: u32) -> Mesh {
    let row = |index: u32| [0.0, 128.0].map(|z| Vec3::new((128 * index / strips) as f32, 3.0, z));
    let triangles = (0..strips).flat_map(|strip| [[0, 2, 1], [1, 2, 3]].map(|it| it.map(|at| at + strip * 2)));
    Mesh { vertices: (0..=strips).flat_map(row).collect(), triangles: triangles.collect() }
}

/// Returns the result, and how many tiles had to be baked for it.
fn bake(baker: &mut Baker, scene: &Scene, level: &Level) -> (Result<Baked, BakeError>, usize) {
    let count = AtomicUsize::new(0);
    let baked = baker.bake(scene, &level.context, |_| square(count.fetch_add(1, Ordering::Relaxed) as u32 + 2));
    (baked, count.into_inner())
}

#[test]
fn tiles_with_different_vertices_share_every_edge_between_them() {
    let level = ground();
    let mesh = bake(&mut baker(), &scene(&level), &level).0.unwrap().mesh;
    let mut uses: HashMap<[u32; 2], u32> = HashMap::new();
    for [from, to] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *uses.entry([from.min(to), from.max(to)]).or_default() += 1;
    }
    let length = |[from, to]: [u32; 2]| mesh.vertices[from as usize].distance(mesh.vertices[to as usize]);
    let outline: f32 = uses.into_iter().filter(|&(_, count)| count == 1).map(|(edge, _)| length(edge)).sum();
    assert_eq!(outline, 4.0 * 64.0);
}

#[test]
fn an_obstacle_costs_only_the_tile_that_it_is_in() {
    let (level, mut baker) = (ground(), baker());
    let mut scene = scene(&level);
    assert_eq!(bake(&mut baker, &scene, &level).1, 4);
    assert_eq!(bake(&mut baker, &scene, &level).1, 0);
    let transform = Affine3A::from_translation(Vec3::new(8.0, 0.0, 8.0));
    scene.obstacles.push(Obstacle { shape: Shape::cuboid(Vec3::ZERO, Vec3::ONE), transform });
    assert_eq!(bake(&mut baker, &scene, &level).1, 1);
}

#[test]
fn stored_tiles_are_used_unless_they_are_damaged_or_for_another_agent() {
    let (level, mut first) = (ground(), baker());
    let mesh = bake(&mut first, &scene(&level), &level).0.unwrap().mesh;
    let restored = |mut baker: Baker, bytes: &[u8]| {
        baker.restore(bytes);
        bake(&mut baker, &scene(&ground()), &level)
    };
    let bytes = first.store();
    let (baked, count) = restored(baker(), &bytes);
    assert_eq!((baked.unwrap().mesh, count), (mesh, 0));
    assert_eq!(restored(baker(), &bytes[..bytes.len() - 4]).1, 4);
    let wider = Grid::new(Agent { radius: 0.6, ..AGENT }, ()).unwrap();
    assert_eq!(restored(Baker::new(wider, u64::MAX), &bytes).1, 4);
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xff;
        let mesh = restored(baker(), &damaged).0.unwrap().mesh;
        assert!(mesh.triangles.as_flattened().iter().all(|&index| mesh.vertices[index as usize].is_finite()));
    }
}

#[test]
fn the_end_of_a_link_goes_to_the_floor_that_is_within_reach() {
    let level = ground();
    let start = LinkEnd::Point(Vec3::new(5.0, 1.0, 5.0));
    let beside = LinkEnd::Box([Vec3::new(-8.0, 0.0, 8.0), Vec3::new(-0.5, 1.0, 10.0)]);
    let links = vec![[start, beside], [start, LinkEnd::Point(Vec3::new(9.0, 5.0, 9.0))]];
    let links = bake(&mut baker(), &Scene { links, ..scene(&level) }, &level).0.unwrap().links;
    assert_eq!(links, [Some(Link { start: Vec3::new(5.0, 0.0, 5.0), end: Vec3::new(0.0, 0.0, 9.0) }), None]);
}

#[test]
fn a_costly_map_is_refused_before_any_tile_is_baked() {
    let wide = vec![cuboid([-100_000, -100_000, -16], [100_000, 100_000, 0], "wall")];
    let pile = (0..400).map(|floor| cuboid([0, 0, floor * 64], [1000, 1000, floor * 64 + 8], "wall")).collect();
    for (brushes, error) in [(wide, BakeError::TooManyCells(200_000_000)), (pile, BakeError::TooDeep)] {
        let level = Level::of(world(&[], brushes));
        assert_work_within(MaxWork { million_steps: 1, allocated_mb: 2 }, || {
            let (baked, count) = bake(&mut baker(), &scene(&level), &level);
            assert_eq!((baked.err(), count), (Some(error), 0));
        });
    }
    let tall = Level::of(world(&[], [0, 100_000].map(|z| cuboid([64, 64, z], [128, 128, z + 8], "wall"))));
    assert_eq!(bake(&mut baker(), &scene(&tall), &tall).0.err(), Some(BakeError::TooTall));
}
