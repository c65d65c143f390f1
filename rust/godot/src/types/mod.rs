//! Entity types: what a classname builds, and which keys it has.

mod classes;
mod defaults;
mod doc_comments;
mod entity_type;
pub mod fgd;
mod property;
mod registry;
mod schema;
mod spelling;

pub use self::defaults::Defaults;
pub use self::entity_type::{DEFAULT_AABB, HammeriteEntityType};
pub use property::{Measure, Property};
pub use registry::{Component, HammeriteEntityTypes, component, find};
pub use schema::{Schema, schema_of};
pub use spelling::{kind_of, plain, spell, spelled_bytes, variant};
