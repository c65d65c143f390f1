//! Undo and redo.

use std::rc::Rc;

use godot::prelude::*;

use super::HammeriteEditor;
use super::objects::Object;
use super::session::Session;
use crate::document::{Delta, HammeriteEntity, Side};

pub enum Action {
    Document(Delta),
    /// A runtime property's value before and after.
    Runtime(Gd<HammeriteEntity>, StringName, [Variant; 2]),
}

impl Action {
    pub fn apply(&self, session: &Session, side: Side) {
        match self {
            Self::Document(delta) => delta.apply(&session.map, side),
            Self::Runtime(entity, key, values) => {
                let host = session.level().and_then(|level| level.host_of(entity));
                host.iter().for_each(|host| host.set_runtime_property(key, values[side as usize].clone()));
            }
        }
    }
}

pub struct Step {
    title: String,
    pub actions: Vec<Action>,
    selections: [Vec<Object>; 2],
}

impl Session {
    /// Answers with how many actions the step has so far.
    pub fn begin(&self, title: &str) -> usize {
        let selections = [self.selection.borrow().clone(), Vec::new()];
        let mut open = self.open_step.borrow_mut();
        let (step, depth) = open.get_or_insert((Step { title: title.to_owned(), actions: Vec::new(), selections }, 0));
        *depth += 1;
        step.actions.len()
    }

    /// Takes back all but the first `kept` actions of the open step.
    pub fn rewind(&self, kept: usize) {
        self.record();
        let actions = self.open_step.borrow_mut().as_mut().map(|(step, _)| step.actions.split_off(kept));
        self.replay(actions.iter().flatten().rev(), Side::Before);
    }

    pub fn end(&self) {
        self.record();
        let is_last = |(_, depth): &mut (Step, u32)| {
            *depth -= 1;
            *depth == 0
        };
        let Some((mut step, _)) = self.open_step.borrow_mut().take_if(is_last) else { return };
        if !step.actions.is_empty() {
            step.selections[1] = self.selection.borrow().clone();
            self.history.borrow_mut().push(Rc::new(step));
        }
    }
}

impl HammeriteEditor {
    fn travel(this: &Gd<Self>, side: Side) -> bool {
        let travel = |session: &Session| {
            if session.open_step.borrow().is_some() {
                return Err("Another edit is under way".into());
            }
            let step = match side {
                Side::Before => session.history.borrow_mut().undo().cloned().ok_or("There is nothing to undo")?,
                Side::After => session.history.borrow_mut().redo().cloned().ok_or("There is nothing to redo")?,
            };
            match side {
                Side::Before => session.replay(step.actions.iter().rev(), side),
                Side::After => session.replay(step.actions.iter(), side),
            }
            session.selection.replace(step.selections[side as usize].clone());
            Ok(())
        };
        Self::act(this, travel).is_some()
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Takes back the last step, and selects what was selected before it.
    #[func(gd_self)]
    fn undo(this: Gd<Self>) -> bool {
        Self::travel(&this, Side::Before)
    }

    /// Takes the last step that was undone again.
    #[func(gd_self)]
    fn redo(this: Gd<Self>) -> bool {
        Self::travel(&this, Side::After)
    }

    /// The title of the step that `undo` would take back, or "".
    #[func(gd_self)]
    fn get_undo_title(this: Gd<Self>) -> GString {
        let title = |session: Rc<Session>| Some(GString::from(&session.history.borrow().next_undo()?.title));
        Self::session(&this).and_then(title).unwrap_or_default()
    }

    /// The title of the step that `redo` would take, or "".
    #[func(gd_self)]
    fn get_redo_title(this: Gd<Self>) -> GString {
        let title = |session: Rc<Session>| Some(GString::from(&session.history.borrow().next_redo()?.title));
        Self::session(&this).and_then(title).unwrap_or_default()
    }

    /// Makes one step of all that changes until `end_step`, by commands or through the document's own classes.
    /// Steps may nest. One that changes nothing is dropped. Within a command, as in an entity's hook, both do nothing.
    #[func(gd_self)]
    fn begin_step(this: Gd<Self>, title: GString) {
        if let Some(session) = Self::session_to_edit(&this).ok().filter(|session| !session.is_busy.get()) {
            session.record();
            session.begin(&title.to_string());
        }
    }

    /// Takes back what the open step has done so far, its selecting too, and leaves it open. A drag does this before
    /// each new try.
    #[func(gd_self)]
    fn rewind_step(this: Gd<Self>) {
        Self::act(&this, |session| {
            let selection = session.open_step.borrow().as_ref().map(|(step, _)| step.selections[0].clone());
            session.selection.replace(selection.ok_or("No step has been begun")?);
            session.rewind(0);
            Ok(())
        });
    }

    /// Ends what `begin_step` began, and answers whether there was such a step. It leaves `error` as it is.
    #[func(gd_self)]
    fn end_step(this: Gd<Self>) -> bool {
        let session = Self::session(&this).filter(|it| !it.is_busy.get() && it.open_step.borrow().is_some());
        let Some(error) = session.map(|_| this.bind().error.clone()) else { return false };
        Self::act(&this, |session| {
            session.end();
            Ok(())
        });
        crate::convert::alive(&this).into_iter().for_each(|mut this| this.bind_mut().error = error.clone());
        true
    }
}
