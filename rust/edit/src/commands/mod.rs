//! The editor's commands. Each is a function that edits a [`Command`], and [`run`] makes one change set of it.

pub mod brushes;
pub mod clipboard;
pub mod entities;
pub mod groups;
pub mod linked;
pub mod patches;
pub mod renaming;
pub mod repeat;
pub mod selecting;
pub mod terrain;
pub mod textures;
pub mod transforms;
pub mod vertices;
pub mod visibility;

use std::sync::Arc;

use hammerite_map::{Brush, Entity, Face, GroupId, GroupStates};
use hammerite_world::{Polygon, Solid};

use self::repeat::Repeatable;
use crate::selection::{self, Members};
use crate::{ChangeSet, Draft, EntityId, LiveDocument, Object, Part, PartId, Refusal};

/// What the commands need to know of the game's entity types.
pub trait EntityTypes {
    /// Whether entities of the class are made of brushes. `None` if nothing defines the class.
    fn is_brush_class(&self, classname: &str) -> Option<bool>;

    /// Whether the brushes of the class are a trigger's volume, and are never drawn.
    fn is_trigger(&self, classname: &str) -> bool;

    /// Whether turning an entity of the class gives it a key for its facing.
    fn turns(&self, classname: &str) -> bool;

    /// `None` if the class does not declare the key.
    fn key_kind(&self, classname: &str, key: &str) -> Option<KeyKind>;

    /// The entity with its class's default facing, if it has no key for that.
    fn with_default_facing(&self, entity: &Arc<Entity>) -> Arc<Entity>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyKind {
    Plain,
    /// A vector that turns and scales with its entity, such as a door's travel.
    Offset,
    /// A vector that turns with its entity, and keeps its length.
    Direction,
    /// The name of other entities.
    Target,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether textures go with a brush that is moved, turned, scaled or flipped.
    pub texture_lock: bool,
    /// The group that new objects go to.
    pub layer: Option<GroupId>,
}

/// A command under way: copies of the document and of the selection, and what else it may read.
pub struct Command<'a> {
    pub draft: Draft<'a>,
    pub selection: Vec<Object>,
    pub options: Options,
    pub types: &'a dyn EntityTypes,
    /// What [`repeat::again`] would have to do, to do the same to another selection.
    repeatable: Vec<Repeatable>,
}

/// The outcome of a command that was not refused.
pub struct Done<T> {
    pub value: T,
    pub changes: ChangeSet,
    pub selection: Vec<Object>,
    /// Empty for a command that cannot be repeated.
    pub repeatable: Vec<Repeatable>,
}

/// Runs `work` on copies. Nothing changes until the caller applies the change set.
pub fn run<T>(
    document: &LiveDocument,
    selection: &[Object],
    options: Options,
    types: &dyn EntityTypes,
    work: impl FnOnce(&mut Command) -> Result<T, Refusal>,
) -> Result<Done<T>, Refusal> {
    let (draft, selection) = (Draft::new(document), selection.to_vec());
    let mut command = Command { draft, selection, options, types, repeatable: Vec::new() };
    let value = work(&mut command)?;
    linked::update_copies(&mut command, None)?;
    let Command { draft, mut selection, repeatable, .. } = command;
    selection.retain(|&object| selection::exists(&draft, object));
    Ok(Done { value, changes: draft.finish(), selection, repeatable })
}

impl Command<'_> {
    pub fn select(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.selection = objects.into_iter().collect();
    }

    pub fn world(&self) -> Result<EntityId, Refusal> {
        self.draft.world().ok_or_else(|| "The map has no worldspawn".into())
    }

    pub fn selected(&self) -> Result<Members, Refusal> {
        let members = Members::of(&self.draft, &self.selection);
        if members.has_objects() { Ok(members) } else { Err("No object is selected".into()) }
    }

    pub fn selected_brushes(&self) -> Result<Vec<(PartId, Arc<Brush>)>, Refusal> {
        let brushes = Members::of(&self.draft, &self.selection).geometry_of_kind(&self.draft);
        if brushes.is_empty() { Err("No brush is selected".into()) } else { Ok(brushes) }
    }

    /// The group that new objects go to. It is refused if they could not be seen or picked there.
    pub fn layer(&self) -> Result<Option<GroupId>, Refusal> {
        let layer = self.options.layer.filter(|&id| self.draft.group(id).is_some());
        let world = self.draft.base().entities().next().map(|(_, world)| world).filter(|_| layer.is_none());
        let is_default_closed = world.is_some_and(|world| {
            GroupStates::default_layer(world).hidden || GroupStates::is_default_layer_locked(&world.properties)
        });
        if is_default_closed
            || crate::groups::ancestry(&self.draft, layer).any(|group| group.state.hidden || group.is_locked())
        {
            return Err("The layer for new objects is hidden or locked".into());
        }
        Ok(layer)
    }

    /// The faces among `objects` that bound their brushes, each with its brush's id. It is refused if there are none.
    fn faces(&self, objects: &[Object]) -> Result<Vec<(PartId, Face, Polygon)>, Refusal> {
        let face = |(id, index): (PartId, usize)| {
            let brush = self.draft.part_data::<Arc<Brush>>(id)?;
            let polygon = Solid::new(&brush).ok()?.polygons.into_iter().find(|polygon| polygon.face == index)?;
            Some((id, brush.faces[index].clone(), polygon))
        };
        let faces: Vec<_> = Members::of(&self.draft, objects).faces.into_iter().filter_map(face).collect();
        if faces.is_empty() { Err("No face is given".into()) } else { Ok(faces) }
    }

    fn edit_face(&mut self, id: PartId, index: usize, edit: impl FnOnce(&mut Face)) {
        if let Some(mut brush) = self.draft.part_data::<Arc<Brush>>(id) {
            if let Some(face) = Arc::make_mut(&mut brush).faces.get_mut(index) {
                edit(face);
            }
            self.draft.set_part(id, Part::Brush(brush));
        }
    }

    /// Removes those of the brush entities that have lost their last brush or patch.
    fn remove_if_empty(&mut self, entities: impl IntoIterator<Item = EntityId>) {
        for entity in entities.into_iter().collect::<indexmap::IndexSet<_>>() {
            if Some(entity) != self.draft.world() && !self.draft.has_geometry(entity) {
                self.draft.remove_entity(entity);
            }
        }
    }
}
