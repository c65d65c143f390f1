use std::sync::Arc;

use glam::{DVec3, dvec3};
use hammerite_map::{Document, Entity, Group, Patch, PatchPoint, Plane, State};
use hammerite_world::Bounds;
use hammerite_world::edit::{Filter, Piece, Scene};
use hammerite_world::rules::Rules;

use crate::cuboid;

const ALL: Filter = Filter { tools: true, points: true, locked: false };

/// Downward from z 200: a clip brush, a roof, a crate in group 1, a lamp beside it, a floor, and a patch far off.
fn document() -> Document {
    let mut world = Entity::new("worldspawn");
    let mut brushes = [[0, 64, 150], [-256, 256, 100], [0, 16, 10], [-256, 256, 0]]
        .map(|[from, to, z]| cuboid([from, from, z], [to, to, z + 10]));
    brushes[0].faces.iter_mut().for_each(|face| face.texture = "CLIP".into());
    brushes[2].state.group = Some(1);
    world.brushes = brushes.map(Arc::new).into();
    let point = |at: u8| dvec3(1000.0 + f64::from(at / 3) * 32.0, f64::from(at % 3) * 32.0, f64::from(at == 4) * 64.0);
    let points = (0..9).map(|at| PatchPoint { position: point(at), ..Default::default() }).collect();
    let (texture, state) = ("wall".into(), State::default());
    world.patches.push(Patch { texture, size: [3, 3], points, state, ..Patch::default() }.into());
    let inner = Group { id: 1, state: State { group: Some(2), ..state }, ..Group::default() };
    let groups = vec![inner, Group { id: 2, ..Group::default() }];
    Document { entities: vec![world.into(), Entity::new("light").into()], groups, ..Document::default() }
}

fn follow(scene: &mut Scene, document: &Document) {
    scene.update(document, &Rules::standard(), false, |_| Bounds { min: DVec3::splat(32.0), max: DVec3::splat(48.0) });
}

fn under(scene: &Scene, from: [f64; 3], filter: Filter, is_flat: bool) -> Option<(Piece, f64)> {
    scene.pick(from.into(), DVec3::NEG_Z, filter, is_flat).map(|strike| (strike.piece, strike.point.z.round()))
}

#[test]
fn a_ray_meets_the_nearest_thing_or_in_a_flat_view_the_smallest() {
    let mut scene = Scene::default();
    follow(&mut scene, &document());
    assert_eq!(under(&scene, [8.0, 8.0, 200.0], ALL, false), Some((Piece::Brush(0), 160.0)));
    assert_eq!(under(&scene, [8.0, 8.0, 200.0], Filter::default(), false), Some((Piece::Brush(1), 110.0)));
    assert_eq!(under(&scene, [8.0, 8.0, 155.0], ALL, false), Some((Piece::Brush(1), 110.0)));
    assert_eq!(under(&scene, [8.0, 8.0, 200.0], ALL, true), Some((Piece::Brush(2), 20.0)));
    assert_eq!(under(&scene, [40.0, 40.0, 90.0], ALL, false), Some((Piece::Whole, 48.0)));
    assert_eq!(under(&scene, [1032.0, 32.0, 90.0], ALL, false), Some((Piece::Patch(0), 16.0)));
    assert_eq!(under(&scene, [500.0, 0.0, 90.0], ALL, false), None);
    assert!(scene.pick(DVec3::ZERO, DVec3::NAN, ALL, false).is_none());
}

#[test]
fn what_a_hidden_or_locked_group_holds_is_passed_over() {
    for change in [|group: &mut Group| group.set_locked(true), |group: &mut Group| group.state.hidden = true] {
        let (mut scene, mut document) = (Scene::default(), document());
        change(&mut document.groups[1]);
        follow(&mut scene, &document);
        assert_eq!(under(&scene, [8.0, 8.0, 90.0], ALL, false), Some((Piece::Brush(3), 10.0)));
    }
}

#[test]
fn an_edit_remakes_only_its_own_shapes_and_a_box_takes_only_what_is_wholly_inside() {
    let (mut scene, mut document) = (Scene::default(), document());
    follow(&mut scene, &document);
    let floor = scene.get(0, Piece::Brush(3)).unwrap().serial;
    Arc::make_mut(&mut document.entities[0]).brushes.splice(..2, [cuboid([0, 0, 50], [8, 8, 60]).into()]);
    follow(&mut scene, &document);
    assert_eq!(scene.get(0, Piece::Brush(2)).unwrap().serial, floor);
    let planes = [Plane { normal: DVec3::X, distance: 50.0 }, Plane { normal: DVec3::Z, distance: 55.0 }];
    assert_eq!(scene.within(&planes, ALL), [(0, Piece::Brush(1)), (1, Piece::Whole)]);
    assert_eq!(scene.get(0, Piece::Brush(0)).unwrap().shape.edges(None).len(), 12);
}
