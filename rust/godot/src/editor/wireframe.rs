//! The map's edges, in one mesh for each of the scene's batches. An edit fills only its own again.

use std::collections::{BTreeSet, HashMap};

use glam::DVec3;
use godot::classes::ArrayMesh;
use godot::prelude::*;
use hammerite_edit::{EntityId, Filter, Item};
use hammerite_map::Entity;

use super::session::Session;
use crate::entity::GizmoShapes;
use crate::types;

const WORLD_COLOR: Color = Color::from_rgb(0.55, 0.58, 0.63);
const TOOL_COLOR: Color = Color::from_rgb(0.75, 0.45, 0.85);
const OMITTED_COLOR: Color = Color::from_rgb(0.3, 0.32, 0.36);

#[derive(Default)]
pub struct Wireframe {
    meshes: Vec<Gd<ArrayMesh>>,
    /// The batches whose meshes have to be filled again.
    pub stale_batches: BTreeSet<usize>,
    /// Whether the meshes show tool brushes. `None` until they are first filled.
    shows_tools: Option<bool>,
}

/// The edges of one item, with its colour if that does not depend on its entity.
struct Outline {
    entity: EntityId,
    color: Option<Color>,
    edges: Vec<[DVec3; 2]>,
}

impl Wireframe {
    /// The edges of the world's drawn brushes are included only `with_world`.
    pub fn update(&mut self, session: &Session, with_world: bool) -> Array<Gd<ArrayMesh>> {
        let (filter, world) = (Filter { locked: true, ..session.filter() }, session.store.document().world());
        let stale: Vec<_> = session.view.read(session, |scene| {
            self.meshes.resize_with(scene.batch_count(), ArrayMesh::new_gd);
            if self.shows_tools.replace(filter.tools) != Some(filter.tools) {
                self.stale_batches.extend(0..scene.batch_count());
            }
            let outline = |item: &Item| {
                let color = scene.state(item).omit.then_some(OMITTED_COLOR).or(item.is_tool.then_some(TOOL_COLOR));
                let is_shown = with_world || color.is_some() || Some(item.entity) != world;
                is_shown.then(|| Outline { entity: item.entity, color, edges: item.shape.edges(None) })
            };
            let batches = std::mem::take(&mut self.stale_batches).into_iter();
            batches.map(|batch| (batch, scene.batch(batch, filter).filter_map(outline).collect::<Vec<_>>())).collect()
        });
        // Finding an entity's type can run a script, so the colours are looked up once the scene has been read.
        let (space, mut colors) = (session.store.space(), HashMap::new());
        for (batch, outlines) in stale {
            let mut lines = GizmoShapes::default();
            for Outline { entity, color, edges } in outlines {
                let of_type = || entity_color(&*session.store.entity(entity).filter(|_| Some(entity) != world)?);
                let color = color.or_else(|| *colors.entry(entity).or_insert_with(of_type));
                let Some(color) = color.or(with_world.then_some(WORLD_COLOR)) else { continue };
                for [from, to] in edges {
                    lines.add_line(space.position(from), space.position(to), color);
                }
            }
            if let Some(mesh) = self.meshes.get_mut(batch) {
                lines.fill_mesh(mesh);
            }
        }
        self.meshes.iter().cloned().collect()
    }
}

/// `None` for an entity that is part of the world.
pub fn entity_color(data: &Entity) -> Option<Color> {
    match types::find(data.classname()) {
        Some(kind) => (!kind.bind().joins_world).then(|| kind.bind().color),
        None if data.is("func_group") || data.classname_starts_with("func_detail") => None,
        None => Some(Color::LIGHT_GRAY),
    }
}
