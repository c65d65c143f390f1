//! A cache either reproduces the drawing that it was made from, or is rejected.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Brush, Document};
use hammerite_world::{BuildOptions, Cache, Drawing, HiddenFaces};

use crate::edits::{output, random_world};
use crate::level::{Built, Level, WORLD};
use crate::piles::SeededRng;
use crate::shapes::*;
use crate::work::{MaxWork, assert_work_within};

fn cache_of(level: &Level) -> Cache {
    Cache::new(&level.models[0].drawing, &level.points, &level.context)
}

fn load(cache: &Cache, level: &Level) -> Option<Drawing> {
    cache.drawing(&level.models[0].drawing.model, &level.points, &level.context)
}

fn furnished(furniture: Brush, origin: &str) -> Document {
    lit(room(64).into_iter().chain([cube([-1.0, -1.0, -2.0], "a"), furniture]), &[origin])
}

#[test]
fn a_cache_gives_the_same_drawing() {
    for mode in [HiddenFaces::Keep, HiddenFaces::Covered, HiddenFaces::Unreachable] {
        let mut document = random_world(&mut SeededRng(3));
        let keys = &mut Arc::make_mut(&mut document.entities[0]).properties;
        keys.set("_phong_angle", "100");
        keys.set("_vertex_merge_distance", "0.5");
        let more = [entity("func_group", &[], room(900)), entity("light", &[("origin", "1 2 300")], [])];
        document.entities.extend(more.map(Arc::new));
        let level = Level::hiding(&document, mode);
        let loaded = load(&cache_of(&level), &level).unwrap();
        assert!(output(&loaded, &level.context) == output(&level.models[0].drawing, &level.context), "{mode:?}");
        assert_eq!(loaded.is_sealed(), mode == HiddenFaces::Unreachable);
    }
}

#[test]
fn a_stale_cache_is_refused() {
    let build = |furniture, origin| Level::hiding(&furnished(furniture, origin), HiddenFaces::Unreachable);
    let cache = cache_of(&build(cube([0.0; 3], "a"), "-9 0 0"));
    assert!(load(&cache, &build(cube([0.0; 3], "a"), "-9 0 0")).is_some());
    assert!(load(&cache, &build(cube([0.0, 0.0, 0.25], "a"), "-9 0 0")).is_none());
    assert!(load(&cache, &build(cube([0.0; 3], "glass"), "-9 0 0")).is_none());
    assert!(load(&cache, &build(cube([0.0; 3], "a"), "-900 0 0")).is_none());
    assert!(load(&cache, &Level::of(furnished(cube([0.0; 3], "a"), "-9 0 0"))).is_none());
}

#[test]
fn showing_a_hidden_brush_makes_a_cache_stale() {
    let [hidden, shown] = [true, false].map(|is_hidden| {
        let mut pane = cube([0.0; 3], "glass");
        pane.state.hidden = is_hidden;
        Level::with(furnished(pane, "-9 0 0"), &BuildOptions { hide_hidden: true, ..BuildOptions::default() }, WORLD)
    });
    assert!(load(&cache_of(&hidden), &shown).is_none());
}

#[test]
fn a_leak_is_not_cached() {
    let level = Level::hiding(&lit(room(64), &["900 0 0"]), HiddenFaces::Unreachable);
    assert!(load(&cache_of(&level), &level).is_none());
}

#[test]
fn a_damaged_cache_is_refused_or_draws_only_the_maps_own_faces() {
    let document = furnished(prism(5), "-50 0 0");
    let (mut level, mut rng, mut taken) = (Level::of(document.clone()), SeededRng(4), 0);
    let (sound, most) = (cache_of(&level), Level::hiding(&document, HiddenFaces::Keep).drawn_area());
    for _ in 0..2000 {
        let mut cache = sound.clone();
        let (word, number) = (rng.below(cache.layout.len()), rng.below(cache.corners.len()));
        match rng.below(6) {
            0 => cache.layout[word] = [u32::MAX, 1 << 31, 1000][rng.below(3)],
            1 => cache.layout[word] = rng.below(8) as u32,
            2 => cache.layout.truncate(word),
            3 => cache.corners.truncate(number),
            4 => cache.corners[number] = [f64::NAN, f64::INFINITY, -1e300, 500.0][rng.below(4)],
            _ => cache.corners[number] += rng.vector().x * 20.0,
        }
        let Some(drawing) = load(&cache, &level) else { continue };
        level.models[0] = Built::new(drawing, &level.context);
        level.assert_valid("");
        assert!(level.drawn_area() <= most && level.vertices().all(|it| it.position.abs().max_element() <= 2.501));
        taken += 1;
    }
    assert!((1..1000).contains(&taken), "{taken}");
}

#[test]
fn a_cache_of_many_slivers_is_refused() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 100 }, || {
        let level = Level::of(world(&[], [cuboid([0; 3], [4096; 3], "a")]));
        for (pieces, corners) in [(150_000, 3), (1000, 500)] {
            let (mut cache, mut rng) = (Cache { layout: vec![1, pieces], ..cache_of(&level) }, SeededRng(5));
            for _ in 0..pieces {
                // The polygon zigzags between two points, so that it has almost no area.
                let [a, b] = [(); 2].map(|()| (rng.vector().abs() * 4000.0).with_z(4096.0));
                let corner = |n: u32| if n.is_multiple_of(2) { a } else { b } + DVec3::X * f64::from(n / 2) * 1e-5;
                cache.layout.extend([5, corners]);
                cache.corners.extend((0..corners).flat_map(|n| corner(n).to_array()));
            }
            assert!(load(&cache, &level).is_none());
        }
    });
}
