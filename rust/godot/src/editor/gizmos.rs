//! Has the entities draw their gizmos. A map has thousands, so in most frames only a few of them are called.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use hammerite_edit::{Dirty, EntityId};
use indexmap::{IndexMap, IndexSet};

use crate::document::{Store, Subscription};
use crate::entity::{GizmoLabel, GizmoPass, GizmoShapes, HammeriteGizmoBuffer, Host};
use crate::level::Level;

/// How many meshes the kept gizmos are divided among. It is odd, as ids often come in even steps.
const BATCHES: usize = 63;

pub struct Gizmos {
    edited: Subscription<Dirty<EntityId>>,
    drawn: RefCell<Drawn>,
}

/// When this changes, every entity draws again.
#[derive(Clone, Copy, PartialEq)]
struct LevelState {
    build: u64,
    nodes_version: u64,
    is_running: bool,
}

/// What the last frame showed.
#[derive(Default)]
struct Drawn {
    state: Option<LevelState>,
    picked: IndexSet<EntityId>,
    /// The entities that are not picked and have to be called in each frame.
    redrawn: IndexMap<EntityId, Rc<Host>>,
    /// What the others have drawn.
    batches: Vec<Batch>,
}

/// The kept gizmos of some entities, which share a mesh.
struct Batch {
    shapes: BTreeMap<EntityId, GizmoShapes>,
    mesh: Gd<ArrayMesh>,
    labels: Arc<[GizmoLabel]>,
    is_stale: bool,
}

impl Batch {
    fn new() -> Self {
        Self { shapes: BTreeMap::new(), mesh: ArrayMesh::new_gd(), labels: Arc::default(), is_stale: false }
    }

    fn refresh(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            let mut all = GizmoShapes::default();
            for shapes in self.shapes.values() {
                all.append(shapes);
            }
            all.fill_mesh(&mut self.mesh);
            self.labels = all.labels.into();
        }
    }
}

impl Drawn {
    /// Returns the entities that have to be looked at again.
    fn begin(
        &mut self,
        level: &Level,
        state: LevelState,
        edited: Dirty<EntityId>,
        picked: IndexSet<EntityId>,
    ) -> Vec<EntityId> {
        self.batches.resize_with(BATCHES, Batch::new);
        let formerly_picked = std::mem::replace(&mut self.picked, picked);
        if self.state.replace(state) == Some(state) && !edited.groups {
            return edited.ids.iter().chain(self.picked.symmetric_difference(&formerly_picked)).copied().collect();
        }
        self.redrawn.clear();
        for batch in &mut self.batches {
            batch.is_stale |= !std::mem::take(&mut batch.shapes).is_empty();
        }
        level.nodes.map_entities().iter().map(|entity| entity.id).collect()
    }

    /// `scratch` is an empty buffer, and is left so.
    fn update(&mut self, level: &Level, id: EntityId, scratch: &mut Gd<HammeriteGizmoBuffer>) {
        let batch = &mut self.batches[id.0 as usize % BATCHES];
        batch.is_stale |= batch.shapes.remove(&id).is_some();
        self.redrawn.swap_remove(&id);
        let draws = |host: &Rc<Host>| {
            host.active_node().is_some() && !host.cached_only_when_picked() && level.nodes.is_visible(host)
        };
        let Some(host) = level.nodes.host(id).filter(|host| !self.picked.contains(&id) && draws(host)) else { return };
        if level.simulation.is_running() || host.entity_type().is_none_or(|it| it.definition.redraws_gizmos) {
            self.redrawn.insert(id, host);
        } else {
            GizmoPass::new(scratch).draw(&host, false);
            batch.shapes.insert(id, std::mem::take(&mut scratch.bind_mut().shapes));
            batch.is_stale = true;
        }
    }
}

impl Gizmos {
    pub fn new(store: &Store) -> Self {
        let edited = store.subscribe(|edited: &mut Dirty<EntityId>, edit, _| {
            edited.ids.extend(edit.changes.entities.keys().copied().chain(edit.changes.reshaped_entities()));
            edited.groups |= !edit.changes.groups.is_empty();
        });
        Self { edited, drawn: RefCell::default() }
    }

    /// `build` is the number of the build that made the level. Returns the meshes of the gizmos that are kept.
    pub fn draw(
        &self,
        level: &Level,
        build: u64,
        buffer: &Gd<HammeriteGizmoBuffer>,
        picked: IndexSet<EntityId>,
    ) -> Array<Gd<ArrayMesh>> {
        // An entity that is drawing may call the editor, so nothing stays borrowed.
        let (mut drawn, mut scratch) = (self.drawn.take(), HammeriteGizmoBuffer::new_gd());
        let state =
            LevelState { build, nodes_version: level.nodes.version(), is_running: level.simulation.is_running() };
        for id in drawn.begin(level, state, self.edited.take(), picked) {
            drawn.update(level, id, &mut scratch);
        }
        for batch in &mut drawn.batches {
            batch.refresh();
        }
        buffer.clone().bind_mut().kept_labels.extend(drawn.batches.iter().map(|batch| batch.labels.clone()));

        let pass = GizmoPass::new(buffer);
        for host in drawn.redrawn.values() {
            pass.draw(host, false);
        }
        for host in drawn.picked.iter().filter_map(|&id| level.nodes.host(id)).filter(|it| level.nodes.is_visible(it)) {
            pass.draw(&host, true);
        }
        let meshes = drawn.batches.iter().map(|batch| batch.mesh.clone()).collect();
        self.drawn.replace(drawn);
        meshes
    }
}
