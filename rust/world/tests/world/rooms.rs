//! Rooms and portals, held against rays through the triangles that are drawn.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, dvec3};
use hammerite_map::{Brush, Document};
use hammerite_world::rooms::{Contents, EntityModel, Rooms, Source, View};
use hammerite_world::{Bounds, HiddenFaces};

use crate::corpus;
use crate::level::{Built, Level};
use crate::piles::SeededRng;
use crate::rays::{Mesh, Ray};
use crate::shapes::*;

pub fn source(level: &Level) -> Source {
    let model = |it: &Built| EntityModel { model: it.drawing.model.clone(), drawing: Some(it.drawing.clone()) };
    Source::new(level.models[0].drawing.clone(), level.models[1..].iter().map(model).collect(), &level.points)
}

pub fn rooms_of(level: &Level) -> Arc<Rooms> {
    Rooms::find(&source(level), None, &level.context)
}

/// Two halls with a wall at x = 0, which has a doorway at one end. `filling` is the texture of a door in that.
pub fn two_halls(filling: Option<&str>) -> Document {
    let wall = [cuboid([-8, -256, -256], [8, 128, 256], "wall"), cuboid([-8, 192, -256], [8, 256, 256], "wall")];
    let mut map = lit([room(256), wall.into()].concat(), &["-100 0 0"]);
    let door = |texture| Arc::new(entity("func_door", &[], [cuboid([-4, 128, -256], [4, 192, 256], texture)]));
    map.entities.extend(filling.map(door));
    map
}

/// A sealed grid of cells, whose walls are missing, solid, see-through, undrawn or doors, with turned boxes among them.
fn maze(rng: &mut SeededRng) -> Document {
    let (mut brushes, mut doors) = (room(384), Vec::new());
    for (x, y, along_x) in (-3..3).flat_map(|x| (-3..3).flat_map(move |y| [(x, y, true), (x, y, false)])) {
        let min = [x * 128, y * 128, -384];
        let max = [min[0] + if along_x { 136 } else { 8 }, min[1] + if along_x { 8 } else { 136 }, 384];
        match rng.below(16) {
            0..4 => {}
            4..12 => brushes.push(cuboid(min, max, "wall")),
            12 => brushes.push(cuboid(min, max, ["glass", "{fence", "*water"][rng.below(3)])),
            13 => {
                let mut brush = cuboid(min, max, "wall");
                brush.faces[rng.below(6)].texture = ["caulk", "sky"][rng.below(2)].into();
                brushes.push(brush);
            }
            _ => doors.push(Arc::new(entity("func_door", &[], [cuboid(min, max, "door")]))),
        }
    }
    for _ in 0..8 {
        let place = DAffine3::from_translation(rng.vector() * 300.0) * rng.rotation();
        brushes.push(moved(Brush::cuboid(DVec3::ZERO, (rng.vector() + 1.2) * 64.0, "crate"), place));
    }
    if rng.below(4) == 0 {
        brushes.remove(5);
    }
    let mut map = lit(brushes, &["60 60 0", "-200 60 0"]);
    map.entities.extend(doors);
    map
}

