//! The small maps of `tests/cases`, against `expected.json`.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::level::{Level, SPACE, area_and_volume, pivot, repository};

type Point = [f32; 3];
type ConnectionRow = (usize, String, String, String, String, f64, i64);

/// Metres.
const NEAR: f32 = 1e-3;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    about: String,
    fails: bool,
    error_line: Option<u32>,
    warns: bool,
    entities: Option<usize>,
    brushes: Option<usize>,
    patches: Option<usize>,
    area_m2: Option<f64>,
    volume_m3: Option<f64>,
    properties: Vec<(usize, String, String)>,
    textures: Option<Vec<String>>,
    groups: Option<Vec<String>>,
    connections: Option<Vec<ConnectionRow>>,
    drawn_area_m2: Option<f64>,
    drawn_bounds: Option<[Point; 2]>,
    uvs: Vec<(Point, Point, [f32; 2])>,
    rays: Vec<(Point, Point, Option<Point>)>,
    nodes: Vec<(String, Point, Option<Point>)>,
}

#[test]
fn every_case_matches_its_expected_values() {
    let folder = repository().join("tests/cases");
    let cases: BTreeMap<String, Expected> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!cases.is_empty());
    let is_wrong = |(name, expected): &(&String, &Expected)| {
        std::panic::catch_unwind(|| check(folder.join(name).to_str().unwrap(), expected)).is_err()
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).map(|(name, expected)| (name, &expected.about)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn check(path: &str, expected: &Expected) {
    let level = Level::load(path);
    if expected.fails || expected.error_line.is_some() {
        let error = level.err().expect("it should not read");
        return assert!(error.line > 0 && expected.error_line.is_none_or(|line| line == error.line), "{error}");
    }
    let level = level.unwrap();
    assert_eq!(!level.warnings.is_empty(), expected.warns, "{path}: {:?}", level.warnings);
    level.assert_valid(path);
    check_document(&level, expected);
    check_build(&level, expected);
}

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(found: T, expected: &Option<T>) {
    assert!(expected.as_ref().is_none_or(|expected| *expected == found), "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_close(found: f64, expected: Option<f64>) {
    assert!(expected.is_none_or(|e| (found - e).abs() <= e * 1e-3), "{found} is not {expected:?}");
}

fn check_document(level: &Level, expected: &Expected) {
    let entities = &level.document.entities;
    assert_same(entities.len(), &expected.entities);
    assert_same(entities.iter().map(|e| e.brushes.len()).sum(), &expected.brushes);
    assert_same(entities.iter().map(|e| e.patches.len()).sum(), &expected.patches);
    let (area, volume) = area_and_volume(&level.document);
    assert_close(area, expected.area_m2);
    assert_close(volume, expected.volume_m3);
    for (entity, key, value) in &expected.properties {
        assert_eq!(entities[*entity].properties.get(key), Some(value.as_str()));
    }
    let faces = entities.iter().flat_map(|e| &e.brushes).flat_map(|brush| &brush.faces);
    let textures: BTreeSet<String> = faces.map(|face| face.texture.to_string()).collect();
    assert_same(textures.into_iter().collect(), &expected.textures);
    let mut groups: Vec<String> = level.document.groups.iter().map(|group| group.name.clone()).collect();
    groups.sort();
    assert_same(groups, &expected.groups);
    let connections = entities.iter().enumerate().flat_map(|(index, entity)| {
        entity
            .connections
            .iter()
            .cloned()
            .map(move |c| (index, c.output, c.target, c.input, c.parameter, c.delay, c.times))
    });
    assert_same(connections.collect(), &expected.connections);
}

fn check_build(level: &Level, expected: &Expected) {
    let near = |found: Vec3, expected: Point| found.abs_diff_eq(expected.into(), NEAR);
    assert_close(level.drawn_area(), expected.drawn_area_m2);
    if let Some([min, max]) = expected.drawn_bounds {
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| level.vertices().map(|v| v.position).reduce(pick).unwrap());
        assert!(near(low, min) && near(high, max), "drawn from {low} to {high}");
    }
    for &(position, normal, uv) in &expected.uvs {
        let corners = level.vertices().filter(|v| near(v.position, position) && near(v.normal, normal));
        let errors: Vec<Vec2> = corners.map(|v| v.uv - Vec2::from(uv)).map(|error| error - error.round()).collect();
        assert!(errors.iter().any(|error| error.abs().max_element() < 2e-3), "at {position:?}, off by {errors:?}");
    }
    for &(from, to, hit) in &expected.rays {
        let found = level.ray(from.into(), to.into());
        assert!(
            found.zip(hit).map_or(found.is_none() && hit.is_none(), |(a, b)| near(a, b)),
            "{found:?} is not {hit:?}"
        );
    }
    for (name, position, facing) in &expected.nodes {
        let points = level.points.iter().map(|entity| (entity, SPACE.position(entity.origin().unwrap_or_default())));
        let models = level.models.iter().map(|model| (&model.geometry.members[0].entity, pivot(model)));
        let (entity, found) = points
            .chain(models)
            .find(|(e, _)| e.properties.get("targetname").is_some_and(|own| own == name))
            .expect(name);
        let forward = -hammerite_world::Space::basis(entity.orientation()).z_axis;
        assert!(near(found, *position) && facing.is_none_or(|f| near(forward, f)), "{name}: {found}, {forward}");
    }
}
