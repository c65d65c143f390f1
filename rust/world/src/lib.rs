//! Turns a map document into meshes and collision. The work is done in `f64` map units, and the
//! results are in Godot's axes and metres.

mod collision;
mod cover;
mod displacement;
mod facets;
mod flaw;
mod geometry;
mod mesh;
mod model;
mod patch;
mod pick;
mod role;
pub mod rules;
mod sheet;
mod smooth;
mod solid;
mod space;
mod textures;
mod weld;
mod winding;

pub use collision::{Collider, Hull, HullShape, SHAPES_PER_BODY};
pub use geometry::{FaceInfo, Geometry, Part};
pub use mesh::{Look, Occluder, Style, Surface, tangent};
pub use model::{BuildOptions, Context, Model, Source, build, check};
pub use pick::Hit;
pub use role::{Collision, Member, ModelOptions, Pivot, Role};
pub use solid::{Polygon, Solid, SolidError};
pub use space::{Bounds, Space};
pub use textures::{TextureId, TextureInfo, Textures};
pub use winding::Winding;