/// Casts rays through a camera's near plane. Returns the share of the world's surfaces that it culls.
fn check_view(level: &Level, rooms: &Rooms, contents: &Contents, mesh: &Mesh, eye: DVec3, rng: &mut SeededRng) -> f64 {
    let projection = match rng.below(6) {
        0 => DMat4::orthographic_rh_gl(-20.0, 20.0, -10.0, 10.0, 1.0, 1e5),
        1 => DMat4::frustum_rh_gl(4.0, 24.0, -10.0, 6.0, 12.0, 1e5),
        _ => DMat4::perspective_rh_gl(0.4 + rng.unit() * 1.6, 1.7, 1.6, 1e5),
    };
    let to_clip = projection * DMat4::look_to_rh(eye, (rng.vector() * dvec3(1.0, 1.0, 0.4)).normalize(), DVec3::Z);
    let Some(seen) = rooms.look(&View::new(to_clip).unwrap(), |_| true) else { return 0.0 };
    let (mut is_shown, world) = (vec![false; contents.surface_count()], &level.models[0]);
    contents.mark_shown(&seen, &mut is_shown);
    let chunks: Vec<Bounds> = world.drawing.faces.iter().map(|faces| faces.bounds().grown(0.1)).collect();
    for _ in 0..200 {
        let pixel = rng.vector();
        let [from, far] = [-1.0, 0.5].map(|depth| to_clip.inverse().project_point3(pixel.with_z(depth)));
        let ray = Ray { from, direction: (far - from).normalize() };
        for hit in mesh.hits(ray) {
            let point = ray.from + ray.direction * hit.distance;
            let spot = Bounds::point(point).grown(0.1);
            assert!(rooms.rooms_in(spot).is_none_or(|own| seen.shows(&own, spot)), "{eye} sees {point}");
            let is_entity = level.models[1..].iter().any(|model| model.geometry.bounds.touches(spot));
            let numbers = (0..chunks.len()).filter(|&at| chunks[at].contains(point));
            let mut numbers = numbers.filter_map(|chunk| contents.number_of(chunk, hit.surface_key));
            assert!(is_entity || numbers.any(|number| is_shown[number]), "{eye} sees the surface at {point}");
            if hit.is_opaque {
                let before = ray.from + ray.direction * hit.distance * 0.9;
                assert!(rooms.is_potentially_visible(ray.from, before, 32.0, |_| true), "{} sees {before}", ray.from);
                break;
            }
        }
    }
    is_shown.iter().filter(|&&is_shown| !is_shown).count() as f64 / is_shown.len() as f64
}

