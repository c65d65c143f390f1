//! Makes a level's navigation mesh in square tiles, so that an edit or a locked door costs only the tiles near it.
//!
//! The caller turns the faces of each tile into walkable triangles, with Recast. This module chooses those faces,
//! removes the islands that no agent can stand on, joins the tiles, and finds the ends of links.
//!
//! The work is done in *cell space*, which has Godot's axes, and the width of a cell as its unit.

mod grid;
mod islands;
mod links;
mod source;
mod stitch;
mod stored;
mod tile;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hammerite_map::Entity;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

pub use self::grid::{Agent, Grid};
pub use self::links::{Link, LinkEnd};
use self::source::Source;
pub use self::source::{Obstacle, Shape};
pub use self::tile::TileFaces;
use self::tile::{Tile, TilePlan};
use crate::flood::{self, Interior};
use crate::{Context, Model};

/// Godot takes seconds to load a mesh of this size, and cannot search it in a frame.
const MAX_TRIANGLES: usize = 500_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    /// Clockwise seen from above.
    pub triangles: Vec<[u32; 3]>,
}

/// The level as it is now.
#[derive(Clone)]
pub struct Scene {
    pub world: Arc<Model>,
    /// The inside of a sealed map is what these can reach.
    pub entities: Arc<[Arc<Entity>]>,
    pub obstacles: Vec<Obstacle>,
    pub links: Vec<[LinkEnd; 2]>,
}

/// A navigation mesh, in metres.
pub struct Baked {
    pub mesh: Mesh,
    /// One for each of the scene's links. It is `None` if either end has no mesh near it.
    pub links: Vec<Option<Link>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BakeError {
    #[error("its faces cover more than {0} cells (max_navigation_cells); use larger cells, or a filter_baking_aabb")]
    TooManyCells(u64),
    #[error("it is too tall for the cell_height; use a larger one, or a filter_baking_aabb")]
    TooTall,
    #[error("too many of its faces lie over each other")]
    TooDeep,
    #[error("it would have more than {MAX_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("it was cancelled")]
    Cancelled,
}

/// Bakes a level again and again, and keeps what the next bake may share with the last.
pub struct Baker {
    grid: Grid,
    max_cells: u64,
    sources: Vec<Arc<Source>>,
    /// By key.
    tiles: FxHashMap<u64, Arc<Tile>>,
    /// The result of the last flood fill, and the hash of its input.
    interior: Option<(u64, Option<Interior>)>,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let seeds = |scene: &Self| flood::seeds(&scene.entities).map(|(_, point)| point).collect::<Vec<_>>();
        Arc::ptr_eq(&self.world, &other.world)
            && (&self.obstacles, &self.links) == (&other.obstacles, &other.links)
            && (Arc::ptr_eq(&self.entities, &other.entities) || seeds(self) == seeds(other))
    }
}

impl Scene {
    /// A hash of all that decides where the inside of the map is.
    fn interior_key(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for brush in &self.world.geometry.brushes {
            brush.occlusion.hash(&mut hasher);
            for plane in brush.solid.polygons.iter().map(|polygon| polygon.plane) {
                plane.normal.extend(plane.distance).to_array().map(f64::to_bits).hash(&mut hasher);
            }
        }
        flood::seeds(&self.entities).for_each(|(_, point)| point.to_array().map(f64::to_bits).hash(&mut hasher));
        hasher.digest()
    }
}

impl Baker {
    /// A bake is refused if it would cost more than `max_cells`.
    pub fn new(grid: Grid, max_cells: u64) -> Self {
        Self { grid, max_cells, sources: Vec::new(), tiles: FxHashMap::default(), interior: None }
    }

    /// The tiles of the last bake, as bytes for [`Self::restore`].
    pub fn store(&self) -> Vec<u8> {
        stored::write(self.tiles.values().map(|tile| &**tile))
    }

    /// Lets the next bake use those of the stored tiles that still fit the level. Damaged bytes are ignored.
    pub fn restore(&mut self, bytes: &[u8]) {
        self.tiles.extend(stored::read(bytes).into_iter().flatten().map(|tile| (tile.key, Arc::new(tile))));
    }

