//! A peer that shows the host's level. It runs a little behind the host, so that it has a pose to move toward.

use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};

use glam::Mat3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use hammerite_map::files;
use hammerite_state::messages::{PROTOCOL, SentPose, ToClient, ToHost};
use hammerite_state::{EntityState, LevelState, Motion, Pose, Sound};

use super::{Action, KnownLevel, SEND_INTERVAL};
use crate::disk::{PROJECT, resolve};
use crate::engine::convert;
use crate::engine::script::name;
use crate::level::state::{Reader, players as player_state, restore};
use crate::level::{BuiltEntity, Level, players};
use crate::map_3d::HammeriteMap3D;

/// How far the client runs behind the host, in seconds. It bridges one message that is lost.
const DELAY: f64 = 2.5 * SEND_INTERVAL;
/// A clock that is off by more than this jumps, in seconds.
const MAX_DRIFT: f64 = 0.5;
/// Otherwise each message corrects it by at most this, in seconds.
const MAX_CORRECTION: f64 = 0.002;
const MAX_REASON_LENGTH: usize = 300;
const MAX_WAITING_SOUNDS: usize = 256;

/// The level as the host has sent it.
struct Shown {
    reader: Reader,
    /// The host's time that is being shown.
    clock: f64,
    /// The host's time at which it sent the whole level.
    start: f64,
    /// The latest time of any pose.
    newest: f64,
    /// How often the level had been reset by then.
    resets: u64,
    waiting: VecDeque<(f64, Vec<EntityState>)>,
    motions: BTreeMap<u32, Motion>,
    /// Each with the host's time at which it is due, and its position.
    sounds: VecDeque<(f64, Sound, [f32; 3])>,
}

pub struct Client {
    host: i32,
    asked_for: Weak<Level>,
    shown: Option<Shown>,
    pub actions: Vec<Action>,
}

impl Client {
    pub fn new(host: i32) -> Self {
        Self { host, asked_for: Weak::new(), shown: None, actions: Vec::new() }
    }

    pub fn has_joined(&self) -> bool {
        self.shown.is_some()
    }

    fn send(&mut self, message: &ToHost) {
        self.actions.push(Action::Send {
            peer: self.host,
            bytes: hammerite_state::encode(message).into(),
            is_reliable: true,
        });
    }

    pub fn request_use(&mut self, entity: &Rc<BuiltEntity>) {
        if let Some(id) = self.shown.as_ref().and_then(|shown| shown.reader.id_of(entity)) {
            self.send(&ToHost::Use(id));
        }
    }

    /// Asks for the state of a level that is new. `known` is `None` while the client has no whole level.
    pub fn follow_level(&mut self, known: Option<&KnownLevel>) {
        let Some(known) = known else { return self.shown = None };
        if !known.is(&self.asked_for) || self.shown.as_ref().is_some_and(Shown::has_been_reset) {
            (self.asked_for, self.shown) = (known.level.clone(), None);
            let (map, fingerprint) = (known.file_name().chars().take(200).collect(), known.fingerprint);
            self.send(&ToHost::Join { protocol: PROTOCOL, map, fingerprint });
        }
    }

    fn refuse(&mut self, reason: &str) {
        self.shown = None;
        let reason: String = reason.chars().filter(|c| !c.is_control()).take(MAX_REASON_LENGTH).collect();
        self.actions.push(Action::Emit(name!(c"refused"), vec![reason.to_variant()]));
    }

    /// `player` is this peer's own.
    pub fn receive(&mut self, message: ToClient, map_3d: &Gd<HammeriteMap3D>, player: impl Fn() -> Option<Gd<Node3D>>) {
        // Whatever comes for a level that the client has left is out of date.
        let level = HammeriteMap3D::settled_level(map_3d).filter(|level| self.asked_for.ptr_eq(&Rc::downgrade(level)));
        let Some(level) = level else { return };
        match (message, &mut self.shown) {
            (ToClient::Refuse(reason), _) => self.refuse(&reason),
            (ToClient::ChangeLevel { map, landmark }, _) => self.change_level(map_3d, &level, &map, landmark),
            (ToClient::Level { time, state }, _) if time.is_finite() => self.show(map_3d, &level, time, state),
            (ToClient::Entities { time, entities }, Some(shown)) if time.is_finite() => {
                shown.follow_clock(time);
                shown.waiting.push_back((time, entities));
            }
            (ToClient::Sounds { time, sounds }, Some(shown)) if time.is_finite() => {
                shown.follow_clock(time);
                shown.sounds.extend(sounds.into_iter().map(|(sound, position)| (time, sound.limited(), position)));
                shown.sounds.truncate(MAX_WAITING_SOUNDS);
            }
            (ToClient::Poses(time, poses), Some(shown)) if time.is_finite() => shown.add_poses(time, &poses),
            (ToClient::Message(text, is_private), _) => {
                level.context.show_message(&text, player().filter(|_| is_private).map(Gd::upcast));
            }
            (ToClient::Teleport(place), _) => {
                if let Some((player, (destination, velocity))) = player().zip(player_state::from_place(&level, &place))
                {
                    players::teleport(&player, destination, velocity.linear);
                }
            }
            _ => {}
        }
    }

