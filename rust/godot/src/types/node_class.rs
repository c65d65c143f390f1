//! The classes that entity scripts extend, by name.

use godot::classes::{ClassDb, Script};
use godot::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeClass {
    #[default]
    Point,
    PointAnimatable,
    PointRigid,
    PointCharacter,
    BrushStatic,
    BrushAnimatable,
    BrushRigid,
    BrushArea,
}

/// In the order of the variants, each with the engine's class that it extends.
const NAMES: [(NodeClass, &str, &str); 8] = [
    (NodeClass::Point, "HammeritePointEntityNode3D", "Node3D"),
    (NodeClass::PointAnimatable, "HammeritePointEntityAnimatableBody3D", "AnimatableBody3D"),
    (NodeClass::PointRigid, "HammeritePointEntityRigidBody3D", "RigidBody3D"),
    (NodeClass::PointCharacter, "HammeritePointEntityCharacterBody3D", "CharacterBody3D"),
    (NodeClass::BrushStatic, "HammeriteBrushEntityStaticBody3D", "StaticBody3D"),
    (NodeClass::BrushAnimatable, "HammeriteBrushEntityAnimatableBody3D", "AnimatableBody3D"),
    (NodeClass::BrushRigid, "HammeriteBrushEntityRigidBody3D", "RigidBody3D"),
    (NodeClass::BrushArea, "HammeriteBrushEntityArea3D", "Area3D"),
];

impl NodeClass {
    pub fn name(self) -> StringName {
        NAMES[self as usize].1.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.into_iter().find(|(_, own, _)| *own == name).map(|(class, ..)| class)
    }

    /// The base that adds the entity interface to just this class of the engine's.
    pub fn extending(engine_class: &str) -> Option<Self> {
        NAMES.into_iter().find(|(.., own)| *own == engine_class).map(|(class, ..)| class)
    }

    pub fn of_script(script: &Gd<Script>) -> Option<Self> {
        Self::named(&script.get_instance_base_type().to_string())
    }

    /// The class that a scene's root counts as. A root that extends no base is a point entity.
    pub fn of_scene_root(root_class: &StringName) -> Self {
        let mut bodies = [Self::PointAnimatable, Self::PointRigid, Self::PointCharacter].into_iter();
        Self::named(&root_class.to_string()).or_else(|| bodies.find(|it| it.suits(root_class))).unwrap_or_default()
    }

    /// Whether a node of the engine's class `node_class` can do the work of this one.
    pub fn suits(self, node_class: &StringName) -> bool {
        let extends = |base: &str| ClassDb::singleton().is_parent_class(node_class, base);
        // A node that is no body holds its brushes' shapes in bodies of their own.
        let can_hold_bodies = self == Self::BrushStatic && extends("Node3D") && !extends("CollisionObject3D");
        self == Self::Point || extends(NAMES[self as usize].2) || can_hold_bodies
    }

    pub fn is_brush(self) -> bool {
        matches!(self, Self::BrushStatic | Self::BrushAnimatable | Self::BrushRigid | Self::BrushArea)
    }

    pub fn has_velocity(self) -> bool {
        matches!(self, Self::PointRigid | Self::PointCharacter | Self::BrushRigid)
    }

    pub fn moves(self) -> bool {
        !matches!(self, Self::Point | Self::BrushStatic | Self::BrushArea)
    }
}
