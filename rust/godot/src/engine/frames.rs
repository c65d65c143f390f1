//! Calls at the start of frames, and where in a frame the engine is.

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, MainLoop};
use godot::prelude::*;

use super::connect::Connect;
use super::convert::alive;
use super::document_lock;
use super::script::name;

fn tree() -> Option<Gd<MainLoop>> {
    Engine::singleton().get_main_loop().filter(|main| main.has_signal(name!(c"process_frame")))
}

/// Whether the physics server is reporting contacts, during which no body may leave the tree.
pub fn is_in_physics_callback(node: &Gd<Node>) -> bool {
    // The engine counts a physics frame before that report, and the tree counts it after.
    let engine = Engine::singleton();
    let is_behind = |tree: Gd<SceneTree>| tree.get_frame() as u64 != engine.get_physics_frames();
    engine.is_in_physics_frame() && node.is_inside_tree() && node.get_tree_or_null().is_some_and(is_behind)
}

/// Returns false if there is no scene tree yet.
pub fn call_next_frame(callable: &Callable) -> bool {
    tree().map(|mut tree| tree.connect_with(name!(c"process_frame"), callable, ConnectFlags::ONE_SHOT)).is_some()
}

/// Calls a function in each frame, until this is dropped or the function's node is freed.
pub struct EachFrame(Gd<MainLoop>, Callable);

impl EachFrame {
    /// Returns `None` if there is no scene tree yet.
    pub fn new(node: &Gd<Node>, call: impl Fn() + 'static) -> Option<Self> {
        let callable = Callable::from_linked_fn("each_frame", node, move |_| {
            let _lock = document_lock::hold_on_main_thread();
            call();
        });
        let mut tree = tree()?;
        tree.connect_to(name!(c"process_frame"), &callable);
        Some(Self(tree, callable))
    }
}

impl Drop for EachFrame {
    fn drop(&mut self) {
        if let Some(mut tree) = alive(&self.0).filter(|tree| tree.is_connected(name!(c"process_frame"), &self.1)) {
            tree.disconnect(name!(c"process_frame"), &self.1);
        }
    }
}
