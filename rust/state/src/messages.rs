//! What co-op peers send each other.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{EntityState, LevelState, Place, Pose, Sound};

/// Peers with different numbers cannot play together. `Join` and `Refuse` must never change.
pub const PROTOCOL: u32 = 1;
/// A longer message from a client is not read.
pub const MAX_CLIENT_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToHost {
    /// The client has built a level, and asks for its state. `map` is the name of the file.
    Join { protocol: u32, map: String, fingerprint: u64 },
    /// The client's player uses the entity with this id.
    Use(u32),
}

/// `time` is the host's, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    Refuse(String),
    /// The host has gone on to another map, whose path is relative to the client's if it can be.
    ChangeLevel {
        map: String,
        landmark: String,
    },
    /// The whole level, for a client that has joined, and after a reset or a load.
    Level {
        time: f64,
        state: LevelState,
    },
    /// The entities that have changed in more than their pose.
    Entities {
        time: f64,
        entities: Vec<EntityState>,
    },
    /// The sounds that have been played once, each with its position in the level's space.
    Sounds {
        time: f64,
        sounds: Vec<(Sound, [f32; 3])>,
    },
    /// It is sent unreliably, but for the poses at which entities start and stop.
    Poses(f64, Vec<SentPose>),
    /// The level has moved the client's player, in the level's space.
    Teleport(Place),
    /// Text for the client to show, and whether it is for its own player and not for all.
    Message(String, bool),
}

/// An entity's id, its position and its rotation as a quaternion of 16-bit fractions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentPose(pub u32, [f32; 3], [i16; 4]);

impl SentPose {
    pub fn new(id: u32, pose: Pose) -> Self {
        Self(
            id,
            pose.position.to_array(),
            pose.rotation.to_array().map(|part| (part * f32::from(i16::MAX)).round() as i16),
        )
    }

    /// `None` if no body can have it.
    pub fn pose(&self) -> Option<Pose> {
        let rotation = glam::Vec4::from_array(self.2.map(f32::from)).try_normalize()?;
        let is_possible = Place { position: Some(self.1), ..Place::default() }.is_possible();
        is_possible.then(|| Pose { position: Vec3::from(self.1), rotation: Quat::from_vec4(rotation) })
    }
}
