//! Emits the editor's signals, to handlers that may call the editor again or free it.

use std::cell::Cell;

use godot::prelude::*;
use hammerite_edit::Refusal;

use super::api::HammeriteEditor;
use crate::engine::convert::alive;
use crate::engine::script::name;

/// How many signals may be emitted within each other's handlers. Further ones are dropped, as those would never end.
const MAX_DEPTH: u32 = 8;

pub struct Notifier {
    node: Gd<Node>,
    depth: Cell<u32>,
}

impl Notifier {
    /// `node` is the editor, which cannot be cast to its class while it is being made.
    pub fn new(node: Gd<Node>) -> Self {
        Self { node, depth: Cell::new(0) }
    }

    /// `None` once a script has freed the editor.
    pub fn editor(&self) -> Option<Gd<HammeriteEditor>> {
        alive(&self.node)?.try_cast().ok()
    }

    /// Whether a handler of one of the editor's signals is running.
    pub fn is_emitting(&self) -> bool {
        self.depth.get() > 0
    }

    pub fn emit(&self, signal: &StringName, arguments: &[Variant]) {
        let Some(mut node) = alive(&self.node).filter(|_| self.depth.get() < MAX_DEPTH) else { return };
        self.depth.set(self.depth.get() + 1);
        node.emit_signal(signal, arguments);
        self.depth.set(self.depth.get() - 1);
    }

    pub fn error(&self) -> GString {
        self.editor().map(|editor| editor.bind().error.clone()).unwrap_or_default()
    }

    pub fn set_error(&self, error: GString) {
        if let Some(mut editor) = self.editor() {
            editor.bind_mut().error = error;
        }
    }

    pub fn refuse(&self, refusal: &Refusal) {
        let reason = GString::from(&refusal.to_string());
        self.set_error(reason.clone());
        self.emit(name!(c"refused"), &[reason.to_variant()]);
        // A handler's own commands have written over it.
        self.set_error(reason);
    }
}
