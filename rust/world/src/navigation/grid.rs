//! The cells that a navigation mesh is made on, and the agent's size in those cells.

use std::hash::Hash;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};
use xxhash_rust::xxh3::Xxh3;

use crate::Bounds;

/// The width of a tile, in cells.
pub(super) const TILE: f64 = 128.0;
/// Increase this whenever a change makes the same faces give another tile.
const BAKER_VERSION: u32 = 1;

/// The parameters of a bake, in metres and degrees.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub cell_size: f32,
    pub cell_height: f32,
    pub height: f32,
    pub radius: f32,
    pub max_climb: f32,
    pub max_slope: f32,
    pub is_stopped_by_player_clip: bool,
    /// The lowest and the highest corner of the box that the mesh is limited to.
    pub limits: Option<[Vec3; 2]>,
}

/// Lengths are in cell space, and are whole numbers of cells.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Metres.
    pub cell_size: f64,
    pub cell_height: f64,
    pub height: f64,
    pub radius: f64,
    pub max_climb: f64,
    /// The least upward part of a floor's normal.
    pub(super) min_rise: f64,
    pub(super) is_stopped_by_player_clip: bool,
    pub(super) limits: Option<Bounds>,
    /// A hash of every parameter.
    pub(super) key: u64,
}

impl Grid {
    /// `other_parameters` stands for whatever else changes the floors that are found. The error names a bad parameter.
    pub fn new(agent: Agent, other_parameters: impl Hash) -> Result<Self, String> {
        let checked = |name: &str, value: f32, range: RangeInclusive<f32>| match range.contains(&value) {
            true => Ok(f64::from(value)),
            false => Err(format!("its {name} must be from {} to {}", range.start(), range.end())),
        };
        // A size that is a whole number of cells, but for rounding error, must not gain or lose a cell.
        const SLACK: f64 = 1e-3;
        let cell_size = checked("cell_size", agent.cell_size, 0.001..=1000.0)?;
        let layer = checked("cell_height", agent.cell_height, 0.001..=1000.0)?;
        // Recast keeps distances and clearances in bytes.
        let radius = checked("agent_radius", agent.radius, 0.0..=agent.cell_size * 100.0)?;
        let height = checked("agent_height", agent.height, 0.0..=agent.cell_height * 250.0)?;
        let max_climb = checked("agent_max_climb", agent.max_climb, 0.0..=agent.cell_height * 250.0)?;
        let cell_height = layer / cell_size;
        let in_cells = |corner: Vec3| corner.as_dvec3() / cell_size;
        let mut hasher = Xxh3::new();
        (BAKER_VERSION, format!("{agent:?}"), other_parameters).hash(&mut hasher);
        Ok(Self {
            cell_size,
            cell_height,
            height: (height / layer - SLACK).ceil().max(1.0) * cell_height,
            radius: (radius / cell_size - SLACK).ceil().max(0.0),
            max_climb: (max_climb / layer + SLACK).floor() * cell_height,
            min_rise: checked("agent_max_slope", agent.max_slope, 0.0..=90.0)?.to_radians().cos() - SLACK,
            is_stopped_by_player_clip: agent.is_stopped_by_player_clip,
            limits: agent.limits.map(|[min, max]| Bounds { min: in_cells(min), max: in_cells(max) }),
            key: hasher.digest(),
        })
    }

    /// How far around a tile the faces bear on its mesh.
    pub fn border(&self) -> f64 {
        self.radius + 3.0
    }

    /// The corner of a tile.
    pub(super) fn origin([x, z]: [i32; 2]) -> DVec3 {
        DVec3::new(x.into(), 0.0, z.into()) * TILE
    }

    /// A tile and its border, at any height.
    pub(super) fn surroundings(&self, index: [i32; 2]) -> Bounds {
        let Bounds { min, max } =
            Bounds { min: Self::origin(index), max: Self::origin(index) + TILE }.grown(self.border());
        Bounds { min: min.with_y(f64::MIN), max: max.with_y(f64::MAX) }
    }

    /// The tiles whose surroundings touch `bounds`.
    pub(super) fn tiles_near(&self, bounds: Bounds) -> impl Iterator<Item = [i32; 2]> + use<> {
        let Bounds { min, max } = bounds.grown(self.border());
        let (first, last) = ((min / TILE).floor().as_ivec3(), (max / TILE).floor().as_ivec3());
        (first.x..=last.x).flat_map(move |x| (first.z..=last.z).map(move |z| [x, z]))
    }
}
