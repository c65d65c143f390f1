//! Limits on what an untrusted map may cost. The [`limits`](crate::limits) apply to every file, and are much higher.

use crate::{Entity, Message};

/// A resource that takes time or memory. The addon's settings describe each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    FileBytes,
    Entities,
    Brushes,
    Faces,
    Triangles,
    PartTriangles,
    EntityBrushes,
    Bodies,
    RigidBodies,
    MovingShapes,
    Overlaps,
    Lights,
    SceneNodes,
    Connections,
    TextBytes,
    ValueBytes,
    Textures,
    Pixels,
    ImageSide,
    LightCells,
    NavigationCells,
    IoCalls,
}

/// Each cost with its setting's name, its description and its default limit, in the order of [`Cost`].
const COSTS: [(Cost, &str, &str, u64); 22] = [
    (Cost::FileBytes, "max_file_bytes", "bytes in its files", 64 << 20),
    (Cost::Entities, "max_entities", "entities", 10_000),
    (Cost::Brushes, "max_brushes", "brushes and patches", 60_000),
    (Cost::Faces, "max_faces", "faces", 400_000),
    (Cost::Triangles, "max_triangles", "triangles from patches and displacements", 250_000),
    (Cost::PartTriangles, "max_part_triangles", "triangles in one patch or brush entity", 20_000),
    (Cost::EntityBrushes, "max_entity_brushes", "brushes in one entity", 512),
    (Cost::Bodies, "max_bodies", "physics bodies", 3000),
    (Cost::RigidBodies, "max_rigid_bodies", "rigid bodies", 256),
    (Cost::MovingShapes, "max_moving_shapes", "brushes that move", 1500),
    (Cost::Overlaps, "max_overlaps", "overlaps of bodies", 30_000),
    (Cost::Lights, "max_lights", "lights", 2048),
    (Cost::SceneNodes, "max_scene_nodes", "nodes from scenes", 50_000),
    (Cost::Connections, "max_connections", "connections", 10_000),
    (Cost::TextBytes, "max_text_bytes", "bytes of keys", 4 << 20),
    (Cost::ValueBytes, "max_value_bytes", "bytes in one value", 4096),
    (Cost::Textures, "max_textures", "textures", 1024),
    (Cost::Pixels, "max_pixels", "pixels", 1 << 26),
    (Cost::ImageSide, "max_image_side", "pixels along an image", 4096),
    (Cost::LightCells, "max_light_cells", "cells of baked light", 200_000),
    (Cost::NavigationCells, "max_navigation_cells", "cells of navigation", 200_000_000),
    (Cost::IoCalls, "max_io_calls", "calls in a frame", 10_000),
];

impl Cost {
    pub fn all() -> impl Iterator<Item = Self> {
        COSTS.iter().map(|&(cost, ..)| cost)
    }

    /// The name of the setting that holds its limit.
    pub fn setting(self) -> &'static str {
        COSTS[self as usize].1
    }

    /// Whether a build counts it. The others are counted while the level runs.
    pub fn is_of_build(self) -> bool {
        !matches!(self, Self::NavigationCells | Self::IoCalls)
    }

    pub fn default_limit(self) -> u64 {
        COSTS[self as usize].3
    }
}

/// A limit for each cost, and how much of it has been spent.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: [u64; COSTS.len()],
    spent: [u64; COSTS.len()],
}

impl Default for Budget {
    /// Returns a budget with no limits.
    fn default() -> Self {
        Self::new(|_| u64::MAX)
    }
}

impl Budget {
    pub fn new(mut limit: impl FnMut(Cost) -> u64) -> Self {
        Self { limits: COSTS.map(|(cost, ..)| limit(cost)), spent: [0; COSTS.len()] }
    }

    /// Whether any limit is set. If none is, callers can skip the counting.
    pub fn is_limited(&self) -> bool {
        self.limits.iter().any(|&limit| limit < u64::MAX)
    }

    pub fn limit(&self, cost: Cost) -> u64 {
        self.limits[cost as usize]
    }

    pub fn spent(&self, cost: Cost) -> u64 {
        self.spent[cost as usize]
    }

    pub fn left(&self, cost: Cost) -> u64 {
        self.limit(cost).saturating_sub(self.spent(cost))
    }

    /// Adds to a total. The error names the limit that was exceeded.
    pub fn add(&mut self, cost: Cost, amount: usize) -> Result<(), String> {
        self.reach(cost, self.spent(cost).saturating_add(amount as u64))
    }

    /// Records an amount for a cost that is a maximum instead of a total.
    pub fn reach(&mut self, cost: Cost, amount: u64) -> Result<(), String> {
        let (_, setting, what, _) = COSTS[cost as usize];
        self.spent[cost as usize] = self.spent(cost).max(amount);
        if amount <= self.limit(cost) {
            return Ok(());
        }
        Err(format!("the map is not trusted, and is over its budget of {} {what} ({setting})", self.limit(cost)))
    }

    /// Counts the costs that are known from the entities alone, without building them.
    pub fn add_entities<'a>(&mut self, entities: impl IntoIterator<Item = &'a Entity>) -> Result<(), Message> {
        if !self.is_limited() {
            return Ok(());
        }
        for entity in entities {
            self.add_entity(entity).map_err(|text| entity.message(entity.line, text))?;
        }
        Ok(())
    }

    fn add_entity(&mut self, entity: &Entity) -> Result<(), String> {
        self.add(Cost::Entities, 1)?;
        self.add(Cost::Brushes, entity.brushes.len() + entity.patches.len())?;
        self.add(Cost::Faces, entity.brushes.iter().map(|brush| brush.faces.len()).sum())?;
        self.add(Cost::Faces, entity.patches.iter().map(|patch| patch.points.len()).sum())?;
        self.add(Cost::Connections, entity.connections.len())?;
        for (key, value) in entity.properties.iter() {
            self.add_text(key.len())?;
            self.add_text(value.len())?;
        }
        for it in &entity.connections {
            self.add_text(it.output.len() + it.target.len() + it.input.len() + it.parameter.len())?;
        }
        Ok(())
    }

    /// Counts one key, value or connection.
    pub fn add_text(&mut self, bytes: usize) -> Result<(), String> {
        self.reach(Cost::ValueBytes, bytes as u64)?;
        self.add(Cost::TextBytes, bytes)
    }
}