#[test]
fn nothing_that_a_ray_meets_is_culled() {
    let (mut rng, mut hidden_pairs) = (SeededRng(1), 0);
    for case in 0..24 {
        let hidden_faces = [HiddenFaces::Covered, HiddenFaces::Unreachable, HiddenFaces::Keep][case % 3];
        let level = Level::hiding(&maze(&mut rng), hidden_faces);
        let (rooms, mesh) = (rooms_of(&level), Mesh::new(&level));
        let contents = Contents::new(&level.models[0].drawing, &rooms);
        for _ in 0..12 {
            let eye = rng.vector() * 420.0;
            check_view(&level, &rooms, &contents, &mesh, eye, &mut rng);
            hidden_pairs += usize::from(!rooms.is_potentially_visible(eye, rng.vector() * 380.0, 32.0, |_| true));
        }
    }
    assert!(hidden_pairs > 60, "{hidden_pairs}");
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn nothing_that_a_ray_meets_in_a_real_map_is_culled() {
    let (mut rng, mut culled) = (SeededRng(1), Vec::new());
    let is_chosen = |path: &String| ["e1m1", "dm4", "plat23", ".vmf"].iter().any(|name| path.contains(name));
    for path in corpus::maps().into_iter().map(|(path, _)| path).filter(is_chosen) {
        let level = Level::load(&path).unwrap();
        let (rooms, mesh) = (rooms_of(&level), Mesh::new(&level));
        let contents = Contents::new(&level.models[0].drawing, &rooms);
        let origins: Vec<DVec3> = level.points.iter().filter_map(|entity| entity.origin()).collect();
        for _ in 0..origins.len().min(16) {
            let eye = origins[rng.below(origins.len())] + rng.vector() * 4.0;
            culled.push(check_view(&level, &rooms, &contents, &mesh, eye, &mut rng));
        }
    }
    assert!(culled.iter().sum::<f64>() > culled.len() as f64 / 2.0, "{culled:?}");
}

#[test]
fn a_point_has_a_room_unless_it_is_in_a_wall_or_outside() {
    let rooms = rooms_of(&Level::of(two_halls(None)));
    let [left, right, on_floor, in_wall, outside, far, no_number] =
        [[-100.0, 0.0, 0.0], [100.0, 0.0, 0.0], [-100.0, 0.0, -256.0], [0.0; 3], [300.0; 3], [1e9; 3], [f64::NAN; 3]]
            .map(|point| rooms.room_at(point.into()));
    assert!(left.is_some() && right.is_some() && on_floor.is_some() && left != right);
    assert_eq!([in_wall, outside, far, no_number], [None; 4]);
}

#[test]
fn an_open_field_has_rooms_if_an_entity_stands_on_it() {
    let rooms = rooms_of(&Level::of(lit([cuboid([-512, -512, -16], [512, 512, 0], "wall")], &["0 0 64"])));
    assert!(rooms.room_at(dvec3(100.0, 0.0, 32.0)).is_some());
}

#[test]
fn only_a_shut_opaque_door_hides_the_next_hall() {
    let (from, to) = (dvec3(-100.0, 160.0, 0.0), dvec3(100.0, 160.0, 0.0));
    for (filling, is_shut, is_seen) in [(None, true, true), (Some("door"), false, true), (Some("door"), true, false)]
        .into_iter()
        .chain(["glass", "{fence"].map(|texture| (Some(texture), true, true)))
    {
        let rooms = rooms_of(&Level::of(two_halls(filling)));
        assert_eq!(rooms.is_potentially_visible(from, to, 32.0, |_| is_shut), is_seen, "{filling:?} {is_shut}");
        assert!(!rooms.is_potentially_visible(from.with_y(-100.0), to.with_y(-100.0), 32.0, |_| is_shut));
    }
}

#[test]
fn a_hint_or_an_areaportal_divides_a_room() {
    let slab = |texture| cuboid([20, -64, -64], [24, 64, 64], texture);
    let is_divided = |map: Document| {
        let rooms = rooms_of(&Level::of(map));
        rooms.room_at(DVec3::X * 10.0) != rooms.room_at(DVec3::X * 30.0)
    };
    for (texture, divides) in
        [("hint", true), ("tools/toolshint", true), ("common/areaportal", true), ("hintskip", false)]
    {
        assert_eq!(is_divided(lit([room(64), vec![slab(texture)]].concat(), &["0 0 0"])), divides, "{texture}");
    }
    let mut map = lit(room(64), &["0 0 0"]);
    map.entities.push(Arc::new(entity("func_areaportal", &[], [slab("trigger")])));
    assert!(is_divided(map));
}

#[test]
fn stored_rooms_are_used_only_for_the_same_faces() {
    let (level, other) = (Level::of(two_halls(Some("door"))), Level::of(two_halls(None)));
    let rooms = rooms_of(&level);
    let read = Arc::new(Rooms::from_bytes(&rooms.to_bytes()).unwrap());
    assert_eq!(read, rooms);
    assert!(Arc::ptr_eq(&Rooms::find(&source(&level), [read.clone()], &level.context), &read));
    assert_eq!(Rooms::find(&source(&other), [read], &other.context), rooms_of(&other));
}

#[test]
fn damaged_rooms_are_refused_or_harmless() {
    let (level, mut rng, mut refused) = (Level::of(two_halls(Some("door"))), SeededRng(1), 0);
    let whole = rooms_of(&level).to_bytes();
    for _ in 0..2000 {
        let mut bytes = whole.clone();
        bytes[rng.below(whole.len())] = rng.below(256) as u8;
        let Some(rooms) = Rooms::from_bytes(&bytes) else {
            refused += 1;
            continue;
        };
        let (from, to) = (rng.vector() * 250.0, rng.vector() * 250.0);
        rooms.is_potentially_visible(from, to, 32.0, |_| false);
        rooms.sound_path(from, to, f64::INFINITY, |_| true);
    }
    assert!(refused > 100, "{refused}");
}
