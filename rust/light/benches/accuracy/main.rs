//! Measures how right a bake is, on real maps from the folder that `HAMMERITE_CORPUS` names. `HAMMERITE_ERICW_TOOLS`
//! names a folder with `qbsp` and `light`. `HAMMERITE_Q3MAP2` names that program, and `HAMMERITE_NEXUIZ` the folder of
//! that game's archives. An argument chooses one of the tables, and a second one some of its maps.

#[allow(dead_code)]
#[path = "../../../world/tests/world/level.rs"]
mod level;
mod map;
mod peer;
mod q3map2;
mod readings;
#[allow(dead_code)]
#[path = "../../tests/light/shown.rs"]
mod shown;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_light::*;

use crate::map::Map;
use crate::readings::{Lookup, Readings};

const QUAKE_MAPS: [&str; 10] = [
    "standard/id_dm4",
    "standard/id_e1m1",
    "standard/id_e3m5",
    "standard/id_start",
    "valve220/lq_e0m1",
    "valve220/lq_e1m1",
    "valve220/lq_e1m5",
    "valve220/lq_slope",
    "valve220/lqdm1",
    "valve220/lqdm11",
];
const QUAKE_3_MAPS: [&str; 3] =
    ["quake3/nexuiz_aggressor", "quake3/nexuiz_basementctf", "quake3_brushdef/nexuiz_starship"];
/// The most that a map may differ from its own compiler, as a share of its mean light.
const MAX_DIFFERENCE: f64 = 0.15;
const EDITS: usize = 50;

fn options(quality: Quality) -> Options {
    Options { luxel_size: 0.5, bounces: 1, quality }
}

fn baked(scene: &Scene, quality: Quality) -> Baker {
    bake(scene.clone(), options(quality), &Progress::default()).unwrap()
}

/// Each quality against a converged bake, with the rays and the blur that the map needs to converge.
fn error(path: &Path, gather_rays: u32, blur: u32, tools: Option<&Path>) {
    let (name, scene) = (path.file_stem().unwrap().display(), Map::read(path).scene());
    let read = |quality| Readings::of(&scene, baked(&scene, quality).bake());
    let converged = Quality { gather_rays, blur, shadow_rays: 64, probe_rays: 6 };
    let right = read(converged);
    for (title, quality) in [("Draft", Quality::DRAFT), ("Normal", Quality::NORMAL), ("Fine", Quality::FINE)] {
        println!("| {name} | {title} | Converged | {} |", read(quality).against(&right));
    }
    if let Some(tools) = tools {
        let [found, right] = [&[][..], &["-extra4"]].map(|more| peer::read(tools, path, 1, more));
        println!("| {name} | `light -bounce 1` | Its own `-extra4` | {} |", found.against(&right));
    }
}

/// Returns whether the map is within the target.
fn agreement(path: &Path, tools: &Path) -> bool {
    let map = Map::read(path);
    let scene = map.scene();

    let mut mixer = Mixer::new(Arc::new(baked(&scene, Quality::NORMAL).bake().clone()));
    // ericw-tools gives a door no shadow unless it has the key.
    map.doors_without_shadow_key(&scene).for_each(|door| mixer.open(door, 1.0));
    let shown = shown::Shown::new(&scene, &mixer);
    let (lookup, bounces) = (Lookup::new(&shown), scene.lights.ambience.bounce.count.unwrap_or(1));
    // By default its luxels grow with a texture's scale.
    let alike = &["-world_units_per_luxel", "16"][..];
    print_agreement(path, [alike, &[]].map(|more| lookup.read_at(&peer::read(tools, path, bounces, more))))
}

/// Takes the readings for a compiler that is set to work as we do, and then for its defaults. Returns whether the first
/// are within the target.
fn print_agreement(path: &Path, [(ours, theirs, found), default]: [(Readings, Readings, f64); 2]) -> bool {
    let [alike, by_default] =
        [(&ours, &theirs), (&default.0, &default.1)].map(|(ours, theirs)| ours.mean_difference(theirs) / theirs.mean());
    let shares = [alike, by_default, found].map(|share| format!("{:.1} %", share * 100.0)).join(" | ");
    println!("| {} | {:.1} | {:.1} | {shares} |", path.file_stem().unwrap().display(), theirs.mean(), ours.mean());
    alike <= MAX_DIFFERENCE
}

