//! The peer that runs the level, and tells its clients what changes.

use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use hammerite_map::{Message, files};
use hammerite_state::messages::{PROTOCOL, SentPose, ToClient, ToHost};

use super::tracker::Tracker;
use super::{Action, KnownLevel, SEND_INTERVAL};
use crate::disk::PROJECT;
use crate::engine::script::name;
use crate::level::{BuiltEntity, Level};
use crate::trust::levels::without_extension;

/// So many fit into one datagram of the usual 1,400 bytes.
const POSES_PER_MESSAGE: usize = 32;
/// The whole level is a long message, so a client may ask for it only this often, in seconds.
const JOIN_INTERVAL: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// It is yet to get an answer for the present level.
    Waiting,
    Joined,
    /// It has been refused, or told to load another map.
    Answered,
}

struct Peer {
    protocol: u32,
    map: String,
    fingerprint: u64,
    standing: Standing,
    next_answer: f64,
}

#[derive(Default)]
pub struct Host {
    time: f64,
    last_poll: f64,
    peers: BTreeMap<i32, Peer>,
    /// The level that the peers were answered for, and how often that had been reset.
    answered_for: (Weak<Level>, u64),
    /// The paths of the maps that the host has had, by their fingerprints.
    maps: HashMap<u64, String>,
    /// There is one while a client has joined.
    tracker: Option<Tracker>,
    pub actions: Vec<Action>,
}

impl Host {
    /// Returns the entity that the peer asks to use, if it does.
    pub fn receive(&mut self, peer: i32, message: ToHost, level: Option<&Rc<Level>>) -> Option<Rc<BuiltEntity>> {
        match message {
            ToHost::Join { protocol, map, fingerprint } => {
                let next_answer = self.peers.get(&peer).map_or(0.0, |former| former.next_answer);
                self.peers.insert(peer, Peer { protocol, map, fingerprint, standing: Standing::Waiting, next_answer });
                None
            }
            ToHost::Use(id) => {
                let level = level.filter(|level| self.answered_for.0.ptr_eq(&Rc::downgrade(level)))?;
                self.tracker.as_ref().filter(|_| self.has_joined(peer))?.entity(level, id)
            }
        }
    }

    pub fn has_joined(&self, peer: i32) -> bool {
        self.peers.get(&peer).is_some_and(|peer| peer.standing == Standing::Joined)
    }

    pub fn keep_only(&mut self, connected: &[i32]) {
        self.peers.retain(|peer, _| connected.contains(peer));
    }

    /// `visited` gives the paths of the levels that the players have left, and the landmark of the last change.
    pub fn advance(&mut self, seconds: f64, known: Option<&KnownLevel>, visited: impl Fn() -> (Vec<String>, String)) {
        self.time += seconds;
        let Some((known, level)) = known.and_then(|known| Some((known, known.level.upgrade()?))) else { return };
        if !known.is(&self.answered_for.0) || level.simulation.resets() != self.answered_for.1 {
            self.answered_for = (known.level.clone(), level.simulation.resets());
            self.maps.insert(known.fingerprint, known.path.clone());
            self.tracker = None;
            for peer in self.peers.values_mut() {
                (peer.standing, peer.next_answer) = (Standing::Waiting, 0.0);
            }
        }
        // The tolerance absorbs rounding, so that three frames of 1/60 s are one interval.
        if self.time - self.last_poll < SEND_INTERVAL - 1e-6 {
            return;
        }
        let is_due = |peer: &Peer| peer.standing == Standing::Waiting && peer.next_answer <= self.time;
        let waiting: Vec<i32> = self.peers.iter().filter(|(_, peer)| is_due(peer)).map(|(&id, _)| id).collect();
        if self.peers.values().all(|peer| peer.standing != Standing::Joined) {
            self.tracker = None;
        }
        self.send_changes(&level, !waiting.is_empty());
        self.send_sounds(&level);
        for peer in waiting {
            self.answer(peer, &level, known, &visited);
        }
        self.last_poll = self.time;
    }

    fn send_changes(&mut self, level: &Level, asks_all: bool) {
        let Some(tracker) = &mut self.tracker else { return };
        if asks_all {
            tracker.ask_all();
        }
        let changes = tracker.poll(level);
        self.send_poses(self.last_poll, &changes.starts, true);
        if !changes.entities.is_empty() {
            self.broadcast(&ToClient::Entities { time: self.time, entities: changes.entities }, true);
        }
        self.send_poses(self.time, &changes.moves, false);
        self.send_poses(self.time, &changes.stops, true);
    }

    fn send_sounds(&mut self, level: &Level) {
        let sounds: Vec<_> = level.sounds.take_played().into_iter().map(|(sound, at)| (sound, at.to_array())).collect();
        if !sounds.is_empty() {
            self.broadcast(&ToClient::Sounds { time: self.time, sounds }, true);
        }
    }

    fn send_poses(&mut self, time: f64, poses: &[SentPose], is_reliable: bool) {
        for poses in poses.chunks(POSES_PER_MESSAGE) {
            self.broadcast(&ToClient::Poses(time, poses.to_vec()), is_reliable);
        }
    }

    fn broadcast(&mut self, message: &ToClient, is_reliable: bool) {
        let bytes = PackedByteArray::from(hammerite_state::encode(message));
        for (&peer, _) in self.peers.iter().filter(|(_, peer)| peer.standing == Standing::Joined) {
            self.actions.push(Action::Send { peer, bytes: bytes.clone(), is_reliable });
        }
    }

    pub fn send(&mut self, peer: i32, message: &ToClient) {
        self.actions.push(Action::Send { peer, bytes: hammerite_state::encode(message).into(), is_reliable: true });
    }

    fn answer(&mut self, id: i32, level: &Level, known: &KnownLevel, visited: impl Fn() -> (Vec<String>, String)) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        (peer.standing, peer.next_answer) = (Standing::Answered, self.time + JOIN_INTERVAL);
        let (own_name, (left, landmark)) = (Message::quote(known.file_name()), visited());
        let former = self
            .maps
            .get(&peer.fingerprint)
            .or_else(|| left.iter().find(|path| files::file_name(path) == without_extension(&peer.map)));
        let refusal = match former {
            _ if peer.protocol != PROTOCOL => "the host and the client have different versions of Hammerite".to_owned(),
            _ if peer.fingerprint == known.fingerprint => {
                peer.standing = Standing::Joined;
                let state = self.tracker.get_or_insert_with(|| Tracker::new(level)).snapshot(level, known.file_name());
                self.send(id, &ToClient::Level { time: self.time, state });
                return self.actions.push(Action::Emit(name!(c"peer_joined"), vec![id.to_variant()]));
            }
            _ if without_extension(&peer.map) == without_extension(known.file_name()) => {
                format!("the host has another version of the map {own_name}")
            }
            Some(former) => {
                let map = without_extension(path_for_client(former, &known.path)).to_owned();
                return self.send(id, &ToClient::ChangeLevel { map, landmark });
            }
            None => {
                format!("the host has the map {own_name}, and the client has another, {}", Message::quote(&peer.map))
            }
        };
        self.actions.push(Action::Emit(name!(c"peer_refused"), vec![id.to_variant(), refusal.to_variant()]));
        self.send(id, &ToClient::Refuse(refusal));
    }
}

/// How a client that has the map `former` finds the one at `path`. It learns nothing of the host's own folders.
fn path_for_client<'a>(former: &str, path: &'a str) -> &'a str {
    match files::relative_to(&files::parent(former), path) {
        Some(relative) => relative,
        None if path.starts_with(PROJECT) => path,
        None => files::file_name(path),
    }
}
