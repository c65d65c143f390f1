//! What fills a point, and what a surface is made of.

use glam::DVec3;
use hammerite_map::{Dialect, Document, FaceFlags};
use hammerite_world::rules::{Contents, Rules, Traits};

use crate::level::Level;
use crate::shapes::*;

fn contents_at(level: &Level, point: [f64; 3]) -> Contents {
    level.models[0].geometry.contents_at(point.into(), true)
}

#[test]
fn a_point_on_a_floor_is_above_it_and_one_on_a_seam_is_inside() {
    let brushes = [cube([0.0; 3], "wall"), cube([1.0, 0.0, 0.0], "wall"), cube([0.0, 0.0, 1.0], "*water")];
    let level = Level::of(world(&[], brushes));
    assert_eq!(contents_at(&level, [32.0, 16.0, 16.0]), Contents::Solid);
    assert_eq!(contents_at(&level, [16.0, 16.0, 32.0]), Contents::Water);
    assert_eq!(contents_at(&level, [48.0, 16.0, 32.0]), Contents::Empty);
}

#[test]
fn of_brushes_that_overlap_the_strongest_counts() {
    for (textures, expected) in [
        (["*water", "wall"], Contents::Solid),
        (["*lava", "*water"], Contents::Lava),
        (["clip", "liquids/slime1"], Contents::Slime),
        (["common/watercaulk", "tools/toolsnpcclip"], Contents::Water),
    ] {
        let level = Level::of(world(&[], textures.map(|texture| cube([0.0; 3], texture))));
        assert_eq!(contents_at(&level, [16.0; 3]), expected, "{textures:?}");
    }
}

#[test]
fn quake_2_flags_make_liquids_and_ladders() {
    let build = |contents| {
        let mut brush = cube([0.0; 3], "wall");
        brush.faces.iter_mut().for_each(|face| face.flags = Some(FaceFlags { contents, ..Default::default() }));
        let level = Level::of(Document { dialect: Dialect::Quake2, ..world(&[], [brush]) });
        let hit = level.models[0].geometry.surface_at(DVec3::new(16.0, 16.0, 32.0), DVec3::Z, 1.0).unwrap();
        let colliders: Vec<_> = level.models[0].colliders.iter().map(|collider| collider.contents).collect();
        (contents_at(&level, [16.0; 3]), hit.surface_type(&level.context.textures).to_owned(), colliders)
    };
    assert_eq!(build(0x10), (Contents::Slime, "slime".into(), vec![Contents::Slime]));
    assert_eq!(build(0x2000_0001), (Contents::Solid, "ladder".into(), vec![Contents::Solid, Contents::Ladder]));
}

#[test]
fn a_last_rule_gives_a_type_and_changes_nothing_else() {
    let mut rules = Rules::standard();
    rules.push("*grate*", Traits::default(), "metal").unwrap();
    assert_eq!(rules.surface_type("{grate1", false).as_deref(), Some("metal"));
    assert_eq!(rules.traits("{grate1"), Rules::standard().traits("{grate1"));
    assert_eq!(rules.surface_type("{ladder_grate", false).as_deref(), Some("ladder"));
    assert_eq!(rules.surface_type("wall", false), None);
}
