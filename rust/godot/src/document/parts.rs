//! What the handles of brushes, patches and connections have in common.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use godot::prelude::*;
use hammerite_edit::{Object, Part, PartData, PartId};
use hammerite_map::State;

use super::commit::edit_object;
use super::handles::{self, Handle, Link};
use super::{HammeriteEntity, HammeriteGroup, Store, detached, group, transfer};
use crate::engine::convert;

pub type PartLink = Link<PartId>;

pub trait PartHandle: Handle<Id = PartId> {
    type Data: PartData + Default;

    fn data(&self) -> Self::Data {
        data(self.link())
    }

    /// Nothing but the handle itself may be bound, as scripts hear of the edit.
    fn edit(&self, change: impl FnOnce(&mut Self::Data)) {
        edit(self.link(), change);
    }

    /// The part without its group, which only its own map has.
    fn loose_part(&self) -> Part {
        self.data().into_part().without_group()
    }
}

pub(super) fn data<T: PartData + Default>(link: &PartLink) -> T {
    let (store, id) = link.target();
    store.part(id).and_then(|record| T::from_part(record.part)).unwrap_or_default()
}

pub(super) fn edit<T: PartData>(link: &PartLink, change: impl FnOnce(&mut T)) {
    let (store, id) = link.target();
    edit_object(&store, Object::Part(id), |draft| {
        if let Some(mut data) = draft.part_data(id) {
            change(&mut data);
            draft.set_part(id, data.into_part());
        }
    });
}

/// A handle to a new part of `store` that no entity holds.
pub fn new_loose<H: PartHandle>(store: &Arc<Store>, part: Part) -> Gd<H> {
    handles::of_link(detached::add_part(store, part))
}

/// A copy that no entity holds, with the same scale and trust.
pub fn loose_copy<H: PartHandle>(handle: &Gd<H>) -> Gd<H> {
    let (store, part) = (handle.bind().link().store(), handle.bind().loose_part());
    new_loose(&store.empty_copy(), part)
}

/// The entity that holds the part.
pub(super) fn owner(store: &Arc<Store>, id: PartId) -> Option<Gd<HammeriteEntity>> {
    let entity = store.find(|document| document.owner(id)).filter(|&entity| entity != detached::NO_ENTITY)?;
    Some(handles::get(store, entity))
}

/// A script's position in map units. 0.1 m is not quite that as an `f32`, and a map should not show the difference.
pub(super) fn rounded_position(store: &Store, position: Vector3) -> DVec3 {
    store.space().map_position(convert::vec3(position)).map(|units| (units * 1e4).round() / 1e4)
}

pub(super) fn translate<H: PartHandle>(handle: &H, offset: Vector3) {
    if !offset.is_finite() {
        return godot_error!("Hammerite: a {} cannot be moved by {offset}", H::class_id());
    }
    let (store, id) = handle.link().target();
    let translation = DAffine3::from_translation(rounded_position(&store, offset));
    let moved = handle.data().into_part().transformed(&translation);
    edit_object(&store, Object::Part(id), |draft| draft.set_part(id, moved));
}

pub(super) fn edit_state(link: &PartLink, change: impl FnOnce(&mut State)) {
    let (store, id) = link.target();
    edit_object(&store, Object::Part(id), |draft| draft.edit_part_state(id, change));
}

pub(super) fn set_group(link: &Arc<PartLink>, group: Option<Gd<HammeriteGroup>>) {
    // A part that is in no map goes to the group's, so that it can be put in the group before it is added.
    if let Some(store) = group.as_ref().and_then(group::store_if_in_map) {
        let (own_store, id) = link.target();
        match owner(&own_store, id) {
            Some(entity) => transfer::move_entity_if_detached(&entity, &store),
            None => transfer::move_part(link, &store),
        }
    }
    if let Ok(id) = group::checked_id(group.as_ref(), &link.store()) {
        edit_state(link, |state| state.group = id);
    }
}

/// The accessors of `visible`, `omit` and `group`, and `get_entity`, for brushes and patches.
macro_rules! state_accessors {
    ($class:ident) => {
        #[godot_api(secondary)]
        impl $class {
            /// See `visible`.
            #[func]
            fn is_visible(&self) -> bool {
                !self.data().state.hidden
            }

            /// See `visible`.
            #[func]
            fn set_visible(&self, visible: bool) {
                parts::edit_state(&self.link, |state| state.hidden = !visible);
            }

            /// See `omit`.
            #[func]
            fn get_omit(&self) -> bool {
                self.data().state.omit
            }

            /// See `omit`.
            #[func]
            fn set_omit(&self, omit: bool) {
                parts::edit_state(&self.link, |state| state.omit = omit);
            }

            /// See `group`.
            #[func]
            fn get_group(&self) -> Option<Gd<HammeriteGroup>> {
                super::group::in_map(&self.link.store(), self.data().state.group)
            }

            /// See `group`.
            #[func]
            fn set_group(&self, group: Option<Gd<HammeriteGroup>>) {
                parts::set_group(&self.link, group);
            }

            /// Returns the entity that this object belongs to, or null.
            #[func]
            fn get_entity(&self) -> Option<Gd<super::HammeriteEntity>> {
                let (store, id) = self.link.target();
                parts::owner(&store, id)
            }
        }
    };
}
pub(super) use state_accessors;
