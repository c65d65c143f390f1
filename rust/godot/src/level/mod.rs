//! A built map: its nodes, and what is needed to bring them up to date after an edit.
//!
//! A first build and an update are the same two steps. `plan` does all that can fail, and touches no
//! node; `assemble` then makes the difference.

mod assemble;
mod bodies;
mod clock;
mod costs;
mod editing;
mod io;
mod light;
mod lookup;
mod meshes;
mod parts;
mod plan;
mod reshape;
mod simulation;
mod surface;
mod visuals;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use hammerite_map::{Entity, Group, GroupId, State};
use hammerite_world::{Context, Role, Space};
use rustc_hash::FxHashMap;

pub use self::io::{Parameter, Request};
pub use self::light::HammeriteBakedLight;
pub use self::plan::Plan;
pub use self::surface::HammeriteSurface;
use crate::convert::alive;
use crate::document::{Change, HammeriteEntity, HammeriteMap, Home};
use crate::entity::{Blueprint, HammeriteEntityComponent, Host};
use crate::map_3d::HammeriteMap3D;
use crate::materials::Library;
use crate::pace::Pace;
use crate::settings::Recipe;

/// An entity, or a light group.
type LightKey = (Option<InstanceId>, String);

pub struct Level {
    owner: Gd<HammeriteMap3D>,
    pub map: Gd<HammeriteMap>,
    pub home: Arc<Home>,
    pub space: Space,
    recipe: Rc<Recipe>,
    library: RefCell<Library>,
    /// By classname, and by whether the entity has brushes, which decides a fallback.
    blueprints: RefCell<HashMap<(String, bool), Rc<Blueprint>>>,
    built: RefCell<Built>,
    names: RefCell<lookup::Names>,
    io: io::Io,
    lighting: RefCell<Option<light::Lighting>>,
    light_handles: RefCell<HashMap<LightKey, Gd<HammeriteBakedLight>>>,
    clock: RefCell<Option<Callable>>,
    tickers: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// The document's layout revision that the nodes show.
    revision: Cell<u64>,
    /// The document's edits and the context of the last plan, once that has been carried out.
    assembled: RefCell<Option<(u64, Arc<Context>)>>,
    /// Set by what changes the nodes without changing the document.
    is_stale: Cell<bool>,
    /// The document's edits when the world was last built from nothing, and whether the next update is to do that.
    searched: Cell<u64>,
    wants_search: Cell<bool>,
    pub resets: Cell<u64>,
    is_retired: Cell<bool>,
    pub is_running: Cell<bool>,
    editor_active: Cell<bool>,
}

#[derive(Default)]
struct Built {
    /// In the map's order, with what each instance places after it.
    items: Vec<Rc<Item>>,
    by_entity: FxHashMap<InstanceId, Rc<Item>>,
    groups: Vec<Group>,
    group_nodes: HashMap<GroupId, Gd<Node3D>>,
    /// Each `func_instance`, and the entities that it placed.
    instances: Vec<(Arc<Entity>, Vec<Gd<HammeriteEntity>>)>,
    /// How many nodes have been given each name.
    node_names: HashMap<String, u32>,
    /// Whether what the author has hidden was left undrawn.
    hides_hidden: bool,
}

/// One entity that is part of the build.
struct Item {
    entity: Gd<HammeriteEntity>,
    blueprint: Rc<Blueprint>,
    role: Role,
    /// With what it inherits from its groups.
    state: Cell<State>,
    /// As the last plan saw it. An edit moves it elsewhere, even if only this points to it.
    planned: RefCell<std::sync::Weak<Entity>>,
    /// As it was when its brushes were last built; `None` if it had none.
    shaped: RefCell<Option<Arc<Entity>>>,
    /// `None` for one that is part of the world, or whose node is yet to be made.
    host: RefCell<Option<Rc<Host>>>,
    /// What its node was named, which is taken even once the game has freed that.
    name: RefCell<String>,
    wants_rebuild: Cell<bool>,
    outlets: RefCell<io::Outlets>,
}

impl Item {
    fn host(&self) -> Option<Rc<Host>> {
        self.host.borrow().clone()
    }
}

/// Seconds spent on each stage of a load, in order.
#[derive(Clone)]
pub struct Stopwatch {
    last: Instant,
    pub stages: Vec<(&'static str, f64)>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { last: Instant::now(), stages: Vec::new() }
    }
}

impl Stopwatch {
    /// Charges `stage` with the time since the last call.
    pub fn lap(&mut self, stage: &'static str) {
        let seconds = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f64();
        match self.stages.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, total)) => *total += seconds,
            None => self.stages.push((stage, seconds)),
        }
    }
}

/// Logs an error if it is not.
pub fn is_on_main_thread() -> bool {
    let is_main = godot::init::is_main_thread();
    if !is_main {
        godot_error!("Hammerite: a level and its entity I/O run on the main thread; use call_deferred()");
    }
    is_main
}

/// Whether the physics server is reporting contacts, during which no body may leave the tree.
fn is_in_physics_callback(node: &Gd<Node>) -> bool {
    // The engine counts a physics frame before that report, and the tree counts it after.
    let engine = Engine::singleton();
    let is_behind = |tree: Gd<SceneTree>| tree.get_frame() as u64 != engine.get_physics_frames();
    engine.is_in_physics_frame() && node.is_inside_tree() && node.get_tree_or_null().is_some_and(is_behind)
}

/// Frees a node safely whatever is calling. It leaves the tree at once where Godot allows that.
fn retire(node: &Gd<Node3D>, is_busy: bool) {
    let Some(mut node) = alive(node) else { return };
    node.queue_free();
    let Some(mut parent) = node.get_parent() else { return };
    if is_busy || is_in_physics_callback(&parent) || (parent.is_inside_tree() && !parent.is_node_ready()) {
        // Its successor wants its name.
        let name = format!("retired_{}", node.instance_id());
        node.set_name(&name);
        alive(&node).into_iter().for_each(|mut node| node.hide());
    } else {
        parent.remove_child(&node);
    }
}

