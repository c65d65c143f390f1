//! A built map: its nodes, and what keeps them up to date and running.
//!
//! A first build and an update are the same two steps. The [`Builder`] plans, which can fail but touches no node. An
//! [`Assembly`] then makes, changes and frees nodes as the plan says.

mod assembly;
mod attachments;
mod body_nodes;
mod build_plan;
mod builder;
mod collision;
mod contents;
mod context;
mod costs;
mod culling;
mod instances;
mod light;
mod lightmap_gi;
mod looks;
mod mesh_style;
mod meshes;
mod navigation;
mod new_node;
mod node_names;
mod nodes;
mod pending;
pub mod players;
mod replicas;
mod retire;
pub mod rooms;
mod simulation;
pub mod sounds;
pub mod spawner;
pub mod state;
mod stopwatch;
mod surface;
mod target_names;
mod untyped;
mod visuals;
pub mod wiring;

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::MeshInstance3D;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{Budget, Message, Warnings};
use hammerite_rules::Play;
use hammerite_world::{Context, Drawing, HiddenFaces};

pub use self::assembly::Assembly;
use self::attachments::Attachments;
pub use self::build_plan::BuildPlan;
pub use self::builder::Builder;
use self::contents::Contents;
use self::context::LevelContext;
pub use self::context::LevelOwner;
pub use self::costs::check_body_count;
use self::culling::Culling;
pub use self::light::HammeriteBakedLight;
use self::light::Light;
use self::looks::Looks;
use self::navigation::Navigation;
pub use self::nodes::{BuiltEntity, Nodes};
pub use self::retire::RetiredNodes;
use self::rooms::RoomFinder;
use self::simulation::Simulation;
use self::sounds::Sounds;
use self::spawner::Spawner;
pub use self::stopwatch::Stopwatch;
pub use self::surface::HammeriteSurface;
use self::wiring::Wiring;

use crate::document::HammeriteMap;
use crate::engine::scheduler::Scheduler;
use crate::entity::{Host, HostLevel};
use crate::materials::Style;
use crate::settings::{BodyOptions, BuildSettings};

/// Each part has its own state, and knows only the parts that are listed before it.
pub struct Level {
    pub builder: Rc<Builder>,
    pub context: Rc<LevelContext>,
    pub nodes: Rc<Nodes>,
    pub light: Rc<Light>,
    pub looks: Looks,
    pub contents: Contents,
    pub navigation: Rc<Navigation>,
    pub rooms: Rc<RoomFinder>,
    culling: Rc<Culling>,
    attachments: Rc<Attachments>,
    pub sounds: Rc<Sounds>,
    pub wiring: Rc<Wiring>,
    pub simulation: Rc<Simulation>,
    pub spawner: Spawner,
}

impl Level {
    /// It has no nodes yet. They will be children of `root`.
    pub fn new(
        root: Gd<Node3D>,
        owner: Box<dyn LevelOwner>,
        map: Gd<HammeriteMap>,
        settings: Rc<BuildSettings>,
        editor_active: bool,
    ) -> Rc<Self> {
        let builder = Rc::new(Builder::new(&map, settings));
        builder.pending.set_editor_active(editor_active);
        let context = Rc::new(LevelContext::new(root, owner, map, &builder));
        let nodes = Rc::new(Nodes::new(context.clone(), editor_active));
        let light = Light::new(nodes.clone(), builder.clone());
        let looks = Looks::new(nodes.clone(), builder.clone(), light.clone());
        let contents = Contents::new(nodes.clone());
        let navigation = Navigation::new(nodes.clone(), builder.clone());
        let rooms = RoomFinder::new(nodes.clone(), builder.clone());
        let culling = Culling::new(nodes.clone(), rooms.clone());
        let attachments = Attachments::new(nodes.clone());
        let sounds = Sounds::new(context.clone());
        let wiring = Wiring::new(nodes.clone(), attachments.clone(), sounds.clone());
        let simulation = Simulation::new(nodes.clone(), wiring.clone(), sounds.clone());
        Rc::new(Self {
            builder,
            context,
            nodes,
            light,
            looks,
            contents,
            navigation,
            rooms,
            culling,
            attachments,
            sounds,
            wiring,
            simulation,
            spawner: Spawner::default(),
        })
    }

    /// Whether the map has been edited since the last plan, or nodes have asked to be made again.
    pub fn is_out_of_date(&self) -> bool {
        self.builder.pending.has_work() || self.has_other_scale_or_rules() || self.has_other_store()
    }

    /// A level cannot follow a change of scale or of game rules. It has to be built anew.
    pub fn has_other_scale_or_rules(&self) -> bool {
        let LevelContext { space, rules, store, settings, .. } = &*self.context;
        *space != store.space() || *rules != settings.game_rules(&store.document())
    }

    /// Nor can it follow a map that has been given other contents, as by a reload.
    pub fn has_other_store(&self) -> bool {
        !Arc::ptr_eq(&self.context.store, &self.context.map.bind().store())
    }

    /// Plans whatever is out of date, which at first is everything. It fails as soon as that is known to cost more than
    /// `budget`.
    pub async fn plan(
        &self,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
        stopwatch: &mut Stopwatch,
    ) -> Result<BuildPlan, Message> {
        let shown = builder::Shown { world: self.nodes.world_drawing(), luxel: self.light.mesh_luxel() };
        self.builder.plan(shown, budget, scheduler, warnings, stopwatch).await
    }

    pub fn set_editor_active(&self, active: bool) {
        self.builder.pending.set_editor_active(active);
        self.context.schedule_update();
        self.nodes.set_editor_active(active);
    }

    pub fn play(&self) -> Play {
        self.builder.play.get()
    }

    /// Has the next update build the entities of another skill or game mode.
    pub fn set_play(&self, play: Play) {
        if self.builder.play.replace(play) != play {
            self.builder.pending.plan_everything();
        }
    }

    /// Has the next update look for unreachable faces, if an edit has put that off.
    pub fn search_for_unreachable_faces(&self) {
        if self.context.settings.build.hidden_faces == HiddenFaces::Unreachable && self.builder.pending.request_search()
        {
            self.context.schedule_update();
        }
    }

    /// Returns the level to how it was built. The nodes that the game has freed are made again by the next update.
    pub fn reset(&self) {
        self.simulation.reset();
        self.spawner.remove(self, |_| true);
    }

    /// Ends the level, and gives up its nodes. It `is_busy` if one of them may be entering the tree just now.
    pub fn retire(&self, is_busy: bool) -> RetiredNodes {
        self.context.retire();
        let nodes = self.nodes.take_all();
        self.simulation.update_clock();
        self.light.remove();
        self.looks.sky_and_fog.remove();
        self.navigation.remove();
        self.rooms.remove();
        self.culling.remove();
        self.sounds.reset();
        RetiredNodes::new(nodes, is_busy)
    }
}

impl HostLevel for Level {
    fn joined_mesh(&self, drawing: &Drawing, context: &Context, options: &BodyOptions) -> Option<Gd<MeshInstance3D>> {
        self.light.mesh_maker().joined_mesh(drawing, context, options)
    }

    fn modulate_light(&self, entity: EntityId, modulation: f64) {
        self.light.modulate(entity, modulation);
    }

    fn update_look(&self, host: &Host) {
        self.looks.update(host);
    }

    fn restyle(&self, host: &Host, style: Style) {
        self.looks.restyle(host, style);
    }

    fn request_rebuild(&self, entity: EntityId) {
        if self.nodes.get(entity).is_some_and(|entity| !entity.is_spawned) {
            self.context.request_rebuild(entity);
        }
    }
}
