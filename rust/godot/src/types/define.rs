//! Makes the type that a script or a scene defines.

use godot::classes::Script;
use godot::prelude::*;

use super::{HammeriteEntityType, NodeClass, classes, registry};
use crate::engine::script::{self, name};

type Type = Gd<HammeriteEntityType>;

fn of_class(class: NodeClass, base_type: Option<Type>) -> Type {
    let mut this = HammeriteEntityType::new_gd();
    this.bind_mut().set_class(class);
    this.bind_mut().base_type = base_type;
    this
}

pub(super) fn of_script(script: &Gd<Script>, class: NodeClass, base_type: Option<Type>) -> Type {
    let mut this = of_class(class, base_type);
    apply_script(&mut this, script);
    this
}

/// `None` if the scene cannot be instantiated.
pub(super) fn of_scene(scene: Gd<PackedScene>) -> Option<Type> {
    let root = scene.can_instantiate().then(|| scene.instantiate())??;
    let (root_class, script) = (StringName::from(&root.get_class()), script::script_of(&root));
    root.free();
    let (class, is_plain) =
        (NodeClass::of_scene_root(&root_class), NodeClass::named(&root_class.to_string()).is_none());
    let mut this = of_class(class, script.as_ref().and_then(registry::of_script));
    this.bind_mut().turns = !class.is_brush() && (is_plain || script.is_none());
    this.bind_mut().plain_root_class = is_plain.then_some(root_class);
    if let Some(script) = &script {
        apply_script(&mut this, script);
    }
    let mut own = this.bind_mut();
    own.classname = scene.get_path().get_file().get_basename().to_snake_case();
    own.reset_optimisations();
    (own.scene, own.is_abstract, own.schema) = (Some(scene), false, None);
    drop(own);
    Some(this)
}

/// Returns the type of the scene, or else of the script, or else one that has neither.
pub(super) fn of_source(script: Option<Gd<Script>>, scene: Option<Gd<PackedScene>>) -> Type {
    let defined = match (scene, script) {
        (None, None) => None,
        (None, script) => HammeriteEntityType::from_script(script),
        (scene, _) => HammeriteEntityType::from_scene(scene),
    };
    defined.unwrap_or_else(HammeriteEntityType::new_gd)
}

/// Calls the `_define_type` of each of the script's bases, and then its own.
fn apply_script(this: &mut Type, script: &Gd<Script>) {
    this.bind_mut().entity_script = Some(script.clone());
    this.bind_mut().is_attachable = script::is_attachable(script);
    let mut inherited_methods = 0;
    for ancestor in script::lineage(script) {
        let methods = script::method_count(&ancestor);
        let mut own = this.bind_mut();
        if methods > std::mem::replace(&mut inherited_methods, methods) {
            own.reset_optimisations();
        }
        own.classname = GString::from(&classes::default_classname(&ancestor));
        (own.description, own.is_abstract, own.in_fgd) = (GString::new(), ancestor.is_abstract(), true);
        if script::declares(&ancestor, "_get_cost") {
            own.cost_script = Some(ancestor.clone());
        }
        drop(own);
        if script::declares(&ancestor, "_define_type") {
            script::call(&ancestor, name!(c"_define_type"), &[this.to_variant()]);
        }
    }
    this.bind_mut().edits.shrink_to_fit();
}
