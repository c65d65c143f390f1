//! What all the parts of a level share.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{GameRules, limits};
use hammerite_rules::Table;
use hammerite_world::Space;

use super::Builder;
use super::pending::Pending;
use crate::document::{HammeriteMap, Store};
use crate::engine::convert::{self, alive};
use crate::engine::script::name;
use crate::settings::BuildSettings;

/// What a level needs of the node that shows it. It calls these only while that node exists.
pub trait LevelOwner {
    /// The level has become out of date.
    fn schedule_update(&self);

    /// Something has gone wrong while the level runs.
    fn add_warning(&self, line: &str);

    fn light_follows_edits(&self) -> bool;

    fn visibility_culling(&self) -> bool;

    /// The camera around which light is worked out first.
    fn light_camera(&self) -> Option<Gd<Camera3D>>;

    /// Emits one of its signals that has no arguments.
    fn announce(&self, signal: &StringName);
}

pub struct LevelContext {
    root: Gd<Node3D>,
    owner: Box<dyn LevelOwner>,
    pub map: Gd<HammeriteMap>,
    pub store: Arc<Store>,
    /// The scale that the level was built at.
    pub space: Space,
    pub rules: GameRules,
    pub settings: Rc<BuildSettings>,
    pub(super) left_out: Rc<RefCell<BTreeSet<EntityId>>>,
    pending: Pending,
    is_retired: Cell<bool>,
    /// Whether a co-op host runs the logic, and this level only shows it.
    pub(super) is_replica: Cell<bool>,
    warnings: RefCell<HashSet<String>>,
}

impl LevelContext {
    pub(super) fn new(root: Gd<Node3D>, owner: Box<dyn LevelOwner>, map: Gd<HammeriteMap>, builder: &Builder) -> Self {
        Self {
            root,
            owner,
            map,
            store: builder.store.clone(),
            space: builder.space,
            rules: builder.rules,
            settings: builder.settings.clone(),
            left_out: builder.left_out.clone(),
            pending: builder.pending.clone(),
            is_retired: Cell::new(false),
            is_replica: Cell::new(false),
            warnings: RefCell::default(),
        }
    }

    /// The node that shows the level, unless a script has freed it, or has cleared or replaced the level.
    pub fn root(&self) -> Option<Gd<Node3D>> {
        alive(&self.root).filter(|_| !self.is_retired.get())
    }

    /// Whether there is a [`Self::root`]. Check it after each call that can reach a script.
    pub fn is_shown(&self) -> bool {
        !self.is_retired.get() && self.root.is_instance_valid()
    }

    pub(super) fn retire(&self) {
        self.is_retired.set(true);
    }

    pub fn schedule_update(&self) {
        if self.is_shown() {
            self.owner.schedule_update();
        }
    }

    pub fn add_warning(&self, line: &str) {
        if self.is_shown() {
            self.owner.add_warning(line);
        }
    }

    /// For what may go wrong in every frame.
    pub fn add_warning_once(&self, line: &str) {
        let has_room = self.warnings.borrow().len() < limits::WARNINGS;
        if has_room && self.warnings.borrow_mut().insert(line.to_owned()) {
            self.add_warning(line);
        }
    }

    pub fn table(&self) -> &'static Table {
        Table::of(self.rules)
    }

    /// A map writes a line break as `\n`.
    pub fn show_message(&self, text: &str, activator: Option<Gd<Node>>) {
        /// More do not fit on a screen, and a label's layout takes quadratic time.
        const MAX_CHARACTERS: usize = 2000;
        let text: String = text.replace("\\n", "\n").chars().take(MAX_CHARACTERS).collect();
        if let Some(mut root) = self.root() {
            root.emit_signal(name!(c"message_shown"), &[text.to_variant(), activator.to_variant()]);
        }
    }

    pub fn is_replica(&self) -> bool {
        self.is_replica.get()
    }

    pub(super) fn light_follows_edits(&self) -> bool {
        self.is_shown() && self.owner.light_follows_edits()
    }

    pub(super) fn visibility_culling(&self) -> bool {
        self.is_shown() && self.owner.visibility_culling()
    }

    /// Where the viewer is, in the map's space.
    pub(super) fn eye(&self) -> Vec3 {
        let Some(root) = self.root() else { return Vec3::ZERO };
        let camera = self.owner.light_camera().filter(|camera| camera.is_inside_tree());
        let in_map = |camera: Gd<Camera3D>| {
            convert::affine(root.get_global_transform())
                .inverse()
                .transform_point3(convert::vec3(camera.get_global_position()))
        };
        camera.map(in_map).filter(|eye| eye.is_finite()).unwrap_or_default()
    }

    pub(super) fn announce(&self, signal: &StringName) {
        if self.is_shown() {
            self.owner.announce(signal);
        }
    }

    /// Has the next update give the entity a new node.
    pub(super) fn request_rebuild(&self, entity: EntityId) {
        self.pending.force(entity);
        self.schedule_update();
    }
}
