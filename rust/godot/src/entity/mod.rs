//! What an entity's node does: the one implementation behind the seven bases, and their components.

mod body;
mod component;
mod editor_handle;
mod gizmo_buffer;
mod hooks;
mod host;
mod properties;
mod resolved_type;

pub use body::{Body, BodyNode, Meshes, Solids};
pub use component::HammeriteEntityComponent;
pub use editor_handle::HammeriteEditorHandle;
pub use gizmo_buffer::{GizmoLabel, GizmoPass, GizmoShapes, HammeriteGizmoBuffer};
pub use host::{HasHost, Host, HostLevel};
pub use resolved_type::ResolvedType;
