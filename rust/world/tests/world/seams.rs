//! Where triangles meet, they share their corners exactly, so no crack can sparkle.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use hammerite_map::Face;
use hammerite_world::rules::Draw;
use hammerite_world::{HiddenFaces, Solid, Surface};
use proptest::prelude::*;

use crate::level::{Level, SPACE};
use crate::piles::*;
use crate::shapes::*;

/// Returns the edges that no triangle has in the opposite direction, as at a hole or a T-junction.
fn open_edges<'a>(surfaces: impl IntoIterator<Item = &'a Surface>) -> Vec<[DVec3; 2]> {
    let mut balances: BTreeMap<[[u32; 3]; 2], i32> = BTreeMap::new();
    for surface in surfaces {
        for corners in surface.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|at| (surface.positions[at as usize] + 0.0).to_array().map(f32::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balances.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
            }
        }
    }
    let open = balances.into_iter().filter(|&(_, balance)| balance != 0);
    open.map(|(ends, _)| ends.map(|end| SPACE.map_position(end.map(f32::from_bits).into()))).collect()
}

/// Returns the world's open edges, except those on brushes that are not fully opaque, where the mesh may end.
pub fn cracks(level: &Level) -> Vec<[DVec3; 2]> {
    let (world, textures) = (&level.models[0], &level.context.textures);
    let is_opaque = |face: &Face| {
        let info = &textures.infos[textures.id(&face.texture)];
        info.traits.draw == Draw::Opaque || (info.traits.draw == Draw::Sky && info.has_image)
    };
    let is_wall = |face: &Face| textures.infos[textures.id(&face.texture)].traits.hides;
    let mut odd: Vec<Solid> = Vec::new();
    for member in &world.geometry.members {
        let is_odd = |faces: &[Face]| {
            let is_closed = member.hides && faces.iter().all(is_opaque);
            !is_closed && faces.iter().any(is_wall)
        };
        odd.extend(member.entity.brushes.iter().filter(|it| is_odd(&it.faces)).filter_map(|it| Solid::new(it).ok()));
    }
    let is_on_odd = |point| odd.iter().any(|solid| solid.polygons.iter().all(|it| it.plane.height(point) < 0.05));
    let open = open_edges(
        world.surfaces.iter().filter(|it| matches!(it.surface_key.material_key.draw, Draw::Opaque | Draw::Sky)),
    );
    open.into_iter().filter(|&[a, b]| !is_on_odd(a.midpoint(b))).collect()
}

fn flat_triangles(level: &Level) -> Vec<[DVec3; 3]> {
    let triangles = level.triangles_with_keys().map(|(corners, _)| corners);
    triangles.filter(|&[a, b, c]| (b - a).cross(c - a).length() < 1e-6).collect()
}

/// Nearly coincident faces leave a hairline crack where a third meets them at a shallow angle, so a nudged brush gets
/// only axis-aligned neighbours.
fn solid_pile() -> impl Strategy<Value = Vec<RandomBox>> {
    let nudged = (pile(Just(Pose::Square), OPAQUE), random_box(any_pose(), OPAQUE)).prop_map(|(mut pile, odd)| {
        pile.insert(pile.len() / 2, odd);
        pile
    });
    prop_oneof![pile(clear_pose(), OPAQUE), nudged]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_pile_of_opaque_brushes_is_watertight(pile in solid_pile(), is_divided: bool) {
        let mut brushes: Vec<_> = pile.iter().map(RandomBox::brush).collect();
        if is_divided {
            // Cells of every size meet at this point, and the distant brushes force them to be split.
            let border = DVec3::splat(hammerite_map::limits::COORDINATE * 4.0 / 6.0 / 256.0);
            brushes.extend((0..8).map(|bits| cube([1, 2, 4].map(|bit| if bits & bit == 0 { -40.0 } else { 40.0 }), "a")));
            brushes = brushes.into_iter().map(|brush| moved(brush, DAffine3::from_translation(border.round()))).collect();
        }
        let level = Level::of(world(&[], brushes));
        prop_assert_eq!(open_edges(&level.models[0].surfaces), [[DVec3::ZERO; 2]; 0]);
        prop_assert_eq!(flat_triangles(&level), [[DVec3::ZERO; 3]; 0]);
    }
}

#[test]
fn a_heap_across_many_chunks_is_watertight() {
    let mut rng = SeededRng(2);
    let brush = |n: usize| {
        let (min, size) = ((rng.vector() * 20.0).round() * 16.0, (rng.vector() * 3.0 + 5.0).round() * 16.0);
        let pose = if n.is_multiple_of(8) { rng.rotation() } else { DAffine3::IDENTITY };
        moved(hammerite_map::Brush::cuboid(DVec3::ZERO, size, OPAQUE[n % 3]), DAffine3::from_translation(min) * pose)
    };
    let document = world(&[], (0..1200).map(brush));
    let level = Level::of(document.clone());
    assert!(level.models[0].chunks.len() >= 5);
    assert_eq!(open_edges(&level.models[0].surfaces), [[DVec3::ZERO; 2]; 0]);
    assert_eq!(flat_triangles(&level), [[DVec3::ZERO; 3]; 0]);
    assert!(level.drawn_area() < Level::hiding(&document, HiddenFaces::Keep).drawn_area() * 0.7);
}
