//! The steps that can be undone and redone.

use std::collections::VecDeque;

pub struct History<S> {
    steps: VecDeque<S>,
    /// How many of them are done.
    done: usize,
}

impl<S> Default for History<S> {
    fn default() -> Self {
        Self { steps: VecDeque::new(), done: 0 }
    }
}

impl<S> History<S> {
    /// Steps that are kept. Each holds only what it changed.
    pub const LONGEST: usize = 10_000;

    /// What was undone can no longer be redone.
    pub fn push(&mut self, step: S) {
        self.steps.truncate(self.done);
        self.steps.push_back(step);
        if self.steps.len() > Self::LONGEST {
            self.steps.pop_front();
        }
        self.done = self.steps.len();
    }

    pub fn next_undo(&self) -> Option<&S> {
        self.steps.get(self.done.checked_sub(1)?)
    }

    pub fn next_redo(&self) -> Option<&S> {
        self.steps.get(self.done)
    }

    /// The step that the caller is to take back.
    pub fn undo(&mut self) -> Option<&S> {
        self.done = self.done.checked_sub(1)?;
        self.steps.get(self.done)
    }

    /// The step that the caller is to take again.
    pub fn redo(&mut self) -> Option<&S> {
        let step = self.steps.get(self.done)?;
        self.done += 1;
        Some(step)
    }
}
