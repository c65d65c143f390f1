//! The steps that can be undone and redone.

use std::collections::VecDeque;

use crate::{ChangeSet, Draft, LiveDocument, Object, replay};

/// `Extra` is whatever else the caller has to take back with the step.
pub struct Step<Extra> {
    pub title: String,
    pub changes: ChangeSet,
    pub selection_before: Vec<Object>,
    pub selection_after: Vec<Object>,
    pub extra: Extra,
}

pub struct History<Extra> {
    /// Each with the bytes that it was counted as.
    steps: VecDeque<(Step<Extra>, usize)>,
    /// How many of the steps are done. The rest have been undone.
    done: usize,
    bytes: usize,
    max_bytes: usize,
}

impl<Extra> Default for History<Extra> {
    fn default() -> Self {
        Self::new(Self::DEFAULT_MAX_BYTES)
    }
}

impl<Extra> History<Extra> {
    pub const DEFAULT_MAX_BYTES: usize = 128 << 20;

    /// The oldest steps are forgotten to stay within `max_bytes`. The newest is always kept, however large it is.
    pub fn new(max_bytes: usize) -> Self {
        Self { steps: VecDeque::new(), done: 0, bytes: 0, max_bytes }
    }

    /// An estimate of the memory that the steps keep in use.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds a step that has just been done. What was undone can no longer be redone.
    pub fn push(&mut self, step: Step<Extra>) {
        self.bytes -= self.steps.drain(self.done..).map(|(_, bytes)| bytes).sum::<usize>();
        let selections = size_of_val(&step.selection_before[..]) + size_of_val(&step.selection_after[..]);
        let bytes = size_of_val(&step) + step.title.len() + step.changes.bytes() + selections;
        while self.bytes + bytes > self.max_bytes
            && let Some((_, oldest)) = self.steps.pop_front()
        {
            self.bytes -= oldest;
        }
        self.steps.push_back((step, bytes));
        self.bytes += bytes;
        self.done = self.steps.len();
    }

    pub fn next_undo(&self) -> Option<&Step<Extra>> {
        Some(&self.steps.get(self.done.checked_sub(1)?)?.0)
    }

    pub fn next_redo(&self) -> Option<&Step<Extra>> {
        Some(&self.steps.get(self.done)?.0)
    }

    /// Returns the last step, and the change set that takes it back in `document`. The caller has to apply that.
    pub fn undo(&mut self, document: &LiveDocument) -> Option<(ChangeSet, &Step<Extra>)> {
        self.done = self.done.checked_sub(1)?;
        let (step, _) = self.steps.get_mut(self.done)?;
        let changes = fitted(document, &std::mem::take(&mut step.changes).inverted());
        // A redo then brings back all that the undo removed, with any edits that the game has made to it.
        step.changes = changes.clone().inverted();
        Some((changes, step))
    }

    /// Returns the last step that was undone, and the change set that does it again in `document`.
    pub fn redo(&mut self, document: &LiveDocument) -> Option<(ChangeSet, &Step<Extra>)> {
        let (step, _) = self.steps.get_mut(self.done)?;
        self.done += 1;
        step.changes = fitted(document, &step.changes);
        Some((step.changes.clone(), step))
    }
}

fn fitted(document: &LiveDocument, changes: &ChangeSet) -> ChangeSet {
    let mut draft = Draft::new(document);
    replay(&mut draft, changes);
    draft.finish()
}
