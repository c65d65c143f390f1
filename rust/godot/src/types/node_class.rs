//! The seven classes that entity scripts extend, by name.

use godot::classes::Script;
use godot::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeClass {
    #[default]
    Point,
    PointAnimatable,
    PointRigid,
    BrushStatic,
    BrushAnimatable,
    BrushRigid,
    BrushArea,
}

/// In the order of the variants.
const NAMES: [(NodeClass, &str); 7] = [
    (NodeClass::Point, "HammeritePointEntityNode3D"),
    (NodeClass::PointAnimatable, "HammeritePointEntityAnimatableBody3D"),
    (NodeClass::PointRigid, "HammeritePointEntityRigidBody3D"),
    (NodeClass::BrushStatic, "HammeriteBrushEntityStaticBody3D"),
    (NodeClass::BrushAnimatable, "HammeriteBrushEntityAnimatableBody3D"),
    (NodeClass::BrushRigid, "HammeriteBrushEntityRigidBody3D"),
    (NodeClass::BrushArea, "HammeriteBrushEntityArea3D"),
];

impl NodeClass {
    pub fn name(self) -> StringName {
        NAMES[self as usize].1.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.into_iter().find(|(_, own)| *own == name).map(|(class, _)| class)
    }

    pub fn of_script(script: &Gd<Script>) -> Option<Self> {
        Self::named(&script.get_instance_base_type().to_string())
    }

    pub fn of_node(node: &Gd<Node>) -> Option<Self> {
        Self::named(&node.get_class().to_string())
    }

    pub fn is_brush(self) -> bool {
        !matches!(self, Self::Point | Self::PointAnimatable | Self::PointRigid)
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::PointAnimatable | Self::PointRigid | Self::BrushAnimatable | Self::BrushRigid)
    }
}
