//! The light that a level shows, with its switches and its movers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hammerite_edit::EntityId;
use hammerite_light::Bake;

use super::display::Display;
use super::movers::Mover;
use super::survey::LevelLights;
use super::switches::Switches;
use crate::level::Nodes;

pub struct ShownLight {
    nodes: Rc<Nodes>,
    /// `None` while the level has no baked light.
    display: RefCell<Option<Display>>,
    pub switches: RefCell<Switches>,
    /// They are listed when they are first needed after an edit.
    movers: RefCell<Option<Vec<Mover>>>,
    /// Set when something has changed that only [`Self::refresh`] shows.
    pub needs_refresh: Cell<bool>,
}

impl ShownLight {
    pub fn new(nodes: Rc<Nodes>) -> Self {
        let (display, switches, movers, needs_refresh) = Default::default();
        Self { nodes, display, switches, movers, needs_refresh }
    }

    /// `change` must not call scripts.
    pub fn with_display<R>(&self, change: impl FnOnce(&mut Display) -> R) -> Option<R> {
        self.display.borrow_mut().as_mut().map(change)
    }

    pub fn bake(&self) -> Option<Arc<Bake>> {
        self.with_display(|display| display.bake().clone())
    }

    /// Each light keeps its modulation, unless there is no more light.
    pub fn replace(&self, display: Option<Display>) {
        if display.is_none() {
            self.switches.take();
        }
        self.forget_movers();
        drop(self.display.replace(display));
    }

    pub fn forget_movers(&self) {
        self.movers.take();
    }

    /// Finds each entity's light in the bake. Returns the entities that have become baked lights, or have ceased to be.
    pub fn match_lights(&self, lights: &LevelLights, follows_edits: bool) -> Vec<EntityId> {
        let match_up = |display: &mut Display| {
            let mut switches = self.switches.borrow_mut();
            let changed = switches.match_up(lights, display.bake(), follows_edits);
            switches.apply(&mut display.lightmap.mixer);
            changed
        };
        self.needs_refresh.set(true);
        self.with_display(match_up).unwrap_or_default()
    }

    /// Returns whether the light needs a switch that it has not been given yet.
    pub fn modulate(&self, entity: EntityId, modulation: f32) -> bool {
        let modulate =
            |it: &mut Display| self.switches.borrow_mut().modulate(entity, modulation, &mut it.lightmap.mixer);
        self.with_display(modulate) == Some(true)
    }

    /// The level must have all of its nodes.
    pub fn follow_movers(&self) {
        self.with_display(|display| {
            for mover in self.movers.borrow_mut().get_or_insert_with(|| Mover::all(&self.nodes)) {
                if mover.follow(&mut display.lightmap) {
                    self.needs_refresh.set(true);
                }
            }
        });
    }

    pub fn refresh(&self) {
        self.needs_refresh.set(false);
        // New light is left to the relight, which has a share of each frame for it.
        self.with_display(|display| display.refresh(|| false));
    }
}
