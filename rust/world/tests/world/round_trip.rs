//! A map is unchanged after it is written and read again.

use glam::DVec2;
use hammerite_map::files::Disk;
use hammerite_map::{Brush, Connection, Document, Entity, Patch, State, linked_groups, parse_map, write_map};

use crate::level::repository;

/// Not square, and not the size of a missing texture.
const SIZE: DVec2 = DVec2::new(128.0, 16.0);

pub fn written_and_read(document: &Document) -> Document {
    // A made-up size would make linked groups differ by parts of a repeat.
    let size = (!linked_groups::has_links(&document.groups)).then_some(SIZE);
    let (text, _) = write_map(document, "written.map", &|_| size);
    parse_map(text.as_bytes(), "written.map").unwrap().document
}

/// A file holds the world's brushes group by group, so only their order within each is kept.
fn by_group<T>(parts: &[T], state: impl Fn(&T) -> State) -> Vec<&T> {
    let mut parts: Vec<&T> = parts.iter().collect();
    parts.sort_by_key(|part| (state(part).group, state(part).omit));
    parts
}

pub fn assert_same_brush(a: &Brush, b: &Brush, name: &str) {
    assert_eq!((a.faces.len(), a.state.omit), (b.faces.len(), b.state.omit), "{name}:{}", a.line);
    for (a, b) in a.faces.iter().zip(&b.faces) {
        assert_eq!((&a.texture, a.flags), (&b.texture, b.flags), "{name}:{}", a.line);
        for (p, q) in a.points.into_iter().zip(b.points) {
            let [before, after] = [a, b].map(|face| face.projection.mapping(face.normal(), SIZE).uv(p));
            assert!(p.abs_diff_eq(q, 1e-9) && before.abs_diff_eq(after, 1e-6), "{name}:{}: {a:?} {b:?}", a.line);
        }
    }
}

fn assert_same_entity(a: &Entity, b: &Entity, name: &str) {
    assert_eq!((&a.properties, a.state, &a.comments), (&b.properties, b.state, &b.comments), "{name}:{}", a.line);
    let [before, after] =
        [a, b].map(|e| e.connections.iter().map(|c| Connection { line: 0, ..c.clone() }).collect::<Vec<_>>());
    assert_eq!(before, after, "{name}");
    assert_eq!((a.brushes.len(), a.patches.len()), (b.brushes.len(), b.patches.len()), "{name}:{}", a.line);
    let is_world = a.is("worldspawn");
    let [before, after] =
        [a, b].map(|e| by_group(&e.brushes, |brush| if is_world { brush.state } else { State::default() }));
    for (a, b) in before.into_iter().zip(after) {
        assert!(!is_world || a.state == b.state, "{name}:{}", a.line);
        assert_same_brush(a, b, name);
    }
    for (a, b) in by_group(&a.patches, |patch| patch.state).into_iter().zip(by_group(&b.patches, |patch| patch.state)) {
        assert_eq!(**a, Patch { line: a.line, ..Patch::clone(b) }, "{name}");
    }
}

fn assert_survives(path: &str) {
    let mut before = hammerite_map::read(&Disk, path).unwrap().document;
    let after = written_and_read(&before);
    assert_eq!(before.game_rules(), after.game_rules(), "{path}");
    for key in [hammerite_map::GameRules::KEY, "mapversion"] {
        if let Some(added) = after.entities[0].properties.get(key) {
            std::sync::Arc::make_mut(&mut before.entities[0]).properties.set(key, added);
        }
    }
    assert_eq!(after.entities[0].properties.get("mapversion"), Some("220"), "{path}");
    let [groups, groups_after] = [&before, &after].map(|document| {
        document.groups.iter().map(|g| (g.kind, g.id, &g.name, g.state, &g.properties)).collect::<Vec<_>>()
    });
    assert_eq!(
        (groups, &before.game, before.entities.len()),
        (groups_after, &after.game, after.entities.len()),
        "{path}"
    );
    assert_eq!(before.dialect, after.dialect, "{path}");
    before.entities.iter().zip(&after.entities).for_each(|(a, b)| assert_same_entity(a, b, path));
}

#[test]
fn the_cases_survive() {
    let paths = std::fs::read_dir(repository().join("tests/cases")).unwrap().map(|entry| entry.unwrap().path());
    let readable: Vec<_> = paths.filter(|path| hammerite_map::read(&Disk, path.to_str().unwrap()).is_ok()).collect();
    assert!(readable.len() > 20);
    readable.iter().for_each(|path| assert_survives(path.to_str().unwrap()));
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn real_maps_survive() {
    crate::corpus::maps().iter().for_each(|(path, _)| assert_survives(path));
}
