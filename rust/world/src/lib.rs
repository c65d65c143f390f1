//! Turns a map document into meshes and collision. The work is done in `f64` map units, and the results are in Godot's
//! axes and metres.
//!
//! [`build`] makes each [`Model`], which holds the shapes of its brushes and their colliders, in chunks. A [`Drawing`]
//! is the visible geometry of a model. Both can be built from an earlier version, and then share everything that an
//! edit has not changed.

mod atmosphere;
mod brush;
mod bsp;
mod cache;
mod chunk;
mod collision;
mod contents;
mod context;
mod curves;
mod decal;
mod displacement;
mod drawing;
mod drawn_face;
mod face_lighting;
mod faces;
mod flaw;
mod flood;
mod geometry;
mod look;
mod mesh;
mod model;
pub mod navigation;
mod patch;
pub mod physics_cost;
mod pick;
mod pick_shape;
pub mod plan;
mod primitive;
mod role;
pub mod rooms;
pub mod rules;
pub mod shading;
mod sheet;
mod shell;
mod solid;
mod space;
mod textures;
mod tree;
mod weld;
mod winding;

pub use atmosphere::{Atmosphere, Fog, LiquidOpacities, SkyName};
pub use cache::Cache;
pub use chunk::Chunk;
pub use collision::{Collider, Hull, HullShape, SHAPES_PER_BODY};
pub use context::{BuildOptions, CONTENTS_KEY, Context, DEFAULT_SMOOTHING_ANGLE, HiddenFaces};
pub use decal::{Decal, DecalMeshes, DecalReceiver, project_decals};
pub use displacement::flat_points;
pub use drawing::Drawing;
pub use drawn_face::{DrawnFace, FaceShape};
pub use face_lighting::FaceLighting;
pub use faces::Faces;
pub use geometry::{FaceInfo, Geometry, Part};
pub use look::{Blend, Look};
pub use mesh::{MaterialKey, Occluder, Surface, SurfaceKey, tangent};
pub use model::{Model, ModelInput, build, build_within, check};
pub use pick::Hit;
pub use pick_shape::PickShape;
pub use primitive::Primitive;
pub use role::{Collision, Member, ModelOptions, Pivot, Role, SHADOW_KEYS, shadow_by_keys, world_shadow_by_keys};
pub use solid::{Polygon, Solid, SolidError};
pub use space::{Bounds, Space};
pub use textures::{TextureId, TextureInfo, Textures};
pub use tree::BoundsTree;
pub use winding::{Winding, snapped};
