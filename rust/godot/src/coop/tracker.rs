//! Knows what the clients have been told of each entity, and finds what has changed since.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Quat;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_state::identity::Identity;
use hammerite_state::messages::SentPose;
use hammerite_state::{EntityState, LevelState, Place, Pose};
use rustc_hash::FxHashMap;

use crate::engine::convert;
use crate::level::state::{Purpose, Writer, capture};
use crate::level::{BuiltEntity, Level};

/// Asking a script for its state is slow. So an entity that shows no sign of a change is asked only at one poll in so many.
const POLLS_PER_ROUND: u32 = 5;

struct Sent {
    entity: EntityId,
    /// Without its place.
    state: EntityState,
    transform: Transform3D,
    is_moving: bool,
    /// Whether its state had changed at the last poll.
    is_changing: bool,
}

#[derive(Default)]
pub struct Changes {
    pub entities: Vec<EntityState>,
    /// Where the entities that have begun to move were at the last poll.
    pub starts: Vec<SentPose>,
    pub moves: Vec<SentPose>,
    pub stops: Vec<SentPose>,
}

pub struct Tracker {
    identities: Vec<Identity>,
    ids: FxHashMap<EntityId, u32>,
    sent: BTreeMap<u32, Sent>,
    first_spawned_id: u32,
    next_id: u32,
    polls: u32,
}

/// `None` for a transform that has no rotation to speak of.
fn pose(id: u32, transform: Transform3D) -> Option<SentPose> {
    let rotation = Quat::from_mat3(&convert::rotation(transform.basis)?);
    Some(SentPose::new(id, Pose { position: convert::vec3(transform.origin), rotation }))
}

fn transform_of(entity: &BuiltEntity) -> Option<Transform3D> {
    Some(entity.host()?.active_node_3d()?.get_transform())
}

fn without_place(state: &EntityState) -> EntityState {
    EntityState { place: Place::default(), ..state.clone() }
}

impl Sent {
    /// A cheap test, which misses a change that a script makes to its own variables.
    fn may_have_changed(&self, entity: &BuiltEntity) -> bool {
        let Some((host, node)) = entity.host().and_then(|host| Some((host.clone(), host.active_node()?))) else {
            return !self.state.is_dead;
        };
        host.has_news.take()
            || self.is_changing
            || node.is_physics_processing()
            || host.is_visible_to_players() == self.state.is_hidden.unwrap_or_else(|| host.built_state().is_hidden)
    }

    fn follow_motion(&mut self, id: u32, transform: Transform3D, changes: &mut Changes) {
        let is_moving = transform != self.transform;
        if is_moving && !self.is_moving {
            changes.starts.extend(pose(id, self.transform));
        }
        if is_moving {
            changes.moves.extend(pose(id, transform));
        } else if self.is_moving {
            changes.stops.extend(pose(id, transform));
        }
        (self.transform, self.is_moving) = (transform, is_moving);
    }
}

impl Tracker {
    pub fn new(level: &Level) -> Self {
        let entities = level.nodes.map_entities();
        let (identities, ids) = (capture::identities(&entities), capture::number(&entities));
        let next_id = entities.len() as u32;
        let mut tracker = Self { identities, ids, sent: BTreeMap::new(), first_spawned_id: next_id, next_id, polls: 0 };
        for (entity, id) in entities.iter().zip(0..).filter(|(entity, _)| entity.host().is_some()) {
            tracker.add(id, entity);
        }
        tracker.poll(level);
        tracker
    }

    /// The next poll asks for its state.
    fn add(&mut self, id: u32, entity: &BuiltEntity) {
        let (state, transform) =
            (EntityState { id, ..EntityState::default() }, transform_of(entity).unwrap_or_default());
        self.sent.insert(id, Sent { entity: entity.id, state, transform, is_moving: false, is_changing: true });
    }

    pub fn entity(&self, level: &Level, id: u32) -> Option<Rc<BuiltEntity>> {
        level.nodes.get(self.sent.get(&id)?.entity)
    }

    fn capture(writer: &Writer, id: u32, entity: Option<&Rc<BuiltEntity>>) -> EntityState {
        // An edit may have removed the entity.
        let state = entity.and_then(|entity| capture::entity(writer, entity));
        state.unwrap_or(EntityState { id, is_dead: true, ..EntityState::default() })
    }

    /// The whole level as it is now. Poll first, so that the changes which follow are complete.
    pub fn snapshot(&self, level: &Level, map: &str) -> LevelState {
        let writer = Writer::new(level, Purpose::Share, &self.ids);
        let states =
            self.sent.iter().map(|(&id, sent)| Self::capture(&writer, id, level.nodes.get(sent.entity).as_ref()));
        let entities = states.filter(|state| !state.is_blank()).collect();
        let play = Some(level.play().to_saved());
        LevelState { map: map.to_owned(), identities: self.identities.clone(), entities, play, ..LevelState::default() }
    }

    /// Has the next poll ask every entity.
    pub fn ask_all(&mut self) {
        for sent in self.sent.values_mut() {
            sent.is_changing = true;
        }
    }

    pub fn poll(&mut self, level: &Level) -> Changes {
        for entity in level.nodes.spawned_entities() {
            if !self.ids.contains_key(&entity.id) && entity.living_host().is_some() {
                self.ids.insert(entity.id, self.next_id);
                self.add(self.next_id, &entity);
                self.next_id = self.next_id.wrapping_add(1);
            }
        }
        self.polls = (self.polls + 1) % POLLS_PER_ROUND;
        let (writer, mut changes, mut gone) =
            (Writer::new(level, Purpose::Share, &self.ids), Changes::default(), Vec::new());
        for (&id, sent) in &mut self.sent {
            let entity = level.nodes.get(sent.entity);
            let transform = entity.as_deref().and_then(transform_of).unwrap_or(sent.transform);
            let is_rescaled = transform != sent.transform
                && transform.basis.get_scale().distance_to(sent.transform.basis.get_scale()) > 1e-4;
            sent.follow_motion(id, transform, &mut changes);
            let is_due = entity.as_ref().is_none_or(|entity| sent.may_have_changed(entity));
            if !is_due && !is_rescaled && id % POLLS_PER_ROUND != self.polls {
                continue;
            }
            let state = Self::capture(&writer, id, entity.as_ref());
            let compared = without_place(&state);
            sent.is_changing = is_rescaled || compared != sent.state;
            if state.is_dead && id >= self.first_spawned_id {
                gone.push((id, sent.entity));
            }
            if sent.is_changing {
                sent.state = compared;
                changes.entities.push(state);
            }
        }
        drop(writer);
        for (id, entity) in gone {
            self.sent.remove(&id);
            self.ids.remove(&entity);
        }
        changes
    }
}
