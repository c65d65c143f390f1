use std::sync::Arc;

use glam::{DVec3, dvec3};
use hammerite_edit::{Filter, LiveDocument, Object, PartKind, Scene};
use hammerite_map::{Document, Entity, Group, Patch, PatchPoint, Plane, State};
use hammerite_world::Bounds;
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

struct View {
    document: LiveDocument,
    scene: Scene,
}

impl View {
    fn new(document: Document) -> Self {
        let (document, lamp) =
            (LiveDocument::new(document), Bounds { min: DVec3::splat(32.0), max: DVec3::splat(48.0) });
        Self { scene: Scene::new(&document, &Rules::standard(), |_| lamp), document }
    }

    fn part(&self, kind: PartKind, index: usize) -> Object {
        Object::Part(self.document.part_id_at(self.document.world().unwrap(), kind, index).unwrap())
    }

    fn brush(&self, index: usize) -> Object {
        self.part(PartKind::Brush, index)
    }

    fn lamp(&self) -> Object {
        Object::Entity(self.document.entities().nth(1).unwrap().0)
    }

    /// What a ray straight down meets, and at which height.
    fn under(&self, from: [f64; 3], filter: Filter, prefers_small: bool) -> Option<(Object, f64)> {
        self.scene.pick(from.into(), DVec3::NEG_Z, filter, prefers_small).map(|hit| (hit.object, hit.point.z.round()))
    }
}

#[test]
fn a_ray_meets_the_nearest_thing_or_in_a_flat_view_the_smallest() {
    let view = View::new(document());
    assert_eq!(view.under([8.0, 8.0, 200.0], ALL, false), Some((view.brush(0), 160.0)));
    assert_eq!(view.under([8.0, 8.0, 200.0], Filter::default(), false), Some((view.brush(1), 110.0)));
    assert_eq!(view.under([8.0, 8.0, 155.0], ALL, false), Some((view.brush(1), 110.0)));
    assert_eq!(view.under([8.0, 8.0, 200.0], ALL, true), Some((view.brush(2), 20.0)));
    assert_eq!(view.under([40.0, 40.0, 90.0], ALL, false), Some((view.lamp(), 48.0)));
    assert_eq!(view.under([1032.0, 32.0, 90.0], ALL, false), Some((view.part(PartKind::Patch, 0), 16.0)));
    assert_eq!(view.under([500.0, 0.0, 90.0], ALL, false), None);
    assert!(view.scene.pick(DVec3::ZERO, DVec3::NAN, ALL, false).is_none());
}

#[test]
fn what_a_hidden_or_locked_group_holds_is_ignored() {
    for change in [|group: &mut Group| group.set_locked(true), |group: &mut Group| group.state.hidden = true] {
        let mut document = document();
        change(&mut document.groups[1]);
        let view = View::new(document);
        assert_eq!(view.under([8.0, 8.0, 90.0], ALL, false), Some((view.brush(3), 10.0)));
    }
}

#[test]
fn a_box_takes_only_what_is_wholly_inside() {
    let view = View::new(document());
    let planes = [Plane { normal: DVec3::X, distance: 50.0 }, Plane { normal: DVec3::Z, distance: 55.0 }];
    assert_eq!(view.scene.within(&planes, ALL), [view.brush(2), view.lamp()]);
    assert_eq!(view.scene.get(view.brush(0)).unwrap().shape.edges(None).len(), 12);
}
