//! What an entity's node does: the one implementation behind the bases, and their components.

mod body;
mod built_state;
mod built_variables;
mod component;
mod editor_handle;
mod gizmo_buffer;
mod hooks;
mod host;
pub mod last_step;
pub mod motion;
mod pause;
mod properties;
mod resolved_type;
mod set_key;
mod style;

pub use body::{Body, BodyNode, MeshSource, Meshes, Solids};
pub use built_state::BuiltState;
pub use built_variables::is_file;
pub use component::HammeriteEntityComponent;
pub use editor_handle::HammeriteEditorHandle;
pub use gizmo_buffer::{GizmoLabel, GizmoPass, GizmoShapes, HammeriteGizmoBuffer};
pub use host::{HasHost, Host, HostLevel};
pub use pause::Pause;
pub use resolved_type::ResolvedType;
pub use set_key::NAME_KEY;
