//! The editing of one map: its selection and its history.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::commands::repeat::Repeats;
use hammerite_edit::commands::{self, Command, Done, Options};
use hammerite_edit::selection::{self, Members};
use hammerite_edit::{
    Change, ChangeSet, Changes, Draft, EntityId, Filter, History, Object, Refusal, Scene, Step, replay,
};
use indexmap::IndexSet;

use super::api::HammeriteEditor;
use super::entity_types::GameTypes;
use super::gizmos::Gizmos;
use super::links::Links;
use super::units::Units;
use super::view::View;
use crate::document::handles::{self, Handle};
use crate::document::{Area, Edit, GivenValue, HammeriteEntity, Store, Subscription, commit};
use crate::engine::convert::alive;
use crate::entity::Host;
use crate::level::Level;
use crate::map_3d::HammeriteMap3D;

pub struct Session {
    editor: Gd<HammeriteEditor>,
    map_3d: Gd<HammeriteMap3D>,
    pub store: Arc<Store>,
    selection: RefCell<Vec<Object>>,
    pub repeats: RefCell<Repeats>,
    history: RefCell<History<Rc<StepExtras>>>,
    open_step: RefCell<Option<OpenStep>>,
    /// Set during a command, when scripts may hear of its edit and must not start another.
    is_busy: Cell<bool>,
    is_edited: Subscription<bool>,
    pub view: View,
    pub gizmos: Gizmos,
    pub links: Links,
}

/// The step that is being gathered.
struct OpenStep {
    title: String,
    selection: Vec<Object>,
    repeats: Repeats,
    /// How many times it has been begun and not yet ended.
    depth: u32,
    /// Every edit of the map since it began, whether by a command or by a script.
    edit: Subscription<Edit>,
    runtime: Vec<RuntimeChange>,
}

/// What a step has changed that is not in the document.
struct StepExtras {
    values: Changes<(EntityId, String), Variant>,
    runtime: Vec<RuntimeChange>,
    repeats_before: Repeats,
    repeats_after: Repeats,
    /// These keep the scripts and metadata of the entities that the step adds or removes.
    _entities: Vec<Gd<HammeriteEntity>>,
}

/// A change to a runtime property of an entity's node.
struct RuntimeChange {
    entity: EntityId,
    key: StringName,
    before: Variant,
    after: Variant,
}

impl Session {
    pub fn new(editor: Gd<HammeriteEditor>, map_3d: Gd<HammeriteMap3D>, store: Arc<Store>) -> Self {
        Self {
            editor,
            map_3d,
            selection: RefCell::default(),
            repeats: RefCell::default(),
            history: RefCell::default(),
            open_step: RefCell::default(),
            is_busy: Cell::default(),
            is_edited: store.subscribe(|is_edited, _, _| *is_edited = true),
            view: View::new(&store),
            gizmos: Gizmos::new(&store),
            links: Links::new(&store),
            store,
        }
    }

    /// A map that is read again gets a new store, of which this history knows nothing.
    pub fn is_of(&self, map_3d: &Gd<HammeriteMap3D>, store: &Arc<Store>) -> bool {
        self.map_3d().as_ref() == Some(map_3d) && Arc::ptr_eq(&self.store, store)
    }

