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
    /// Whether the nodes are characters, or the roots of a scene that extend no base. Such scripts are written as for any
    /// Godot game, so the level pauses and resets them without their help.
    pub is_actor: bool,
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
            is_actor: class == NodeClass::PointCharacter
                || entity_type.plain_root_class.is_some()
                || entity_type.is_spawned_scene,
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

    /// Returns `None` if the script freed the node at once.
    pub fn make(&self) -> Option<Gd<Node>> {
        match self.scene.as_ref().and_then(|scene| scene.instantiate()) {
            Some(root) => alive(&root),
            None => make_node(&self.class_name, self.script.as_ref().filter(|_| self.is_attachable)),
        }
    }

    /// Calls `inspect` with the script, and with a node that has its variables if one can be made.
    pub fn with_sample(&self, inspect: impl FnOnce(&Gd<Script>, Option<&Gd<Node>>)) {
        let Some(script) = &self.script else { return };
        let sample = if self.is_attachable || self.scene.is_some() { self.make() } else { None };
        inspect(script, sample.as_ref());
        if let Some(sample) = sample.as_ref().and_then(alive) {
            sample.free();
        }
    }
}
