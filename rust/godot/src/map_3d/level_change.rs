//! Goes from one level to the next: remembers the one that is left, and carries the players across.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Entity, Message};
use hammerite_rules::Play;
use hammerite_state::LevelState;

use crate::engine::convert::{self, alive};
use crate::engine::script::{self, name};
use crate::entity::Pause;
use crate::entity::motion::{self, Velocity};
use crate::level::spawner::{self, Source};
use crate::level::state::restore::{self, Matches};
use crate::level::state::{Purpose, capture};
use crate::level::{Level, players};
use crate::trust::levels::without_extension;

/// The levels that the players have left, by their paths without the extension.
#[derive(Default)]
pub struct Visited {
    levels: RefCell<BTreeMap<String, LevelState>>,
    /// Whether the last build that was asked for is a level change, and has not ended.
    is_changing: Cell<bool>,
    /// The landmark of the last level change.
    pub landmark: RefCell<String>,
}

impl Visited {
    pub fn all(&self) -> Vec<LevelState> {
        self.levels.borrow().values().cloned().collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.levels.borrow().keys().cloned().collect()
    }

    pub fn replace(&self, levels: Vec<LevelState>) {
        self.levels
            .replace(levels.into_iter().map(|level| (without_extension(&level.map).to_owned(), level)).collect());
    }

    /// The skill and the mode that the level at `path` has been played in. Its state fits only their entities.
    pub fn play_in(&self, path: &str, present: Option<&Level>) -> Option<Play> {
        let path = without_extension(path);
        match present.filter(|level| without_extension(&level.context.store.trust().path) == path) {
            Some(level) => Some(level.play()),
            None => self.levels.borrow().get(path)?.play.map(Play::from_saved),
        }
    }

    /// A new game begins.
    pub fn forget(&self) {
        drop((self.levels.take(), self.landmark.take()));
    }

    pub fn is_changing(&self) -> bool {
        self.is_changing.get()
    }

    pub fn set_changing(&self, is_changing: bool) {
        self.is_changing.set(is_changing);
    }
}

/// A level's node of that name, as an upright transform in global space.
fn landmark_in(level: &Level, name: &str) -> Option<Transform3D> {
    let nodes = if name.trim().is_empty() { Vec::new() } else { level.wiring.targets.find_named(name) };
    nodes.into_iter().find_map(|node| upright(&node.try_cast().ok()?))
}

fn upright(node: &Gd<Node3D>) -> Option<Transform3D> {
    let transform = node.is_inside_tree().then(|| node.get_global_transform())?;
    Some(Transform3D::new(Basis::from_axis_angle(Vector3::UP, players::yaw(transform.basis)), transform.origin))
}

/// The first player takes `info_player_start`, and the others take turns at the `info_player_coop`s, if there are any.
fn starts_in(level: &Level, count: usize) -> Vec<Transform3D> {
    let entities = level.nodes.map_entities();
    let of_class = |classname: &str| -> Vec<_> {
        let own = entities.iter().filter(|entity| entity.data().is(classname));
        own.filter_map(|entity| upright(&entity.host()?.active_node_3d()?)).collect()
    };
    let (coop, mut first) = (of_class("info_player_coop"), of_class("info_player_start"));
    first.extend(coop.iter().chain(&of_class("info_player_deathmatch")));
    first.truncate(1);
    let others = if coop.is_empty() { &first } else { &coop };
    first.iter().chain(others.iter().cycle()).take(count).copied().collect()
}

/// An entity that goes with the players, as the classname and the keys to spawn it from.
type Carried = (String, Vec<(String, Variant)>);

fn carried_from(level: &Level) -> Vec<Carried> {
    let carried = level.nodes.entities().into_iter().filter_map(|entity| {
        let keys = script::hook(&entity.host()?.active_node()?, name!(c"_carry_to_next_level"), &[])?;
        Some((entity.data().classname().to_owned(), convert::text_entries(&keys)))
    });
    carried.filter(|(_, keys)| !keys.is_empty()).collect()
}

/// The players between two levels. They are paused until this is dropped, as they have no floor.
pub struct Crossing {
    landmark: String,
    /// Where the landmark was in the level that was left.
    from: Option<Transform3D>,
    players: Vec<(Gd<Node3D>, Pause)>,
    carried: Vec<Carried>,
}

impl Drop for Crossing {
    fn drop(&mut self) {
        for (player, pause) in &self.players {
            if let Some(player) = alive(player) {
                pause.end(&player.upcast());
            }
        }
    }
}

impl Crossing {
    /// Call it just before `former` is replaced.
    pub fn leave(visited: &Visited, former: Option<&Level>, landmark: String) -> Self {
        visited.landmark.replace(landmark.clone());
        let mut crossing = Self { landmark, from: None, players: Vec::new(), carried: Vec::new() };
        let Some(former) = former else { return crossing };
        // A client gets the state of each level from its host.
        if !former.context.is_replica() {
            crossing.carried = carried_from(former);
            let state = capture::level(former);
            visited.levels.borrow_mut().insert(without_extension(&state.map).to_owned(), state);
        }
        crossing.from = landmark_in(former, &crossing.landmark);
        for player in players::all_3d(&former.context) {
            let pause = Pause::default();
            pause.begin(&player.clone().upcast());
            crossing.players.push((player, pause));
        }
        crossing
    }

    /// Call it when `level` has started, and before its first frame. What its entities did as they started is taken back.
    pub fn arrive(self, visited: &Visited, level: &Rc<Level>) {
        let path = level.context.store.trust().path.clone();
        let state = visited.levels.borrow_mut().remove(without_extension(&path));
        if let Some((state, Ok(matches))) = state.as_ref().map(|state| (state, Matches::find(level, state))) {
            restore::level(&matches.into_reader(level, Purpose::Save), state, &[]);
        }
        let (players, to) = (players::all_3d(&level.context), landmark_in(level, &self.landmark));
        let warn = |text: String| level.context.add_warning_once(&Message::new(&path, 0, text).to_string());
        for (classname, keys) in &self.carried {
            let entity = spawner::new_entity(level, &Entity::new(classname), keys);
            if let Err(reason) = level.spawner.spawn(level, entity, Source::Classname, None) {
                warn(format!("an entity is not carried over: {reason}"));
            }
        }
        if to.is_none() && !self.landmark.trim().is_empty() {
            warn(format!("it has no landmark {}, so the player is put at the start", Message::quote(&self.landmark)));
        }
        let starts = to.map_or_else(|| starts_in(level, players.len()), |to| vec![to; players.len()]);
        if starts.len() < players.len() {
            warn("it has no info_player_start, so the player is not moved".to_owned());
        }
        for (player, start) in players.iter().zip(starts) {
            match (self.from.filter(|_| to.is_some()), alive(player)) {
                (Some(from), Some(player)) => self.carry(player, start * from.affine_inverse()),
                _ => players::teleport(player, start, Vector3::ZERO),
            }
            motion::finish_jump(player);
        }
    }

    /// The player keeps its place, its direction and its speed, as seen from the landmark.
    fn carry(&self, mut player: Gd<Node3D>, motion: Transform3D) {
        let (unpaused, own) =
            (Pause::default(), self.players.iter().find(|(other, _)| other.is_instance_valid() && *other == player));
        let pause = own.map_or(&unpaused, |(_, pause)| pause);
        let (transform, velocity) = (player.get_global_transform(), pause.velocity(&player));
        player.set_global_transform(motion * transform);
        pause.set_velocity(
            &player,
            Velocity { linear: motion.basis * velocity.linear, angular: motion.basis * velocity.angular },
        );
    }
}