    /// `find_floors` returns the walkable triangles among a tile's faces, in the space of those faces.
    pub fn bake(
        &mut self,
        scene: &Scene,
        context: &Context,
        find_floors: impl Fn(&TileFaces) -> Mesh + Sync,
    ) -> Result<Baked, BakeError> {
        self.update_sources(scene, context)?;
        let plans = plan_tiles(&self.sources, &self.grid, self.max_cells)?;
        let interior_key = scene.interior_key();
        let known = |plan: &TilePlan| self.tiles.get(&plan.key);
        let is_finished = |plan: &TilePlan| known(plan).is_some_and(|tile| tile.interior_key == interior_key);
        if !plans.iter().all(is_finished) && self.interior.as_ref().is_none_or(|(key, _)| *key != interior_key) {
            let (_, interior) = Interior::search(&scene.world.geometry, &scene.entities, context);
            self.interior = (!context.is_cancelled()).then_some((interior_key, interior));
        }

        let interior = self.interior.as_ref().and_then(|(_, interior)| interior.as_ref());
        let make = |plan: &TilePlan| {
            let mesh = match known(plan) {
                _ if context.is_cancelled() => return Err(BakeError::Cancelled),
                Some(tile) if is_finished(plan) => return Ok(tile.clone()),
                Some(tile) => tile.mesh.clone(),
                None => plan.bake(&self.grid, &find_floors)?,
            };
            let is_kept = islands::find_kept(&mesh, plan, &self.sources[0], interior, &self.grid);
            Ok(Arc::new(Tile { key: plan.key, interior_key, mesh, is_kept }))
        };
        let tiles: Vec<Arc<Tile>> = plans.par_iter().with_max_len(1).map(make).collect::<Result<_, _>>()?;
        self.tiles = tiles.iter().map(|tile| (tile.key, tile.clone())).collect();
        if tiles.iter().map(|tile| tile.kept().count()).sum::<usize>() > MAX_TRIANGLES {
            return Err(BakeError::TooManyTriangles);
        }

        let mut mesh = stitch::join(plans.iter().map(|plan| plan.index).zip(&tiles), &self.grid);
        mesh.vertices.iter_mut().for_each(|vertex| *vertex *= self.grid.cell_size as f32);
        Ok(Baked { links: links::place(&scene.links, &mesh, &self.grid), mesh })
    }

    /// The world's source comes first.
    fn update_sources(&mut self, scene: &Scene, context: &Context) -> Result<(), BakeError> {
        let world = Obstacle { shape: Shape::Model(scene.world.clone()), transform: Affine3A::IDENTITY };
        let former: FxHashMap<usize, Arc<Source>> =
            self.sources.drain(..).map(|source| (source.obstacle.shape.address(), source)).collect();
        let mut cells_left = self.max_cells;
        for obstacle in std::iter::once(&world).chain(&scene.obstacles) {
            let known = former.get(&obstacle.shape.address()).filter(|source| source.obstacle == *obstacle).cloned();
            let source = known.or_else(|| Source::new(obstacle, &self.grid, context.space, cells_left).map(Arc::new));
            let source = source.filter(|it| it.cells <= cells_left).ok_or(BakeError::TooManyCells(self.max_cells))?;
            cells_left -= source.cells;
            self.sources.push(source);
        }
        Ok(())
    }
}

/// Lists the tiles that have a floor, in a fixed order.
fn plan_tiles<'a>(sources: &'a [Arc<Source>], grid: &Grid, max_cells: u64) -> Result<Vec<TilePlan<'a>>, BakeError> {
    let mut by_index: BTreeMap<[i32; 2], Vec<_>> = BTreeMap::new();
    for source in sources {
        for (&index, bin) in &source.bins {
            by_index.entry(index).or_default().push((&**source, bin));
        }
    }
    let plans: Vec<_> = by_index.into_iter().filter_map(|(index, bins)| TilePlan::new(index, bins, grid)).collect();
    let cells = plans.iter().map(|plan| plan.cost(grid)).sum::<Result<u64, _>>()?;
    if cells > max_cells { Err(BakeError::TooManyCells(max_cells)) } else { Ok(plans) }
}
