//! The search for faces that no entity can reach.

use glam::{DAffine3, DQuat, DVec3};
use hammerite_map::Brush;
use hammerite_map::files::Disk;
use hammerite_world::rules::Draw;
use hammerite_world::{BuildOptions, HiddenFaces};

use crate::level::{Level, WORLD};
use crate::piles::SeededRng;
use crate::rays::{Ray, Walls};
use crate::seams::cracks;
use crate::shapes::*;

/// Square map units, of a room 128 units across.
const INSIDE: f64 = 6.0 * 128.0 * 128.0;
const OUTSIDE: f64 = 6.0 * 160.0 * 160.0;

fn search(brushes: Vec<Brush>, origins: &[&str]) -> Level {
    Level::hiding(&lit(brushes, origins), HiddenFaces::Unreachable)
}

#[test]
fn a_sealed_room_loses_its_outside_and_all_that_is_out_there() {
    let level = search([room(64), vec![cube([9.0; 3], "far"), cube([0.0; 3], "near")]].concat(), &["-9 -9 -9"]);
    assert!(level.models[0].drawing.is_sealed() && level.warnings.is_empty());
    assert_eq!(["wall", "far", "near"].map(|texture| level.area_of(texture)), [INSIDE, 0.0, 6.0 * 32.0 * 32.0]);
}

#[test]
fn only_a_wall_shuts_off_a_part_of_a_room() {
    for (texture, is_shut) in [("a", true), ("glass", false), ("{fence", false), ("*water", false), ("clip", false)] {
        let brushes = [room(64), vec![cuboid([0, -64, -64], [8, 64, 64], texture)]].concat();
        let area = search(brushes, &["-9 0 0"]).area_of("wall");
        assert_eq!(area, if is_shut { INSIDE / 2.0 } else { INSIDE }, "{texture}");
    }
}

#[test]
fn a_leak_is_traced_from_the_entity_to_the_void() {
    let mut brushes = room(64);
    brushes[1] = cuboid([64, -80, -80], [80, 63, 80], "wall");
    brushes.push(cuboid([0, -40, -64], [8, 64, 64], "wall"));
    let level = search(brushes.clone(), &["-30 50 0"]);
    assert!(matches!(&level.warnings[..], [line] if line.contains("leaks")), "{:?}", level.warnings);
    assert_eq!(level.area_of("wall"), Level::of(world(&[], brushes)).area_of("wall"));
    let (path, walls) = (level.models[0].drawing.leak(), Walls::new(&level));
    assert_eq!(path[0], DVec3::new(-30.0, 50.0, 0.0));
    assert!(path.last().unwrap().abs().max_element() > 80.0, "{path:?}");
    for leg in path.windows(2).filter(|leg| leg[0] != leg[1]) {
        let passage = walls.passage(Ray { from: leg[0], direction: (leg[1] - leg[0]).normalize() }, -1e-6);
        assert!(passage.is_none_or(|passage| passage.entry > leg[0].distance(leg[1])), "{leg:?}");
    }
}

#[test]
fn planes_that_are_nearly_coincident_make_no_tunnel_through_a_wall() {
    let mut rng = SeededRng(1);
    for case in 0..300 {
        let nudged = |_| {
            let (min, size) = ((rng.vector() * 1.5).round() * 16.0 - 16.0, (rng.vector() + 2.0).round() * 16.0);
            let turn = DQuat::from_scaled_axis(rng.vector() * 3e-4);
            moved(Brush::cuboid(min, min + size, "a"), DAffine3::from_rotation_translation(turn, rng.vector() * 0.01))
        };
        let level = search(room(48).into_iter().chain((0..6).map(nudged)).collect(), &["-41 43 39"]);
        assert_eq!(level.models[0].drawing.leak(), [], "case {case}");
    }
}

#[test]
fn an_entity_in_the_void_is_a_leak() {
    let level = search(room(64), &["0 0 0", "200 0 0"]);
    assert_eq!(level.models[0].drawing.leak()[0], DVec3::X * 200.0);
    assert_eq!(level.area_of("wall"), INSIDE + OUTSIDE);
}

#[test]
fn with_no_entity_in_open_space_all_is_kept() {
    for origins in [&[][..], &["70 0 0"], &["80 0 0"]] {
        let level = search(room(64), origins);
        assert!(matches!(&level.warnings[..], [line] if line.contains("no point entity")), "{:?}", level.warnings);
        assert_eq!(level.area_of("wall"), INSIDE + OUTSIDE);
    }
}

#[test]
fn an_entity_on_a_wall_or_in_one_is_no_leak() {
    for origins in [&["0 0 -64"][..], &["64 64 64"], &["0 0 0", "70 0 0"], &["0 0 0", "80 0 0"]] {
        assert_eq!(search(room(64), origins).area_of("wall"), INSIDE, "{origins:?}");
    }
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn real_maps_are_drawn_as_qbsp_draws_them() {
    let folder = crate::corpus::folder();
    let table = std::fs::read_to_string(folder.join("qbsp-drawn.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, area, triangles] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let path = folder.join(file).to_str().unwrap().to_owned();
        let options = BuildOptions { hidden_faces: HiddenFaces::Unreachable, ..BuildOptions::default() };
        let level = Level::build(hammerite_map::read(&Disk, &path).unwrap(), &path, &options, WORLD).unwrap();
        assert!(level.models[0].drawing.is_sealed(), "{file}");
        let (mut own_area, mut own_triangles) = (0.0, 0);
        for ([a, b, c], surface_key) in
            level.triangles_with_keys().filter(|(_, surface_key)| surface_key.material_key.draw != Draw::Sky)
        {
            // The table counts both sides of a liquid.
            let sides = if surface_key.material_key.draw == Draw::Liquid { 2 } else { 1 };
            own_area += (b - a).cross(c - a).length() / 2.0 / 1024.0 * f64::from(sides);
            own_triangles += sides;
        }
        let ratio = own_area / area.parse::<f64>().unwrap();
        // A few faces in closed pockets are kept, where they end in a sharp edge or are next to an undrawn face.
        assert!(cracks(&level).len() < 50, "{file}");
        assert_eq!(cracks(&Level::of(level.document)), [[DVec3::ZERO; 2]; 0], "{file}");
        assert!(
            (0.98..1.02).contains(&ratio) && own_triangles <= triangles.parse().unwrap(),
            "{file}: {ratio}, {own_triangles}"
        );
    }
}
