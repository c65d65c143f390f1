//! What is stored of a game, a level and an entity. The names of the fields are part of the format.

use serde::{Deserialize, Serialize};

use crate::identity::Identity;
use crate::{NodeRef, Value};

/// The version of the saved game's format.
pub const VERSION: i64 = 1;

/// Values by name.
pub type Fields = Vec<(String, Value)>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    pub level: LevelState,
    pub players: Vec<PlayerState>,
    /// The other levels that the players have been in, as they left them.
    pub visited: Vec<LevelState>,
    /// The settings `skill` and `game_mode` for the levels that follow, if they differ from the level's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub next_play: Option<(u8, u8)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelState {
    pub map: String,
    /// One for each entity of the map that has a node.
    pub identities: Vec<Identity>,
    /// An entity that is as it was built has none. The spawned entities come last, in their order.
    pub entities: Vec<EntityState>,
    pub io: IoState,
    /// Whether the level's clock had run for the physics frame that the entities were about to process.
    pub has_ticked: bool,
    /// The settings `skill` and `game_mode`, which decide what entities the level has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Option<(u8, u8)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EntityState {
    /// That of an [`Identity`], or of a spawned entity.
    pub id: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spawn: Option<Spawn>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_dead: bool,
    /// The node that the entity has been put under, if that is not where the level puts it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<NodeRef>,
    /// It is left out until `SetParent` or `ClearParent` has reached the entity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachment: Option<Attachment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Place,
    /// It is left out while the entity is as it was built.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_hidden: Option<bool>,
    /// Whether its processing and collision are off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_disabled: bool,
    /// The properties that inputs and components have set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overrides: Fields,
    /// The exported variables that differ from those that it was built with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Fields,
    /// The runtime properties that differ likewise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Fields,
    /// What its hook returned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub components: Vec<ComponentState>,
    /// The modulation of its baked light, unless that is 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modulation: Option<f32>,
}

/// What an entity moves with, in place of its `parentname`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<NodeRef>,
    /// The space that the entity's own place is in, as seen from the parent or else from the level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ComponentState {
    pub tag: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Fields,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Value,
}

/// An entity leaves out the position and the basis that the map gives it, so that a patch can change them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<[f32; 3]>,
    /// By rows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub basis: Option<[[f32; 3]; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: [f32; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub angular_velocity: [f32; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_on_floor: bool,
}

/// How to make a spawned entity again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    /// As the text of a map, with the classname among them.
    pub keys: Vec<(String, String)>,
    /// The values of the keys that their text cannot stand for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Fields,
    /// The path of its scene, if it was not made from its classname.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scene: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    pub name: String,
    /// In the level's space.
    pub place: Place,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IoState {
    /// The seconds that the queue has run for.
    pub time: f64,
    /// In the order in which they come due.
    pub calls: Vec<WaitingCall>,
    pub fired: Vec<Fired>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub added: Vec<AddedConnection>,
}

/// A connection that `AddOutput` has given an entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddedConnection {
    pub entity: u32,
    /// The parameter of that input.
    pub text: String,
    /// How often it has fired.
    pub count: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitingCall {
    pub seconds_left: f64,
    pub sender: Option<NodeRef>,
    pub output: String,
    pub target: Target,
    pub input: String,
    pub parameter: Parameter,
    pub activator: Option<NodeRef>,
    /// What the output carried.
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Text(String),
    Node(NodeRef),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parameter {
    Text(String),
    Values(Vec<Value>),
}

/// How often a connection with limited `times` has fired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fired {
    pub entity: u32,
    /// Its output, target, input and parameter.
    pub connection: [String; 4],
    /// How many of the entity's connections before it have the same.
    pub duplicate: u32,
    pub count: i64,
}

impl EntityState {
    /// Whether it says nothing but that the entity is there.
    pub fn is_blank(&self) -> bool {
        *self == Self { id: self.id, ..Self::default() }
    }
}

impl Place {
    /// Whether the engine can put a body there.
    pub fn is_possible(&self) -> bool {
        /// In metres, or metres per second.
        const MAX: f32 = 1e7;
        let vectors =
            self.position.iter().chain(self.basis.iter().flatten()).chain([&self.velocity, &self.angular_velocity]);
        vectors.flatten().all(|number| number.abs() < MAX)
    }
}
