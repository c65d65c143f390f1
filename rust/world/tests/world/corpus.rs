//! Real maps, from the folder that `HAMMERITE_CORPUS` names. These tests are ignored unless they are asked for.

use hammerite_map::files::{self, Disk, Finder};
use hammerite_map::texture::{Search, SearchOptions};

use crate::level::{Level, area_and_volume, repository};

pub fn folder() -> std::path::PathBuf {
    let corpus = std::env::var_os("HAMMERITE_CORPUS").expect("HAMMERITE_CORPUS should be set");
    // Cargo runs a test in its package's folder, and commands are given from the repository's.
    repository().join(corpus).join("maps")
}

/// Each map's path, and its row of `expected.tsv`.
pub fn maps() -> Vec<(String, Vec<f64>)> {
    let folder = folder();
    let table = std::fs::read_to_string(folder.join("expected.tsv"))
        .unwrap_or_else(|error| panic!("HAMMERITE_CORPUS: {}: {error}", folder.display()));
    let row = |line: &str| {
        let (file, figures) = line.split_once('\t').unwrap();
        (folder.join(file).to_str().unwrap().to_owned(), figures.split('\t').map(|n| n.parse().unwrap()).collect())
    };
    let maps: Vec<_> = table.lines().skip(1).map(row).collect();
    assert!(!maps.is_empty());
    maps
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn real_maps_match_their_figures_and_build() {
    let mut wrong = Vec::new();
    for (path, expected) in maps() {
        let level = Level::load(&path).unwrap();
        level.assert_valid(&path);
        assert!(level.drawn_area() > 0.0, "{path}");
        let entities = || level.document.entities.iter();
        for brush in entities().flat_map(|entity| &entity.brushes) {
            let solid = hammerite_world::Solid::new(brush).unwrap();
            if crate::solids::gap(&solid) > solid.area() * 1e-4 {
                wrong.push(format!("{path}:{}: the brush does not close", brush.line));
            }
        }
        let faces = entities().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
        let counts = [
            entities().map(|entity| entity.brushes.len()).sum(),
            entities().map(|entity| entity.patches.len()).sum(),
            faces.filter(|face| face.displacement.is_some()).count(),
            entities().skip(1).filter(|entity| !entity.has_geometry() && !entity.is("func_group")).count(),
            entities().map(|entity| entity.connections.len()).sum(),
        ];
        let (area, volume) = area_and_volume(&level.document);
        // The table rounds to hundredths.
        let is_close = |found: f64, expected: f64| (found - expected).abs() <= expected * 1e-3 + 0.005;
        if counts.map(|count| count as f64) != expected[..5]
            || !is_close(area, expected[5])
            || !is_close(volume, expected[6])
        {
            wrong.push(format!("{path}: {counts:?}, {area}, {volume} is not {expected:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn real_textures_are_found_in_wads_and_folders() {
    let textured = ["lqdm11.map", "ericw_hl_currents.map", "lqdm1.map"];
    for (path, _) in maps().into_iter().filter(|(path, _)| textured.contains(&files::file_name(path))) {
        let document = hammerite_map::read(&Disk, &path).unwrap().document;
        let folders = vec![files::join(&path, "../../textures")];
        let options = SearchOptions { folders, image_extensions: vec!["png".into()], ..SearchOptions::default() };
        let mut finder = Finder::new(&Disk, &path, &options.folders, false);
        let mut search = Search::new(&mut finder, &options, Some(&document.entities[0]));
        let (rules, mut textures) = (hammerite_world::rules::Rules::standard(), hammerite_world::Textures::default());
        document.entities.iter().for_each(|entity| textures.collect(entity, true, &rules));
        let drawn = textures.infos.iter().filter(|info| info.first_drawn.is_some()).map(|info| &info.name);
        // These two are in a WAD that the corpus does not have.
        let drawn = drawn.filter(|name| !["hltest", "!liquidtest"].contains(&name.as_ref()));
        let missing: Vec<_> = drawn.filter(|name| search.find(name).frames.is_empty()).collect();
        assert!(missing.is_empty() && search.warnings.is_empty(), "{path}: {missing:?} {:?}", search.warnings.lines());
    }
}