    /// A host may name one of the game's own maps, or one in the folder of the present map.
    fn change_level(&mut self, map_3d: &Gd<HammeriteMap3D>, level: &Level, map: &str, landmark: String) {
        let mut trust = level.context.store.trust().for_untrusted_file(level.context.store.trust().path.clone());
        trust.trusted = map.starts_with(PROJECT) && files::relative_to(PROJECT, &resolve(map)).is_some();
        self.shown = None;
        let outcome = if trust.path.is_empty() && !trust.trusted {
            Err("this map has no folder".to_owned())
        } else {
            HammeriteMap3D::change_level_with(map_3d, &trust, map, landmark)
        };
        if let Err(reason) = outcome {
            self.refuse(&format!("the host has gone on to another level, but {reason}"));
        }
    }

    fn show(&mut self, map_3d: &Gd<HammeriteMap3D>, level: &Level, time: f64, mut state: LevelState) {
        // Only the host makes calls.
        state.io = Default::default();
        let is_first = self.shown.take().is_none();
        match HammeriteMap3D::show_shared_state(map_3d, &state) {
            Ok(reader) => {
                let (waiting, motions, sounds) = Default::default();
                let resets = level.simulation.resets();
                self.shown = Some(Shown {
                    reader,
                    resets,
                    clock: time - DELAY,
                    start: time,
                    newest: time,
                    waiting,
                    motions,
                    sounds,
                });
                self.actions.extend(is_first.then(|| Action::Emit(name!(c"joined"), Vec::new())));
            }
            Err(failure) => self.refuse(&format!("the host's level is refused: {}", failure.text)),
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        if let Some(shown) = &mut self.shown {
            shown.advance(seconds);
        }
    }
}

impl Shown {
    /// Whether the client's own game has reset the level, which has then lost the host's state.
    fn has_been_reset(&self) -> bool {
        self.reader.level.simulation.resets() != self.resets
    }

    fn follow_clock(&mut self, time: f64) {
        let error = time - DELAY - self.clock;
        self.clock += if error.abs() > MAX_DRIFT { error } else { error.clamp(-MAX_CORRECTION, MAX_CORRECTION) };
    }

    fn add_poses(&mut self, time: f64, poses: &[SentPose]) {
        if time < self.start {
            return;
        }
        // A message that others have overtaken says nothing of the time.
        if time >= self.newest {
            self.newest = time;
            self.follow_clock(time);
        }
        for sent in poses {
            if let Some(pose) = sent.pose() {
                self.motions.entry(sent.0).or_default().add(time, pose);
            }
        }
    }

    fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        while let Some((_, entities)) = self.waiting.pop_front_if(|(time, _)| *time <= self.clock) {
            restore::entities(&self.reader, &entities.iter().collect::<Vec<_>>(), &[]);
        }
        while let Some((_, sound, position)) = self.sounds.pop_front_if(|(time, ..)| *time <= self.clock) {
            self.reader.level.sounds.play_here(&sound, Vector3::from_array(position));
        }
        let (reader, clock) = (&self.reader, self.clock);
        self.motions.retain(|&id, motion| {
            let node = reader.entity(id).and_then(|entity| entity.host()?.active_node_3d());
            if let Some((node, pose)) = node.clone().zip(motion.advance(clock)) {
                move_to(node, pose, if motion.is_at_rest() { 0.0 } else { 1.0 / seconds as f32 });
            }
            // The poses of a spawned entity may come before it does.
            node.is_some() || !motion.is_at_rest()
        });
    }
}

/// A character gets its velocity too, which its animation may need. `rate` is the number of such moves in a second.
fn move_to(mut node: Gd<Node3D>, pose: Pose, rate: f32) {
    let former = node.is_inside_tree().then(|| node.get_global_position());
    let basis = convert::basis(Mat3::from_quat(pose.rotation)) * Basis::from_scale(node.get_scale().abs());
    node.set_transform(Transform3D::new(basis, convert::vector(pose.position)));
    if let Some((mut body, former)) = node.try_cast::<CharacterBody3D>().ok().zip(former) {
        let velocity = (body.get_global_position() - former) * rate;
        body.set_velocity(velocity);
    }
}
