//! Plays a level's sounds. A player is made only for a sound that has a file.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioStream, AudioStreamPlayer3D, Script};
use godot::prelude::*;
use hammerite_map::{Message, sound};
use hammerite_state::Sound;

use super::LevelContext;
use crate::engine::convert::{self, active, alive, text_of};
use crate::engine::script::name;
use crate::entity::Host;
use crate::files::sounds::SoundLibrary;
use crate::settings::project;
use crate::types::KeyMark;

/// How many sounds that play once can be heard together. A further one ends the oldest.
const MAX_ONE_SHOTS: usize = 32;

const PLAYER_SCRIPT: &str = "res://addons/hammerite/audio/audio_player_3d.gd";

type Player = Gd<AudioStreamPlayer3D>;

/// Every player of a stock entity is made here.
pub fn new_player() -> Player {
    let mut player = AudioStreamPlayer3D::new_alloc();
    player.set_script(try_load::<Script>(PLAYER_SCRIPT).ok().as_ref());
    player.set_bus(&project::sound_bus());
    player
}

/// The names to try for one of the keys of the node's entity that are marked as sounds.
pub fn names_of_key(node: &Gd<Node>, key: &StringName) -> Vec<String> {
    let names = || {
        let host = Host::of(node)?;
        let entity_type = host.entity_type()?;
        let property = entity_type.schema.get(&convert::string(key)).filter(|it| it.mark == KeyMark::Sound)?;
        let [value, default] = [&host.current_value(key)?, &property.default].map(|it| text_of(it).unwrap_or_default());
        Some(sound::candidates(&value, &default).map(str::to_owned).collect())
    };
    names().unwrap_or_default()
}

/// The games fade a sound in a straight line with its distance, which Godot does if it has no other model.
fn tune(player: &mut Player, sound: &Sound) {
    player.set_attenuation_model(AttenuationModel::DISABLED);
    player.set_attenuation_filter_db(0.0);
    player.set_max_distance(sound.radius);
    player.set_panning_strength(if sound.radius > 0.0 { 1.0 } else { 0.0 });
    player.set_volume_linear(sound.volume.max(1e-5));
    player.set_pitch_scale(sound.pitch);
}

/// Godot starts an `autoplay` player each time that it enters the tree.
fn start(player: &mut Player, stream: &Gd<AudioStream>) {
    player.set_stream(stream);
    if player.is_inside_tree() {
        player.play();
    }
}

pub struct Sounds {
    context: Rc<LevelContext>,
    library: RefCell<Option<SoundLibrary>>,
    is_running: Cell<bool>,
    /// By the node that the sound comes from.
    loops: RefCell<HashMap<InstanceId, Player>>,
    /// The oldest comes first.
    one_shots: RefCell<VecDeque<Player>>,
    /// The last sounds that have been played once, each with its position, until a co-op host takes them.
    played: RefCell<VecDeque<(Sound, Vector3)>>,
}

impl Sounds {
    pub(super) fn new(context: Rc<LevelContext>) -> Rc<Self> {
        let (library, is_running, loops, one_shots, played) = Default::default();
        Rc::new(Self { context, library, is_running, loops, one_shots, played })
    }

    /// Returns the stream of the first name that has one, up to any that asks for silence.
    pub fn find(&self, names: &[String], loops: bool) -> Option<Gd<AudioStream>> {
        let mut names = names.iter().filter(|name| !name.trim().is_empty()).take_while(|name| !sound::is_silence(name));
        names.find_map(|name| {
            // A stream's own script may ask for a sound as it is loaded.
            let mut library = self.library.try_borrow_mut().ok()?;
            let new_library = || SoundLibrary::new(&self.context.store.trust(), &self.context.settings);
            let found = library.get_or_insert_with(new_library).stream(name, loops);
            drop(library);
            found.inspect_err(|reason| self.warn(reason)).ok()?
        })
    }

    fn warn(&self, reason: &str) {
        let message = Message::new(&self.context.store.trust().path, 0, format!("a sound is not played: {reason}"));
        self.context.add_warning_once(&message.to_string());
    }

    pub fn missing(&self) -> Vec<String> {
        let Ok(library) = self.library.try_borrow() else { return Vec::new() };
        library.iter().flat_map(SoundLibrary::missing).map(str::to_owned).collect()
    }

    fn process_mode(&self) -> ProcessMode {
        if self.is_running.get() { ProcessMode::INHERIT } else { ProcessMode::DISABLED }
    }

    fn add_player(&self, mut parent: Gd<Node>, name: &str) -> Option<Player> {
        let mut player = new_player();
        player.set_name(name);
        player.set_process_mode(self.process_mode());
        parent.add_child_ex(&player).internal(InternalMode::BACK).done();
        let player = alive(&player)?;
        if player.get_parent().is_none() {
            player.free();
            return None;
        }
        Some(player)
    }