    pub fn map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
        alive(&self.map_3d)
    }

    /// The level, once it has caught up with every edit so far.
    pub fn level(&self) -> Option<Rc<Level>> {
        HammeriteMap3D::updated_level(&self.map_3d()?).filter(|level| Arc::ptr_eq(&level.context.store, &self.store))
    }

    /// The level as it was last brought up to date.
    pub fn level_as_built(&self) -> Option<Rc<Level>> {
        HammeriteMap3D::level(&self.map_3d()?).filter(|level| Arc::ptr_eq(&level.context.store, &self.store))
    }

    pub fn units(&self) -> Units {
        Units(self.store.space())
    }

    /// What the author can pick.
    pub fn filter(&self) -> Filter {
        let tools = alive(&self.editor).is_some_and(|editor| editor.bind().shows_tool_brushes);
        Filter { tools, points: true, locked: false }
    }

    /// Whether the map has been edited since this was last called.
    pub fn take_is_edited(&self) -> bool {
        self.is_edited.take()
    }

    /// The id of a script's handle, if that is of this map's store. Its object may have been removed from the map.
    pub fn id_of<H: Handle>(&self, handle: Option<Gd<H>>) -> Option<H::Id> {
        handles::id_in(&self.store, &handle?)
    }

    /// Those of a script's `values` that are objects of this map, each once.
    pub fn objects(&self, values: &AnyArray) -> Vec<Object> {
        let objects = values.iter_shared().filter_map(|value| handles::from_variant(&self.store, &value));
        objects.collect::<IndexSet<_>>().into_iter().collect()
    }

    pub fn to_array(&self, objects: impl IntoIterator<Item = Object>) -> VarArray {
        objects.into_iter().map(|object| handles::to_variant(&self.store, object)).collect()
    }

    /// Reads the document. `read` must not edit it.
    pub fn read<T>(&self, read: impl FnOnce(&Draft) -> T) -> T {
        read(&Draft::new(&self.store.document()))
    }

    pub fn members(&self, objects: &[Object]) -> Members {
        self.read(|draft| Members::of(draft, objects))
    }

    /// The node of one of the map's entities, with that entity's id.
    pub fn host(&self, entity: Option<Gd<HammeriteEntity>>) -> Result<(EntityId, Rc<Host>), Refusal> {
        let id = self.id_of(entity).filter(|&id| self.store.is_in_map(Object::Entity(id)));
        let id = id.ok_or("The entity is not in the map")?;
        let host = self.level().and_then(|level| level.nodes.host(id)).filter(|host| host.active_node().is_some());
        Ok((id, host.ok_or("The entity has no node")?))
    }

    // The selection

    /// It may hold objects that the game has removed from the map since the last command.
    pub fn selection(&self) -> Vec<Object> {
        self.selection.borrow().clone()
    }

    /// Returns whether that has changed it.
    pub fn select(&self, objects: Vec<Object>) -> bool {
        self.selection.replace(objects) != *self.selection.borrow()
    }

    /// Drops what has left the map. Returns whether there was any such object.
    pub fn prune_selection(&self) -> bool {
        let mut kept = self.selection();
        self.read(|draft| kept.retain(|&object| selection::exists(draft, object)));
        self.select(kept)
    }

    // Commands

    /// Runs `work`, unless a script is calling from within another command.
    pub fn exclusively<T>(&self, work: impl FnOnce(&Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        if self.is_busy.replace(true) {
            return Err("Another edit is under way".into());
        }
        let outcome = work(self);
        self.prune_selection();
        self.is_busy.set(false);
        outcome
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy.get()
    }

    /// Runs a command on copies of the document and the selection. Nothing changes until [`Self::commit`].
    pub fn draft<T>(&self, work: impl FnOnce(&mut Command) -> Result<T, Refusal>) -> Result<Done<T>, Refusal> {
        let editor = alive(&self.editor).map(|editor| (editor.bind().texture_lock, editor.bind().layer.clone()));
        let (texture_lock, layer) = editor.unwrap_or_default();
        let options = Options { texture_lock, layer: self.id_of(layer) };
        commands::run(&self.store.document(), &self.selection(), options, &GameTypes::default(), work)
    }

    pub fn commit<T>(&self, done: Done<T>, given: Vec<GivenValue>) -> T {
        let has_other_selection = self.select(done.selection);
        if has_other_selection || !done.changes.is_empty() {
            self.repeats.borrow_mut().follow(&done.repeatable);
        }
        commit(&self.store, Area::Map, done.changes, given);
        done.value
    }

    pub fn run<T>(&self, work: impl FnOnce(&mut Command) -> Result<T, Refusal>) -> Result<T, Refusal> {
        Ok(self.commit(self.draft(work)?, Vec::new()))
    }

    /// Runs a command that needs to know what the author sees and can pick.
    pub fn run_in_scene<T>(
        &self,
        work: impl FnOnce(&mut Command, &Scene, Filter) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let done = self.view.read(self, |scene| self.draft(|command| work(command, scene, self.filter())))?;
        Ok(self.commit(done, Vec::new()))
    }

    /// A step must be open.
    pub fn set_runtime_property(
        &self,
        entity: Option<Gd<HammeriteEntity>>,
        key: StringName,
        after: Variant,
    ) -> Result<(), Refusal> {
        let (entity, host) = self.host(entity)?;
        let before = host.get_runtime_properties().get(&key).ok_or("The entity has no such runtime property")?;
        host.set_runtime_property(&key, after.clone());
        if let Some(step) = &mut *self.open_step.borrow_mut() {
            step.runtime.push(RuntimeChange { entity, key, before, after });
        }
        Ok(())
    }

    // Steps

    pub fn has_open_step(&self) -> bool {
        self.open_step.borrow().is_some()
    }

    pub fn begin_step(&self, title: &str) {
        let new = || OpenStep {
            title: title.to_owned(),
            selection: self.selection(),
            repeats: self.repeats.borrow().clone(),
            depth: 0,
            edit: self.store.subscribe(|step: &mut Edit, edit, _| step.append(edit)),
            runtime: Vec::new(),
        };
        self.open_step.borrow_mut().get_or_insert_with(new).depth += 1;
    }

    /// A step that has changed nothing is dropped.
    pub fn end_step(&self) {
        let is_outermost = |step: &mut OpenStep| {
            step.depth -= 1;
            step.depth == 0
        };
        let ended = self.open_step.borrow_mut().take_if(is_outermost);
        let Some(OpenStep { title, selection, repeats, edit, runtime, .. }) = ended else { return };
        let edit = edit.take();
        if edit.is_empty() && runtime.is_empty() {
            return;
        }
        let extra = Rc::new(self.extras(edit.values, edit.entities, runtime, repeats));
        let (changes, selection_after) = (edit.changes, self.selection());
        // Forgetting a step can free an entity, whose script may ask the editor something.
        let mut history = self.history.take();
        history.push(Step { title, changes, selection_before: selection, selection_after, extra });
        self.history.replace(history);
    }

    fn extras(
        &self,
        values: Changes<(EntityId, String), Variant>,
        entities: Vec<Gd<HammeriteEntity>>,
        runtime: Vec<RuntimeChange>,
        repeats_before: Repeats,
    ) -> StepExtras {
        StepExtras {
            values,
            runtime,
            repeats_before,
            repeats_after: self.repeats.borrow().clone(),
            _entities: entities,
        }
    }

    /// Takes back what the open step has done so far, and leaves it open.
    pub fn rewind_step(&self) -> Result<(), Refusal> {
        let taken = |step: &mut OpenStep| {
            (step.edit.clone(), std::mem::take(&mut step.runtime), step.selection.clone(), step.repeats.clone())
        };
        let (gathered, runtime, selection, repeats) =
            self.open_step.borrow_mut().as_mut().map(taken).ok_or("No step has been begun")?;
        let edit = gathered.take();
        let ((), changes) = self.store.draft(Area::Map, |draft| replay(draft, &edit.changes.inverted()));
        self.take_back(changes, &self.extras(edit.values, edit.entities, runtime, repeats), selection);
        gathered.take();
        Ok(())
    }

    pub fn undo(&self) -> Result<(), Refusal> {
        self.check_no_step_is_open()?;
        let (changes, extras, selection) = {
            let mut history = self.history.borrow_mut();
            let (changes, step) = history.undo(&self.store.document()).ok_or("There is nothing to undo")?;
            (changes, step.extra.clone(), step.selection_before.clone())
        };
        self.take_back(changes, &extras, selection);
        Ok(())
    }

    pub fn redo(&self) -> Result<(), Refusal> {
        self.check_no_step_is_open()?;
        let (changes, extras, selection) = {
            let mut history = self.history.borrow_mut();
            let (changes, step) = history.redo(&self.store.document()).ok_or("There is nothing to redo")?;
            (changes, step.extra.clone(), step.selection_after.clone())
        };
        self.select(selection);
        self.repeats.replace(extras.repeats_after.clone());
        commit(&self.store, Area::Map, changes, extras.given_values(|change| &change.after));
        for change in &extras.runtime {
            self.apply_runtime_value(change, &change.after);
        }
        Ok(())
    }

    fn take_back(&self, changes: ChangeSet, extras: &StepExtras, selection: Vec<Object>) {
        self.select(selection);
        self.repeats.replace(extras.repeats_before.clone());
        commit(&self.store, Area::Map, changes, extras.given_values(|change| &change.before));
        for change in extras.runtime.iter().rev() {
            self.apply_runtime_value(change, &change.before);
        }
    }

    fn apply_runtime_value(&self, change: &RuntimeChange, value: &Variant) {
        if let Some(host) = self.level().and_then(|level| level.nodes.host(change.entity)) {
            host.set_runtime_property(&change.key, value.clone());
        }
    }

    pub fn check_no_step_is_open(&self) -> Result<(), Refusal> {
        if self.has_open_step() { Err("Another edit is under way".into()) } else { Ok(()) }
    }

    pub fn undo_title(&self) -> Option<GString> {
        Some(GString::from(&self.history.borrow().next_undo()?.title))
    }

    pub fn redo_title(&self) -> Option<GString> {
        Some(GString::from(&self.history.borrow().next_redo()?.title))
    }
}

impl StepExtras {
    fn given_values(&self, side: impl Fn(&Change<Variant>) -> &Option<Variant>) -> Vec<GivenValue> {
        let given = |((entity, key), change): (&(EntityId, String), _)| GivenValue {
            entity: *entity,
            key: key.clone(),
            value: side(change).clone(),
        };
        self.values.iter().map(given).collect()
    }
}
