//! The editor's methods for undo, redo and repeating.

use godot::prelude::*;
use hammerite_edit::commands::repeat::{self, Repeats};

use super::HammeriteEditor;
use crate::editor::clipboard;
use crate::editor::session::Session;

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Undoes the last step, and restores the selection from before it.
    #[func(gd_self)]
    fn undo(this: Gd<Self>) -> bool {
        Self::controller(&this).act(Session::undo).is_some()
    }

    /// Redoes the last step that was undone.
    #[func(gd_self)]
    fn redo(this: Gd<Self>) -> bool {
        Self::controller(&this).act(Session::redo).is_some()
    }

    /// Begins an undo step that holds every change until `end_step`, whether it is made by a command or through the
    /// map's own classes.
    ///
    /// Steps may nest. A step that changes nothing is dropped. Inside a command, such as in an entity's hook,
    /// `begin_step` and `end_step` do nothing.
    #[func(gd_self)]
    fn begin_step(this: Gd<Self>, title: GString) {
        if let Some(session) = Self::controller(&this).session_to_edit().ok().filter(|session| !session.is_busy()) {
            session.begin_step(&title.to_string());
        }
    }

    /// Undoes what the open step has done so far, including its changes to the selection, and leaves the step open. A
    /// drag calls this before it tries each new position.
    #[func(gd_self)]
    fn rewind_step(this: Gd<Self>) {
        Self::controller(&this).act(Session::rewind_step);
    }

    /// Ends the step that `begin_step` began, and returns whether there was such a step. It does not change `error`.
    #[func(gd_self)]
    fn end_step(this: Gd<Self>) -> bool {
        let controller = Self::controller(&this);
        if !controller.session().is_some_and(|session| !session.is_busy() && session.has_open_step()) {
            return false;
        }
        let error = controller.notifier.error();
        controller.act(|session| {
            session.end_step();
            Ok(())
        });
        controller.notifier.set_error(error);
        true
    }

    /// Does the latest moves, turns, scalings and duplicates again, to the present selection. Those are the ones that
    /// were done in a row, with no other edit and no change of selection between them.
    #[func(gd_self)]
    fn repeat_steps(this: Gd<Self>) -> bool {
        let repeat = |session: &Session| {
            let repeats = session.repeats.borrow().clone();
            clipboard::run_copying(session, |command| repeat::again(command, &repeats))
        };
        Self::controller(&this).step("Repeat", repeat).is_some()
    }

    /// Forgets what `repeat_steps` would do. This is not an undo step.
    #[func(gd_self)]
    fn clear_repeated_steps(this: Gd<Self>) {
        Self::query(&this, |session| session.repeats.replace(Repeats::default()));
    }
}
