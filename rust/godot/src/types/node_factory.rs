use godot::classes::{ClassDb, Script};
use godot::prelude::*;

use super::{HammeriteEntityType, NodeClass};
use crate::engine::convert::{alive, object_of};
use crate::engine::script::name;

pub(super) const COMPONENT_CLASS: &str = "HammeriteEntityComponent";

/// Returns `None` if the script freed the node at once.
fn make_node(class: &StringName, script: Option<&Gd<Script>>) -> Option<Gd<Node>> {
    let mut node: Gd<Node> = object_of(&ClassDb::singleton().instantiate(class))?;
    if let Some(script) = script {
        node.set(name!(c"script"), &script.to_variant());
    }
    alive(&node)
}

/// The script must be attachable.
pub fn make_component(script: &Gd<Script>) -> Option<Gd<Node>> {
    make_node(&COMPONENT_CLASS.into(), Some(script))
}

/// Makes the nodes of one type.
pub struct NodeFactory {
    pub class: NodeClass,
    class_name: StringName,
    script: Option<Gd<Script>>,
    /// This is false in the Godot editor for a script without `@tool`, whose nodes then get no script.
    is_attachable: bool,
    scene: Option<Gd<PackedScene>>,
}

impl NodeFactory {
    pub fn of(entity_type: &HammeriteEntityType) -> Self {
        let class = NodeClass::named(&entity_type.node_class.to_string()).unwrap_or_default();
        Self {
            class,
            class_name: class.name(),
            script: entity_type.entity_script.clone(),
            is_attachable: entity_type.is_attachable,
            scene: entity_type.scene.clone(),
        }
    }

    /// Whether the type has a script that should run, and cannot.
    pub fn is_broken(&self) -> bool {
        self.script.is_some() && !self.is_attachable && !godot::init::is_editor_hint()
    }

    /// Whether the type has a script that its nodes do not get.
    pub fn lacks_script(&self) -> bool {
        self.script.is_some() && self.scene.is_none() && !self.is_attachable
    }

    /// Returns a node of one of the entity base classes, or `None` if the script freed it at once. A scene whose root
    /// is of another class is put under such a node, and that root is returned too.
    pub fn make(&self) -> Option<(Gd<Node>, Option<Gd<Node>>)> {
        let Some(root) = self.scene.as_ref().and_then(|scene| scene.instantiate()).as_ref().and_then(alive) else {
            return Some((make_node(&self.class_name, self.script.as_ref().filter(|_| self.is_attachable))?, None));
        };
        if NodeClass::of_node(&root).is_some() {
            return Some((root, None));
        }
        let mut node = make_node(&self.class_name, None)?;
        node.add_child(&root);
        Some((alive(&node)?, Some(root)))
    }

    /// Calls `inspect` with the script, and with a node that has its variables if one can be made.
    pub fn with_sample(&self, inspect: impl FnOnce(&Gd<Script>, Option<&Gd<Node>>)) {
        let Some(script) = &self.script else { return };
        let made = if self.is_attachable || self.scene.is_some() { self.make() } else { None };
        inspect(script, made.as_ref().and_then(|(node, root)| alive(root.as_ref().unwrap_or(node))).as_ref());
        if let Some(node) = made.and_then(|(node, _)| alive(&node)) {
            node.free();
        }
    }
}
