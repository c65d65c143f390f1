//! The level that the map node shows.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;

use crate::engine::connect::Connect;
use crate::engine::script::name;
use crate::level::{Level, RetiredNodes};

#[derive(Default)]
pub struct CurrentLevel {
    /// The level, and what is connected to its map's `changed`.
    shown: RefCell<Option<(Rc<Level>, Callable)>>,
    /// How many passes that make nodes are on the call stack.
    pub assemblies: Depth,
    /// Set while the level waits for the node to enter the tree before it starts.
    pub starts_when_ready: Cell<bool>,
}

/// Counts the calls of some kind that are under way within each other.
#[derive(Default)]
pub struct Depth(Cell<u32>);

pub struct DepthGuard<'a>(&'a Depth);

impl Depth {
    pub fn get(&self) -> u32 {
        self.0.get()
    }

    /// It counts one more until the guard is dropped.
    pub fn enter(&self) -> DepthGuard<'_> {
        self.0.set(self.get() + 1);
        DepthGuard(self)
    }
}

impl Drop for DepthGuard<'_> {
    fn drop(&mut self) {
        self.0.0.set(self.0.get() - 1);
    }
}

fn listen_to_map(level: &Rc<Level>) -> Option<Callable> {
    let weak = Rc::downgrade(level);
    let listener = Callable::from_linked_fn("follow_map", &level.context.root()?, move |_| {
        let Some(level) = weak.upgrade() else { return };
        level.wiring.follow_edits();
        if level.is_out_of_date() {
            level.context.schedule_update();
        }
    });
    level.context.map.clone().connect_to(name!(c"changed"), &listener);
    Some(listener)
}

impl CurrentLevel {
    pub fn get(&self) -> Option<Rc<Level>> {
        self.shown.borrow().as_ref().map(|(level, _)| level.clone())
    }

    /// Ends the former level, and returns its nodes.
    pub fn replace(&self, level: Option<Rc<Level>>) -> Option<RetiredNodes> {
        self.starts_when_ready.set(false);
        let shown = level.and_then(|level| Some((level.clone(), listen_to_map(&level)?)));
        let (former, listener) = self.shown.replace(shown)?;
        if former.context.map.is_connected(name!(c"changed"), &listener) {
            former.context.map.clone().disconnect(name!(c"changed"), &listener);
        }
        Some(former.retire(self.assemblies.get() > 0))
    }

    /// For a node that is being freed, whose children go with it.
    pub fn forget(&self) {
        drop(self.shown.take());
    }
}
