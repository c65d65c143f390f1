//! Does the last moves, turns and duplicates again, as for the steps of a spiral stair.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Command, clipboard, linked, transforms};
use crate::{EntityId, Refusal};

#[derive(Clone, Copy, Debug)]
pub enum Repeatable {
    Transform(DAffine3),
    Duplicate(DVec3),
    DuplicateLinked(DVec3),
}

/// The latest run of steps that can be repeated.
#[derive(Clone, Debug, Default)]
pub struct Repeats {
    /// The history keeps a copy for each step, so most copies share this.
    steps: Arc<Vec<Repeatable>>,
    /// Whether the next step begins another run.
    has_ended: bool,
}

impl Repeats {
    /// A longer run is no pattern that anyone would repeat.
    const MAX_STEPS: usize = 64;

    /// Call it when the author selects something else.
    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// Adds what a command has done. One that cannot be repeated ends the run.
    pub fn follow(&mut self, done: &[Repeatable]) {
        if done.is_empty() {
            return self.end();
        }
        if self.has_ended || self.steps.len() >= Self::MAX_STEPS {
            *self = Self::default();
        }
        let steps = Arc::make_mut(&mut self.steps);
        for &step in done {
            match (steps.last_mut(), step) {
                (Some(Repeatable::Transform(earlier)), Repeatable::Transform(later)) => *earlier = later * *earlier,
                _ => steps.push(step),
            }
        }
    }
}

/// Does the run again, to the selection. Returns each entity that was copied, with its copy.
pub fn again(command: &mut Command, repeats: &Repeats) -> Result<Vec<(EntityId, EntityId)>, Refusal> {
    if repeats.steps.is_empty() {
        return Err("There is no move, turn or duplicate to repeat".into());
    }
    let mut copies = Vec::new();
    for &step in repeats.steps.iter() {
        match step {
            Repeatable::Transform(change) => transforms::apply_to_selection(command, &change)?,
            Repeatable::Duplicate(offset) => copies.extend(clipboard::duplicate(command, offset)?),
            Repeatable::DuplicateLinked(offset) => copies.extend(linked::duplicate(command, offset)?),
        }
    }
    // The run stays as it is, to be repeated once more.
    command.repeatable.clear();
    Ok(copies)
}
