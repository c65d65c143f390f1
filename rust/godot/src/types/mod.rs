//! Entity types: what a classname builds, and which keys it has.

mod classes;
mod defaults;
mod define;
mod doc_comments;
mod entity_type;
mod exported;
pub mod fgd;
mod key_edit;
mod key_values;
mod node_class;
mod node_factory;
mod property;
mod registry;
mod schema;
mod stored;

pub use classes::{is_stock_script, stock_classnames};
pub use defaults::Defaults;
pub use entity_type::{DEFAULT_AABB, HammeriteEntityType};
pub use exported::{Exported, has_usage};
pub use key_values::{kind_of, map_text_bytes, to_map_text, value_to_variant, variant_to_value};
pub use node_class::NodeClass;
pub use node_factory::{NodeFactory, make_component};
pub use property::{KeyMark, Property};
pub use registry::{Component, HammeriteEntityTypes, component, defined, explain_unknown, find};
pub use schema::{Schema, schema_of};

/// The key that lists the tags of an entity's own components.
pub const COMPONENTS_KEY: &str = "components";
pub const SCALE_KEYS: [&str; 2] = ["scale", "modelscale"];
