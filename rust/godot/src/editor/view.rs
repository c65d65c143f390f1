//! Keeps the shapes that an author sees and points at up to date with the map and its nodes.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, LazyLock};

use glam::DVec3;
use godot::classes::{ArrayMesh, Engine};
use godot::prelude::*;
use hammerite_edit::selection::Members;
use hammerite_edit::{Dirty, EntityId, Item, Object, Scene};
use hammerite_world::Bounds;
use hammerite_world::rules::Rules;

use super::session::Session;
use super::wireframe::Wireframe;
use crate::document::{Area, HammeriteEntity, Store, Subscription, handles};
use crate::engine::convert;
use crate::level::Level;
use crate::map_3d::HammeriteMap3D;

pub struct View {
    dirty: Subscription<Dirty<Object>>,
    scene: RefCell<Scene>,
    /// `None` until the scene is first asked for.
    seen: Cell<Option<LevelState>>,
    is_updating: Cell<bool>,
    /// One for the solid views, and one for the flat ones.
    wireframes: RefCell<[Wireframe; 2]>,
}

/// What the scene depends on besides the document.
#[derive(Clone, Copy, PartialEq)]
struct LevelState {
    /// A new build may have another scale and other texture rules.
    builds: Option<u64>,
    nodes_version: Option<u64>,
    /// The present frame while the world runs, since nodes then move by themselves.
    frame: Option<u64>,
}

impl View {
    pub fn new(store: &Arc<Store>) -> Self {
        let dirty = store.subscribe(|dirty: &mut Dirty<Object>, edit, document| {
            if edit.area == Area::Map {
                dirty.add_for_scene(&edit.changes, document);
            }
        });
        let (scene, seen, is_updating, wireframes) = Default::default();
        Self { dirty, scene, seen, is_updating, wireframes }
    }

    fn catch_up(&self, session: &Session) {
        static STANDARD: LazyLock<Rules> = LazyLock::new(Rules::standard);
        let level = session.level();
        // A node that is asked for its box may call the editor.
        if self.is_updating.replace(true) {
            return;
        }
        let is_running = level.as_ref().is_some_and(|level| level.simulation.is_running());
        let state = LevelState {
            builds: session.map_3d().map(|node| HammeriteMap3D::build_count(&node)),
            nodes_version: level.as_ref().map(|level| level.nodes.version()),
            frame: is_running.then(|| Engine::singleton().get_process_frames()),
        };
        let (seen, dirty, document) = (self.seen.replace(Some(state)), self.dirty.take(), session.store.document());
        let rules = level.as_ref().map_or(&*STANDARD, |level| &level.context.settings.rules);
        let box_of = |id| entity_box(session, level.as_deref(), id);
        let mut scene = self.scene.take();
        if seen.is_none_or(|seen| seen.builds != state.builds) {
            scene = Scene::new(&document, rules, box_of);
            self.wireframes.take();
        } else {
            scene.update(&document, &dirty, rules, box_of);
            if seen != Some(state) {
                scene.update_boxes(&document, box_of);
            }
        }
        self.scene.replace(scene);
        self.is_updating.set(false);
    }

    /// `read` must call no script.
    pub fn read<T>(&self, session: &Session, read: impl FnOnce(&Scene) -> T) -> T {
        self.catch_up(session);
        read(&self.scene.borrow())
    }

    pub fn bounds_of(&self, session: &Session, objects: &[Object]) -> Bounds {
        self.read(session, |scene| scene.bounds_of(&session.store.document(), &session.members(objects)))
    }

    /// The points that `of` gives for each of the objects' items, in metres. An entity's follow its `drag_preview`.
    pub fn points(
        &self,
        session: &Session,
        objects: &[Object],
        of: impl Fn(&Item, Option<usize>) -> Vec<DVec3>,
    ) -> PackedVector3Array {
        self.read(session, |scene| {
            let (members, space, mut points) = (session.members(objects), session.store.space(), Vec::new());
            for (item, face) in scene.items_of(&session.store.document(), &members) {
                let preview = if face.is_none() { drag_preview(&session.store, &members, item.entity) } else { None };
                let in_metres = of(item, face).into_iter().map(|point| convert::vector(space.position(point)));
                points.extend(in_metres.map(|point| preview.map_or(point, |preview| preview * point)));
            }
            points.as_slice().into()
        })
    }

    pub fn wireframes(&self, session: &Session, with_world: bool) -> Array<Gd<ArrayMesh>> {
        self.catch_up(session);
        let changed = self.scene.borrow_mut().take_changed_batches();
        let mut wireframe = {
            let mut both = self.wireframes.borrow_mut();
            for wireframe in both.iter_mut() {
                wireframe.stale_batches.extend(&changed);
            }
            std::mem::take(&mut both[usize::from(with_world)])
        };
        let meshes = wireframe.update(session, with_world);
        self.wireframes.borrow_mut()[usize::from(with_world)] = wireframe;
        meshes
    }
}

/// `None` unless the whole entity is among the members.
fn drag_preview(store: &Store, members: &Members, entity: EntityId) -> Option<Transform3D> {
    let handle = handles::find::<HammeriteEntity>(store, *members.entities.get(&entity)?)?;
    Some(handle.bind().drag_preview)
}

/// The box that the entity's node gives, or else its type's.
fn entity_box(session: &Session, level: Option<&Level>, id: EntityId) -> Bounds {
    let aabb = match level.and_then(|level| level.nodes.host(id)).filter(|host| host.active_node().is_some()) {
        Some(host) => host.get_aabb(),
        None => HammeriteEntity::aabb_of(&session.store.entity(id).unwrap_or_default(), session.store.space()),
    };
    session.units().exact_bounds(aabb)
}
