//! A document with a selection and a history, as the in-game editor has them.

use std::sync::Arc;

use glam::DVec3;
use hammerite_edit::commands::repeat::Repeats;
use hammerite_edit::commands::{self, Command, EntityTypes, KeyKind, Options};
use hammerite_edit::selection::Members;
use hammerite_edit::{
    ChangeSet, Draft, EntityId, Filter, History, LiveDocument, Object, PartId, PartKind, Refusal, Scene, Step,
};
use hammerite_map::{Connection, Document, Entity, Group, State};
use hammerite_world::Bounds;
use hammerite_world::rules::Rules;

use crate::cuboid;

pub struct Types;

impl EntityTypes for Types {
    fn is_brush_class(&self, classname: &str) -> Option<bool> {
        Some(classname.starts_with("func_") || self.is_trigger(classname))
    }

    fn is_trigger(&self, classname: &str) -> bool {
        classname.starts_with("trigger_")
    }

    fn turns(&self, _: &str) -> bool {
        true
    }

    fn key_kind(&self, _: &str, key: &str) -> Option<KeyKind> {
        match key {
            "target" => Some(KeyKind::Target),
            "travel" => Some(KeyKind::Offset),
            _ => None,
        }
    }

    fn with_default_facing(&self, entity: &Arc<Entity>) -> Arc<Entity> {
        entity.clone()
    }
}

/// A floor with three crates on it, a door that is wired to a lamp, and some detail. A crate and the lamp are grouped.
pub fn small_map() -> Document {
    let grouped = State { group: Some(1), ..State::default() };
    let entity = |classname: &str, boxes: &[([i32; 3], [i32; 3])]| Entity {
        brushes: boxes.iter().map(|&(min, max)| cuboid(min, max).into()).collect(),
        ..Entity::new(classname)
    };
    let boxes = [
        ([-256, -256, -16], [256, 256, 0]),
        ([0, 0, 0], [64, 64, 64]),
        ([32, 32, 0], [128, 96, 32]),
        ([-96, 0, 0], [-32, 64, 64]),
    ];
    let mut world = entity("worldspawn", &boxes);
    Arc::make_mut(&mut world.brushes[3]).state = grouped;
    let mut door = entity("func_door", &[([0, 128, 0], [64, 136, 96]), ([64, 128, 0], [128, 136, 96])]);
    door.connections.push(Connection { output: "opened".into(), target: "lamp".into(), ..Connection::default() });
    let mut lamp = Entity { state: grouped, ..Entity::new("light") };
    lamp.properties.set("targetname", "lamp");
    lamp.properties.set("origin", "0 0 128");
    let entities = [world, door, lamp, entity("func_detail", &[([0, -64, 0], [32, -32, 32])])].map(Arc::new).into();
    let (groups, detected_rules) =
        (vec![Group { id: 1, ..Group::default() }], Some(hammerite_map::GameRules::Hammerite));
    Document { entities, groups, detected_rules, ..Document::default() }
}

pub struct Editor {
    pub document: LiveDocument,
    pub selection: Vec<Object>,
    pub history: History<()>,
    pub repeats: Repeats,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        let (selection, history, repeats) = Default::default();
        Self { document: LiveDocument::new(document), selection, history, repeats }
    }

    /// A map that has only these boxes.
    pub fn of_boxes(boxes: &[([i32; 3], [i32; 3])]) -> Self {
        let brushes = boxes.iter().map(|&(min, max)| cuboid(min, max).into()).collect();
        let world = Entity { brushes, ..Entity::new("worldspawn") };
        Self::new(Document { entities: vec![world.into()], ..Document::default() })
    }

    pub fn entity(&self, index: usize) -> EntityId {
        self.document.entities().nth(index).unwrap().0
    }

    pub fn world_brush(&self, index: usize) -> PartId {
        self.document.part_id_at(self.entity(0), PartKind::Brush, index).unwrap()
    }

    /// Runs a command as one step, and returns what it has changed.
    pub fn run<T>(&mut self, work: impl FnOnce(&mut Command) -> Result<T, Refusal>) -> Result<ChangeSet, Refusal> {
        let options = Options { texture_lock: true, layer: None };
        let done = commands::run(&self.document, &self.selection, options, &Types, work)?;
        self.document.apply(&done.changes).unwrap();
        self.repeats.follow(&done.repeatable);
        let selection_before = std::mem::replace(&mut self.selection, done.selection);
        let (changes, selection_after) = (done.changes.clone(), self.selection.clone());
        self.history.push(Step { title: String::new(), changes, selection_before, selection_after, extra: () });
        Ok(done.changes)
    }

    pub fn scene(&self) -> Scene {
        let box_of = |id| Bounds::point(self.document.entity(id).unwrap().origin().unwrap_or_default()).grown(8.0);
        Scene::new(&self.document, &Rules::standard(), box_of)
    }

    pub fn run_in_scene<T>(
        &mut self,
        work: impl FnOnce(&mut Command, &Scene, Filter) -> Result<T, Refusal>,
    ) -> Result<ChangeSet, Refusal> {
        let scene = self.scene();
        self.run(|command| work(command, &scene, Filter { tools: true, points: true, locked: false }))
    }

    /// The face of a brush of the world that looks along `normal`.
    pub fn face(&self, brush: usize, normal: DVec3) -> Object {
        let id = self.world_brush(brush);
        let polygons = self.scene().get(Object::Part(id)).unwrap().shape.polygons().to_vec();
        Object::Face(id, polygons.iter().find(|it| it.plane.normal.dot(normal) > 0.99).unwrap().face)
    }

    pub fn world(&self) -> Arc<Entity> {
        self.document.entity(self.entity(0)).unwrap().clone()
    }

    pub fn selected_bounds(&self) -> Bounds {
        self.scene().bounds_of(&self.document, &Members::of(&Draft::new(&self.document), &self.selection))
    }

    /// An edit that the game makes, which is no step of undo.
    pub fn edit_outside(&mut self, edit: impl FnOnce(&mut Draft)) -> ChangeSet {
        let mut draft = Draft::new(&self.document);
        edit(&mut draft);
        let changes = draft.finish();
        self.document.apply(&changes).unwrap();
        changes
    }

    pub fn undo(&mut self) -> Option<ChangeSet> {
        let (changes, step) = self.history.undo(&self.document)?;
        self.selection.clone_from(&step.selection_before);
        self.document.apply(&changes).unwrap();
        Some(changes)
    }

    pub fn redo(&mut self) -> Option<ChangeSet> {
        let (changes, step) = self.history.redo(&self.document)?;
        self.selection.clone_from(&step.selection_after);
        self.document.apply(&changes).unwrap();
        Some(changes)
    }
}