    /// Plays a sound that the level's own logic has caused, at a global `position`. A co-op host passes it on.
    pub fn play(&self, sound: Sound, position: Vector3) {
        let is_named = sound.names.first().is_some_and(|name| !sound::is_silence(name));
        let root =
            self.context.root().filter(|root| root.is_inside_tree() && root.get_global_basis().determinant() != 0.0);
        let Some(root) = root.filter(|_| is_named && self.is_running.get() && !self.context.is_replica()) else {
            return;
        };
        let position = root.to_local(position);
        self.play_here(&sound, position);
        let mut played = self.played.borrow_mut();
        if played.len() >= MAX_ONE_SHOTS {
            played.pop_front();
        }
        played.push_back((sound, position));
    }

    /// Plays the key `message_sound` of `node` where its `reader` is, or everywhere if the message is for all.
    pub(super) fn play_message(&self, node: &Gd<Node>, reader: Option<Gd<Node>>) {
        /// In metres. The other players hear it only if they are near.
        const RADIUS: f32 = 30.0;
        let names = names_of_key(node, name!(c"message_sound"));
        let reader = reader.as_ref().and_then(alive).and_then(|reader| reader.try_cast::<Node3D>().ok());
        let position = reader.filter(|reader| reader.is_inside_tree()).map(|reader| reader.get_global_position());
        let sound = Sound { names, radius: position.map_or(0.0, |_| RADIUS), volume: 1.0, pitch: 1.0 };
        self.play(sound.limited(), position.unwrap_or_default());
    }

    pub fn take_played(&self) -> VecDeque<(Sound, Vector3)> {
        self.played.take()
    }

    /// `position` is in the level's space. The same sound, if it is still playing there, starts again.
    pub fn play_here(&self, sound: &Sound, position: Vector3) {
        let root = self.context.root().filter(|root| root.is_inside_tree() && position.is_finite());
        let Some((stream, root)) = self.find(&sound.names, false).zip(root) else { return };
        let mut players = self.one_shots.take();
        players.retain(Gd::is_instance_valid);
        let is_same =
            |player: &Player| player.get_position() == position && player.get_stream().as_ref() == Some(&stream);
        let reused = players
            .iter()
            .position(is_same)
            .or_else(|| players.iter().position(|player| !player.has_stream_playback()));
        let reused = reused.or((players.len() >= MAX_ONE_SHOTS).then_some(0)).and_then(|index| players.remove(index));
        self.one_shots.replace(players);
        let Some(mut player) = reused.or_else(|| self.add_player(alive(&root)?.upcast(), "Sound")) else { return };
        player.set_position(position);
        player.reset_physics_interpolation();
        tune(&mut player, sound);
        start(&mut player, &stream);
        self.one_shots.borrow_mut().push_back(player);
    }

    /// Makes `sound` the one that loops at `node`. If that is already so, it goes on with its new volume and pitch.
    pub fn set_loop(&self, node: &Gd<Node3D>, sound: &Sound) {
        if godot::init::is_editor_hint() {
            return;
        }
        let id = node.instance_id();
        let stream = self.find(&sound.names, true);
        let present = self.loops.borrow().get(&id).and_then(active);
        let Some(stream) = stream else {
            if let Some(mut player) = present {
                player.stop();
                player.set_stream(Gd::null_arg());
            }
            return;
        };
        let Some(mut player) = present.or_else(|| self.add_looping_player(alive(node)?)) else { return };
        tune(&mut player, sound);
        if player.get_stream().as_ref() != Some(&stream) {
            start(&mut player, &stream);
        }
    }

    fn add_looping_player(&self, node: Gd<Node3D>) -> Option<Player> {
        let id = node.instance_id();
        let mut player = self.add_player(node.upcast(), "LoopingSound")?;
        player.set_autoplay(true);
        // A stream that cannot loop by itself is started again.
        let play = player.callable("play");
        player.connect("finished", &play);
        let mut loops = self.loops.borrow_mut();
        if loops.len().is_power_of_two() {
            loops.retain(|_, player| player.is_instance_valid());
        }
        loops.insert(id, player.clone());
        Some(player)
    }

    /// Pauses or resumes every sound.
    pub(super) fn set_running(&self, is_running: bool) {
        self.is_running.set(is_running);
        let loops: Vec<Player> = self.loops.borrow().values().filter_map(alive).collect();
        let one_shots: Vec<Player> = self.one_shots.borrow().iter().filter_map(alive).collect();
        for mut player in loops.into_iter().chain(one_shots) {
            player.set_process_mode(self.process_mode());
        }
    }

    /// Ends the sounds that play once. Each entity ends its own loop.
    pub(super) fn reset(&self) {
        self.played.take();
        for mut player in self.one_shots.take().iter().filter_map(alive) {
            player.stop();
            player.queue_free();
        }
    }
}
