//! Godot and gdext themselves: conversions, calls into scripts, work over frames, and the workarounds that gdext needs.

pub mod connect;
pub mod convert;
mod direct_call;
pub mod document_lock;
mod failure;
pub mod frames;
pub mod lenient;
pub mod method_guard;
pub mod optional;
pub mod scheduler;
pub mod script;
pub mod unbound;

pub use failure::Failure;

/// Whether this is the main thread. If it is not, an error is logged.
pub fn check_main_thread() -> bool {
    let is_main = godot::init::is_main_thread();
    if !is_main {
        godot::global::godot_error!(
            "Hammerite: a level and its entity I/O run on the main thread; use call_deferred()"
        );
    }
    is_main
}
