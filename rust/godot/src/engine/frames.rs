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
pub struct EachFrame(Gd<Object>, &'static StringName, Callable);

impl EachFrame {
    /// Calls it as each frame is processed. Returns `None` if there is no scene tree yet.
    pub fn new(node: &Gd<Node>, call: impl Fn() + 'static) -> Option<Self> {
        Some(Self::on(tree()?.upcast(), name!(c"process_frame"), node, call))
    }

    /// Calls it whenever `emitter` emits `signal`.
    pub fn on(emitter: Gd<Object>, signal: &'static StringName, node: &Gd<Node>, call: impl Fn() + 'static) -> Self {
        Self::with_arguments(emitter, signal, node, move |_| {
            let _lock = document_lock::hold_on_main_thread();
            call();
        })
    }

    /// Like [`Self::on`], for a function that takes the signal's arguments and reads no map.
    pub fn with_arguments(
        mut emitter: Gd<Object>,
        signal: &'static StringName,
        node: &Gd<Node>,
        call: impl Fn(&[&Variant]) + 'static,
    ) -> Self {
        let callable = Callable::from_linked_fn("each_frame", node, call);
        emitter.connect_to(signal, &callable);
        Self(emitter, signal, callable)
    }
}

impl Drop for EachFrame {
    fn drop(&mut self) {
        let Self(emitter, signal, callable) = &*self;
        if let Some(mut emitter) = alive(emitter).filter(|emitter| emitter.is_connected(*signal, callable)) {
            emitter.disconnect(*signal, callable);
        }
    }
}
