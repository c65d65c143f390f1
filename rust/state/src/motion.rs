//! Moves an entity smoothly on a client, between the poses that the host has sent.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

/// In metres per second. An entity that has moved faster has been teleported, and is not shown in between.
const MAX_SPEED: f32 = 100.0;
/// A client that falls further behind than this drops the oldest poses.
const MAX_POSES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

/// The poses of one entity, each with the host's time in seconds.
#[derive(Default)]
pub struct Motion {
    poses: VecDeque<(f64, Pose)>,
    /// Whether the last pose has been returned. It stays, so that an older one that comes late cannot take its place.
    is_at_rest: bool,
}

impl Motion {
    /// Poses may arrive in any order.
    pub fn add(&mut self, time: f64, pose: Pose) {
        let index = self.poses.partition_point(|(other, _)| *other <= time);
        if self.is_at_rest && index == 0 {
            return;
        }
        self.poses.insert(index, (time, pose));
        self.is_at_rest = false;
        if self.poses.len() > MAX_POSES {
            self.poses.pop_front();
        }
    }

    /// Returns the pose at `time`, and forgets the earlier ones. It is `None` before the first pose, and once the last
    /// has been returned.
    pub fn advance(&mut self, time: f64) -> Option<Pose> {
        while self.poses.get(1).is_some_and(|(next, _)| *next <= time) {
            self.poses.pop_front();
        }
        let (start, from) = self.poses.front().copied().filter(|(start, _)| *start <= time && !self.is_at_rest)?;
        let Some(&(end, to)) = self.poses.get(1) else {
            self.is_at_rest = true;
            return Some(from);
        };
        if from.position.distance(to.position) > MAX_SPEED * (end - start) as f32 {
            return Some(from);
        }
        let share = ((time - start) / (end - start)) as f32;
        Some(Pose {
            position: from.position.lerp(to.position, share),
            rotation: from.rotation.slerp(to.rotation, share),
        })
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }
}
