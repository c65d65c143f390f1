//! Turns a map document into meshes and collision. The work is done in `f64` map units, and the
//! results are in Godot's axes and metres.
//!
//! [`build`] makes each [`Model`]: its brushes' shapes, in chunks, with their colliders. A [`Drawing`]
//! is what can be seen of one. Both can start from an earlier one, and then share with it all that an
//! edit has left alone.

mod block;
mod cache;
mod chunk;
mod collision;
mod context;
mod curves;
mod displacement;
mod drawing;
pub mod edit;
mod faces;
mod flaw;
mod geometry;
mod mesh;
mod model;
mod packed;
mod panel;
mod patch;
pub mod physics_cost;
mod pick;
mod reach;
mod role;
pub mod rules;
mod sheet;
mod shell;
mod solid;
mod space;
mod textures;
mod tree;
mod weld;
mod winding;

pub use cache::Cache;
pub use chunk::Chunk;
pub use collision::{Collider, Hull, HullShape, SHAPES_PER_BODY};
pub use context::{BuildOptions, Context, HiddenFaces};
pub use drawing::Drawing;
pub use faces::Faces;
pub use geometry::{FaceInfo, Geometry, Part};
pub use mesh::{Look, Occluder, Style, Surface, tangent};
pub use model::{Model, Source, build, build_within, check};
pub use packed::Packed;
pub use panel::{Form, Panel};
pub use pick::Hit;
pub use role::{Collision, Member, ModelOptions, Pivot, Role, SHADOW_KEYS, shadow_by_keys, world_shadow_by_keys};
pub use solid::{Polygon, Solid, SolidError};
pub use space::{Bounds, Space};
pub use textures::{TextureId, TextureInfo, Textures};
pub use winding::Winding;
