//! Connecting a Rust callable to a signal.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::engine::script::name;

/// In the Godot editor, gdext's own `connect` lists each connection for a hot reload, which this library never
/// has. That takes quadratic time, and ends in a warning as the editor closes.
pub trait Connect {
    fn connect_with(&mut self, signal: &StringName, callable: &Callable, flags: ConnectFlags);

    fn connect_to(&mut self, signal: &StringName, callable: &Callable) {
        self.connect_with(signal, callable, ConnectFlags::default());
    }
}

impl<T: Inherits<Object>> Connect for Gd<T> {
    fn connect_with(&mut self, signal: &StringName, callable: &Callable, flags: ConnectFlags) {
        let object = self.upcast_mut::<Object>();
        if godot::init::is_editor_hint() {
            object.call(
                name!(c"connect"),
                &[signal.to_variant(), callable.to_variant(), (flags.ord() as i64).to_variant()],
            );
        } else {
            object.connect_flags(signal, callable, flags);
        }
    }
}