/// Returns whether the map is within the target. Neither baker bounces any light.
fn quake_3_agreement(path: &Path, peer: &q3map2::Peer) -> bool {
    let scene = Map::with_shaders(path, &peer.shaders).scene();
    let baker = bake(scene.clone(), Options { bounces: 0, ..options(Quality::NORMAL) }, &Progress::default()).unwrap();
    let shown = shown::Shown::new(&scene, &Mixer::new(Arc::new(baker.bake().clone())));
    // By default it cuts a light's face into pieces of 999 units, and each casts the shadow of a point.
    let readings = [&["-lightsubdiv", "256"][..], &[]].map(|more| Lookup::new(&shown).read_at(&peer.read(path, more)));
    print_agreement(path, readings)
}

/// Light that has followed edits against a fresh bake. The edits move a light and a brush in turn.
fn edits(path: &Path) {
    let (name, mut map) = (path.file_stem().unwrap().display(), Map::read(path));
    let mut baker = baked(&map.scene(), Quality::NORMAL);
    for number in 1..=EDITS {
        let step = DAffine3::from_translation(DVec3::new(32.0, -16.0, 8.0));
        let eye =
            if number % 2 == 0 { map.move_light(number * 7919, step) } else { map.move_brush(number * 7919, step) };
        let scene = map.scene();
        baker.set_scene(scene.clone()).unwrap();
        while baker.step(Some(eye), &Progress::default()) {}
        if [1, 2, EDITS].contains(&number) {
            let [found, fresh] = [&baker, &baked(&scene, Quality::NORMAL)].map(|it| Readings::of(&scene, it.bake()));
            println!("| {name} | After {number} | Fresh | {} |", found.against(&fresh));
        }
    }
    let scene = map.scene();
    let read = |quality| Readings::of(&scene, baked(&scene, quality).bake());
    println!("| {name} | Fresh | Fine | {} |", read(Quality::NORMAL).against(&read(Quality::FINE)));
}

fn main() {
    let Some(corpus) = std::env::var_os("HAMMERITE_CORPUS") else { return println!("Set HAMMERITE_CORPUS.") };
    let tools = std::env::var_os("HAMMERITE_ERICW_TOOLS").map(PathBuf::from);
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_chosen = |table: &str, map: &str| arguments.iter().zip([table, map]).all(|(part, name)| name.contains(part));
    let path = |map: &str| level::repository().join(&corpus).join(format!("maps/{map}.map"));
    println!("In Quake's brightness, where 128 shows a texture in its own colour.\n");
    println!("| Map | Bake | Against | Mean light | RMS error | Of the mean | 99th percentile |");
    println!("| --- | --- | --- | ---: | ---: | ---: | ---: |");
    // The second has inverse-square lights close to its walls.
    for (map, gather_rays, blur) in [("standard/id_e1m1", 1024, 0), ("valve220/lqdm11", 4096, 1)] {
        if is_chosen("error", map) {
            error(&path(map), gather_rays, blur, tools.as_deref());
        }
    }
    if is_chosen("edits", "valve220/lq_e1m1") {
        edits(&path("valve220/lq_e1m1"));
    }
    if let Some(peer) = q3map2::Peer::from_environment() {
        println!(
            "\n| Map | Mean of q3map2 | Our mean | Difference | With its default pieces | Points found |\n| --- | ---: | ---: | ---: | ---: | ---: |"
        );
        let chosen = QUAKE_3_MAPS.into_iter().filter(|map| is_chosen("shaders", map));
        let misses: Vec<&str> = chosen.filter(|map| !quake_3_agreement(&path(map), &peer)).collect();
        assert!(misses.is_empty(), "these differ from q3map2 by more than {MAX_DIFFERENCE}: {misses:?}");
    }
    let Some(tools) = tools else { return };
    println!(
        "\n| Map | Mean of `light` | Our mean | Difference | With its default luxels | Points found |\n| --- | ---: | ---: | ---: | ---: | ---: |"
    );
    let chosen = QUAKE_MAPS.into_iter().filter(|map| is_chosen("agreement", map));
    let misses: Vec<&str> = chosen.filter(|map| !agreement(&path(map), &tools)).collect();
    assert!(misses.is_empty(), "these differ from ericw-tools by more than {MAX_DIFFERENCE}: {misses:?}");
}