impl Level {
    /// With no nodes yet.
    pub fn new(
        owner: Gd<HammeriteMap3D>,
        mut map: Gd<HammeriteMap>,
        recipe: Rc<Recipe>,
        editor_active: bool,
    ) -> Rc<Self> {
        map.bind_mut().follow(&recipe);
        let home = map.bind().home.clone();
        Rc::new(Self {
            owner,
            map,
            space: home.space(),
            home,
            library: RefCell::new(Library::new(recipe.materials.clone())),
            recipe,
            blueprints: RefCell::default(),
            built: RefCell::default(),
            names: RefCell::default(),
            io: io::Io::default(),
            lighting: RefCell::default(),
            light_handles: RefCell::default(),
            clock: RefCell::default(),
            tickers: RefCell::default(),
            revision: Cell::default(),
            assembled: RefCell::default(),
            is_stale: Cell::default(),
            searched: Cell::default(),
            wants_search: Cell::default(),
            resets: Cell::default(),
            is_retired: Cell::default(),
            is_running: Cell::default(),
            editor_active: Cell::new(editor_active),
        })
    }

    /// Of the same map, with the same textures, and never given nodes.
    fn twin(&self) -> Option<Rc<Self>> {
        let twin = Self::new(alive(&self.owner)?, self.map.clone(), self.recipe.clone(), false);
        twin.library.replace(self.library.borrow().clone());
        twin.blueprints.replace(self.blueprints.borrow().clone());
        Some(twin)
    }

    /// The node that shows it, unless a script has cleared, replaced or freed that.
    pub fn owner(&self) -> Option<Gd<HammeriteMap3D>> {
        alive(&self.owner).filter(|_| !self.is_retired.get())
    }

    pub fn is_out_of_date(&self) -> bool {
        self.is_stale.get() || self.revision.get() != self.home.revision(Change::Layout)
    }

    pub fn mark_stale(&self) {
        self.is_stale.set(true);
        self.owner().into_iter().for_each(HammeriteMap3D::schedule_update);
    }

    fn items(&self) -> Vec<Rc<Item>> {
        self.built.borrow().items.clone()
    }

    /// The nodes that stand, in the map's order. Each is checked as its turn comes.
    pub fn hosts(&self) -> impl Iterator<Item = Rc<Host>> {
        let hosts = self.items().into_iter().filter_map(|item| item.host());
        hosts.take_while(|_| self.owner().is_some()).filter(|host| host.standing().is_some())
    }

    pub fn host_of(&self, entity: &Gd<HammeriteEntity>) -> Option<Rc<Host>> {
        self.built.borrow().by_entity.get(&entity.instance_id())?.host()
    }

    fn world(&self) -> Option<Rc<Host>> {
        self.built.borrow().items.first()?.host()
    }

    /// In the map's space.
    pub fn leak(&self) -> PackedVector3Array {
        let drawing = self.world().and_then(|host| host.with_body(|body| body.drawing.clone())).flatten();
        let path = drawing.iter().flat_map(|(drawing, _)| drawing.leak());
        crate::convert::vectors(path.map(|&point| self.space.position(point)))
    }

    pub fn group_node(&self, id: GroupId) -> Option<Gd<Node3D>> {
        self.built.borrow().group_nodes.get(&id).and_then(alive)
    }

    /// Those of its groups and entities.
    pub fn nodes(&self) -> Vec<Gd<Node3D>> {
        let built = self.built.borrow();
        built
            .group_nodes
            .values()
            .filter_map(alive)
            .chain(built.items.iter().filter_map(|it| it.host()?.node()))
            .collect()
    }

    /// The files that its instances were read from.
    pub fn instance_files(&self) -> std::collections::BTreeSet<String> {
        let built = self.built.borrow();
        built.instances.iter().flat_map(|(_, placed)| placed).map(|it| it.bind().data.file.to_string()).collect()
    }

    /// Ends it, and gives up its nodes.
    pub fn retire(self: &Rc<Self>, is_busy: bool) -> Ruins {
        self.is_retired.set(true);
        let built = self.built.take();
        let nodes = built.items.iter().filter_map(|item| item.host()?.node());
        self.wind_clock();
        drop(self.lighting.take());
        Ruins { nodes: built.group_nodes.into_values().chain(nodes).collect(), is_busy }
    }
}

/// The nodes of a level that has ended. Those that are left when this is dropped are freed then.
pub struct Ruins {
    nodes: Vec<Gd<Node3D>>,
    /// Whether one of them may be entering the tree just now.
    is_busy: bool,
}

impl Ruins {
    /// Frees a few in each frame.
    pub async fn clear_away(mut self, pace: &Pace) {
        /// A node with more children loses them one by one.
        const MANY: i32 = 8;
        self.is_busy = false;
        while let Some(node) = self.nodes.last().filter(|_| pace.is_by_frames()).map(alive) {
            let child = node.as_ref().filter(|node| node.get_child_count() > MANY && node.get_script().is_none());
            match child.and_then(|node| node.get_child(-1)) {
                Some(child) => child.free(),
                None => self.nodes.pop().as_ref().and_then(alive).into_iter().for_each(Gd::free),
            }
            pace.breathe().await;
        }
    }
}

impl Drop for Ruins {
    fn drop(&mut self) {
        // From the end, as Godot renumbers the children that come after one that is removed.
        self.nodes.iter().rev().for_each(|node| retire(node, self.is_busy));
    }
}
