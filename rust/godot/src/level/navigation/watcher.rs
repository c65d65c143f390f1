//! Notices when the level's entities change what they add to the navigation mesh.
//!
//! It asks them, a few in each frame. That follows every way in which a door can be locked or a wall can vanish, and
//! leaves a script nothing to announce.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hammerite_map::Entity;
use hammerite_world::navigation::Scene;
use rustc_hash::FxHashMap;

use super::hooks::{Contribution, LinkRequest, Participant};
use crate::entity::Host;
use crate::level::Nodes;

const ENTITIES_PER_FRAME: usize = 32;
/// Godot compares each link with every polygon whenever the navigation map changes.
pub const MAX_LINKS: usize = 512;

/// All that a bake depends on.
#[derive(Clone, PartialEq)]
pub struct Survey {
    pub scene: Scene,
    /// One for each of the scene's links.
    pub links: Vec<LinkRequest>,
    pub has_too_many_links: bool,
}

struct Watched {
    participant: Participant,
    last: RefCell<Contribution>,
}

/// An entity that need not be looked at again until it is edited.
struct Known {
    /// Keeps another host from getting its address.
    _host: Rc<Host>,
    data: Arc<Entity>,
    watched: Option<Rc<Watched>>,
}

pub struct Watcher {
    nodes: Rc<Nodes>,
    collision_mask: u32,
    /// The version of `nodes` at which the entities were listed.
    version: Cell<Option<(u64, u64)>>,
    /// By the address of the host.
    known: RefCell<FxHashMap<usize, Known>>,
    watched: RefCell<Rc<[Rc<Watched>]>>,
    next: Cell<usize>,
    entities: RefCell<Option<Arc<[Arc<Entity>]>>>,
}

impl Watcher {
    pub fn new(nodes: Rc<Nodes>, collision_mask: u32) -> Self {
        let (version, known, watched, next, entities) = Default::default();
        Self { nodes, collision_mask, version, known, watched, next, entities }
    }

    /// The map has been edited.
    pub fn note_update(&self) {
        self.version.set(None);
        self.entities.take();
    }

    pub fn forget(&self) {
        self.note_update();
        drop((self.known.take(), self.watched.take()));
    }

    fn nodes_version(&self) -> (u64, u64) {
        (self.nodes.version(), self.nodes.standing_spawns())
    }

    fn list_entities(&self) {
        self.version.set(Some(self.nodes_version()));
        let (mut former, mut known, mut watched) = (self.known.take(), FxHashMap::default(), Vec::new());
        for entity in self.nodes.entities() {
            let Some(host) = entity.host() else { continue };
            let address = Rc::as_ptr(&host).addr();
            let watch = |participant| Rc::new(Watched { participant, last: RefCell::default() });
            let data = entity.data();
            let entry = match former.remove(&address).filter(|known| Arc::ptr_eq(&known.data, &data)) {
                Some(known) => known,
                None => Known { _host: host, data, watched: Participant::new(&entity, self.collision_mask).map(watch) },
            };
            watched.extend(entry.watched.clone());
            known.insert(address, entry);
        }
        self.known.replace(known);
        self.watched.replace(watched.into());
    }

    /// Returns whether the entity's answer is another than the last.
    fn ask(&self, watched: &Watched) -> bool {
        let Some(root) = self.nodes.context.root() else { return false };
        let now = watched.participant.contribution(&root, self.collision_mask);
        watched.last.replace(now) != *watched.last.borrow()
    }

    /// Asks the next few entities, and returns whether a survey may now give another result.
    pub fn has_news(&self) -> bool {
        let (watched, first) = (self.watched.borrow().clone(), self.next.get());
        let count = watched.len().min(ENTITIES_PER_FRAME);
        self.next.set((first + count) % watched.len().max(1));
        self.version.get() != Some(self.nodes_version())
            || (first..first + count).any(|index| self.ask(&watched[index % watched.len()]))
    }

    /// Asks every entity. Returns `None` if the level has no world.
    pub fn survey(&self) -> Option<Survey> {
        if self.version.get() != Some(self.nodes_version()) {
            self.list_entities();
        }
        let (watched, mut obstacles, mut links) = (self.watched.borrow().clone(), Vec::new(), Vec::new());
        for watched in watched.iter() {
            self.ask(watched);
            let last = watched.last.borrow();
            obstacles.extend(last.obstacle.clone());
            links.extend_from_slice(&last.links);
        }
        // The faces of props can be read only in the tree.
        if self.nodes.context.root().is_none_or(|root| !root.is_inside_tree()) {
            self.forget();
        }
        let has_too_many_links = links.len() > MAX_LINKS;
        links.truncate(MAX_LINKS);
        let world = self.nodes.world()?.with_body(|body| body.model.clone())?;
        let list = || self.nodes.map_entities().iter().map(|entity| entity.data()).collect();
        let entities = self.entities.borrow_mut().get_or_insert_with(list).clone();
        let scene = Scene { world, entities, obstacles, links: links.iter().map(|link| link.ends).collect() };
        Some(Survey { scene, links, has_too_many_links })
    }
}
