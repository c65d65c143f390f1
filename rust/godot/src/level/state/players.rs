//! Saves and restores the players: where they are in the level, and what their own hooks return.

use godot::prelude::*;
use hammerite_map::Message;
use hammerite_state::{NodeRef, Place, PlayerState};

use super::{Purpose, Reader, Writer, capture, place, restore_entity};
use crate::engine::convert::alive;
use crate::entity::motion::{self, Velocity};
use crate::level::{Level, players};

fn warn(level: &Level, name: &str, text: &str) {
    let message =
        Message::new(&level.context.store.trust().path, 0, format!("the player {}: {text}", Message::quote(name)));
    level.context.add_warning_once(&message.to_string());
}

/// The transform from the level's space to global space.
fn level_transform(level: &Level) -> Transform3D {
    let root = level.context.root().filter(|root| root.is_inside_tree());
    root.map(|root| root.get_global_transform()).filter(|it| it.basis.determinant() != 0.0).unwrap_or_default()
}

/// Returns a global transform and velocity as a place in the level.
pub fn to_place(level: &Level, transform: Transform3D, velocity: Velocity) -> Place {
    let to_level = level_transform(level).affine_inverse();
    place::capture(to_level * transform, None, Velocity { linear: to_level.basis * velocity.linear, ..velocity })
}

/// `None` if no body can be there.
pub fn from_place(level: &Level, saved: &Place) -> Option<(Transform3D, Velocity)> {
    let (to_global, velocity) = (level_transform(level), place::velocity(saved));
    let transform = to_global * place::transform(saved, Transform3D::IDENTITY)?;
    Some((transform, Velocity { linear: to_global.basis * velocity.linear, ..velocity }))
}

pub fn capture(level: &Level) -> Vec<PlayerState> {
    let ids = capture::number(&level.nodes.entities());
    let writer = Writer::new(level, Purpose::Save, &ids);
    let state_of = |player: Gd<Node>| {
        let mut state = PlayerState { name: player.get_name().to_string(), ..PlayerState::default() };
        if let Ok(body) = player.clone().try_cast::<Node3D>() {
            state.place = to_place(level, body.get_global_transform(), motion::velocity(&body));
            state.place.is_on_floor = motion::is_on_floor(&body);
        }
        match capture::hook(&writer, &player) {
            Some(Ok(own)) => state.state = own,
            Some(Err(reason)) => warn(level, &state.name, &format!("\"_save_state()\" is not saved, as {reason}")),
            None => {}
        }
        state
    };
    players::all(&level.context).iter().filter_map(alive).map(state_of).collect()
}

/// Each saved player that there is now. One that the map has made is restored as an entity.
fn find<'a>(reader: &'a Reader, states: &'a [PlayerState]) -> impl Iterator<Item = (Gd<Node>, &'a PlayerState)> {
    let found = states
        .iter()
        .zip(0..)
        .filter_map(|(it, index)| Some((reader.node(&NodeRef::Player(it.name.clone(), index))?, it)));
    found.filter(|(player, _)| reader.level.nodes.of_node(player).is_none())
}

pub(super) fn restore_places(reader: &Reader, states: &[PlayerState]) {
    for (player, state) in find(reader, states) {
        let body = player.try_cast::<Node3D>().ok().filter(|_| state.place.position.is_some());
        if let Some((mut body, (transform, velocity))) = body.zip(from_place(&reader.level, &state.place)) {
            body.set_global_transform(transform);
            motion::set_velocity(&body, velocity);
            motion::find_floor(&body, state.place.is_on_floor);
            motion::finish_jump(&body);
            players::announce_teleport(&reader.level.context, &body, transform, velocity.linear);
        }
    }
}

/// The players that stood on a floor.
pub(super) fn on_floor(reader: &Reader, states: &[PlayerState]) -> Vec<Gd<Node3D>> {
    find(reader, states).filter(|(_, state)| state.place.is_on_floor).filter_map(|(it, _)| it.try_cast().ok()).collect()
}

pub(super) fn call_hooks(reader: &Reader, states: &[PlayerState]) {
    for (player, state) in find(reader, states) {
        if let Err(reason) = restore_entity::hook(reader, &player, &state.state) {
            warn(&reader.level, &state.name, &format!("\"_load_state()\" is not restored: {reason}"));
        }
    }
}
