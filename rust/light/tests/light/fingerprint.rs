//! Which edits put a bake out of date.

use glam::DVec2;
use hammerite_light::{BrushHashes, Fingerprint, Lights, Shadow};
use hammerite_map::{Entity, GroupStates, Projection};

use crate::level::{Level, SPACE};
use crate::shapes::{cube, document, entity, patch};

fn of(world: Entity) -> u64 {
    let (level, mut hashes) = (Level::of(document([world])), BrushHashes::default());
    let mut fingerprint = Fingerprint::new(&Lights::default(), SPACE, &level.context.textures, &mut hashes);
    fingerprint.add_entity(&level.document.entities[0], true, Shadow::Fixed, &GroupStates::new(&level.document));
    fingerprint.finish()
}

#[test]
fn alignment_counts_only_where_a_texture_has_holes() {
    for (texture, counts) in [("wall", false), ("{fence", true), ("glass", true), ("yard/{fence", true)] {
        let on_face = |shift| {
            let mut brush = cube([0.0; 3], texture);
            brush.faces[0].projection =
                Projection::Standard { offset: DVec2::X * shift, rotation: 0.0, scale: DVec2::ONE };
            of(entity("worldspawn", &[], [brush]))
        };
        let on_patch = |shift| {
            let mut patch = patch([3, 3], |i, j| [i as f64, j as f64, 0.0]);
            (patch.texture, patch.points[4].uv.x) = (texture.into(), shift);
            of(Entity { patches: vec![patch.into()], ..Entity::new("worldspawn") })
        };
        assert_eq!([on_face(0.0) != on_face(8.0), on_patch(0.0) != on_patch(8.0)], [counts; 2], "{texture}");
    }
}

/// Saved bakes hold such a number, and are baked again if it changes.
#[test]
fn a_fingerprint_is_the_same_in_every_release() {
    assert_eq!(of(entity("worldspawn", &[], [cube([0.0; 3], "wall")])), 17_075_449_595_100_764_440);
}
