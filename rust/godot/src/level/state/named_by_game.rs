//! Finds the resources that the game itself names. Every installation finds the same ones, so a state may use them.
//!
//! The search loads nothing. It starts at the entity types, the map's keys and the scene tree, and follows constants,
//! exported variables and what scenes hold.

use std::collections::HashSet;

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::document::keys;
use crate::engine::convert::{alive, contents, object_of};
use crate::engine::script::{self, field};
use crate::entity::is_file;
use crate::level::Level;
use crate::trust::resources::is_specific;
use crate::types::{self, Exported, Schema};

/// How deep collections are searched. One may hold itself.
const MAX_DEPTH: usize = 6;

#[derive(Default)]
pub struct NamedByGame {
    /// The files that it names, less its scripts and the scenes that are not 3D, such as menus.
    pub paths: HashSet<String>,
    /// The game's own classes that its variables are declared with.
    pub classes: HashSet<String>,
}

#[derive(Default)]
struct Search {
    found: NamedByGame,
    waiting: Vec<Gd<Resource>>,
    seen: HashSet<InstanceId>,
}

/// Whether the root of the scene, or of the one that it inherits, is a `Node3D`.
fn is_3d(scene: &Gd<PackedScene>) -> bool {
    let state_of = |scene: &Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    let base = std::iter::successors(state_of(scene), |state| state_of(&state.get_node_instance(0)?)).last();
    base.is_some_and(|state| ClassDb::singleton().is_parent_class(&state.get_node_type(0), "Node3D"))
}

impl Search {
    fn add(&mut self, resource: Option<Gd<impl Inherits<Resource>>>) {
        let resource = resource.map(Gd::upcast::<Resource>);
        self.waiting.extend(resource.filter(|resource| self.seen.insert(resource.instance_id())));
    }

    fn add_value(&mut self, value: &Variant, depth: usize) {
        self.add(object_of::<Resource>(value));
        if depth < MAX_DEPTH {
            for item in contents(value) {
                self.add_value(&item, depth + 1);
            }
        }
    }

    fn add_defaults(&mut self, schema: &Schema) {
        for property in &schema.properties {
            self.add_value(&property.default, 0);
        }
    }

    fn add_exported(&mut self, object: &Gd<Object>, script: &Gd<Script>) {
        let can_hold_resource = |variable: &Exported| {
            matches!(variable.variant_type, VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY)
        };
        for variable in Exported::all_of(script).into_iter().filter(can_hold_resource) {
            let value = alive(object).and_then(|object| script::nested(|| object.get(&variable.name)));
            self.add_value(&value.unwrap_or_default(), 0);
        }
    }

    fn add_types(&mut self) {
        let (entity_types, components) = types::defined();
        for entity_type in entity_types {
            let (script, scene) = (entity_type.bind().entity_script.clone(), entity_type.bind().scene.clone());
            self.add(script);
            self.add(scene);
            self.add_defaults(&types::schema_of(Some(&entity_type)));
        }
        for component in components {
            self.add(Some(component.script.clone()));
            self.add_defaults(&component.schema);
        }
        // A script that uses another by its `class_name` has no constant for that, but has loaded it.
        for class in ProjectSettings::singleton().get_global_class_list().iter_shared() {
            self.add(ResourceLoader::singleton().get_cached_ref(&field::<GString>(&class, "path")));
        }
    }

    fn add_keys(&mut self, level: &Level) {
        for built in level.nodes.map_entities() {
            for property in built.entity_type.schema.properties.iter().filter(|property| property.is_resource()) {
                self.add_value(&keys::read(&built.entity, property).0.unwrap_or_default(), 0);
            }
        }
    }

    fn add_tree(&mut self, level: &Level) {
        let top = std::iter::successors(level.context.root().map(Gd::upcast::<Node>), |node| node.get_parent()).last();
        let mut nodes = Vec::from_iter(top);
        while let Some(node) = nodes.pop() {
            let Some(node) = alive(&node) else { continue };
            nodes.extend(node.get_children().iter_shared());
            let Some(script) = script::script_of(&node) else { continue };
            // What an entity's variables hold now is itself part of the state.
            if level.nodes.of_node(&node).is_none() {
                self.add_exported(&node.upcast(), &script);
            }
            self.add(Some(script));
        }
    }

    fn search_script(&mut self, script: &Gd<Script>) {
        if types::is_stock_script(script) {
            return;
        }
        self.add(script.get_base_script());
        self.add_value(&script.get_script_constant_map().to_variant(), 0);
        let is_variable = |info: &VarDictionary| types::has_usage(info, PropertyUsageFlags::SCRIPT_VARIABLE);
        for info in script.get_script_property_list().iter_shared().filter(is_variable) {
            // The hint of a typed collection ends with the class of its items, or of its keys and its values.
            let text = format!("{};{}", field::<GString>(&info, "class_name"), field::<GString>(&info, "hint_string"));
            let classes = text.split(';').filter_map(|hint| hint.rsplit(':').next());
            let own = classes.filter(|class| is_specific(class) && !ClassDb::singleton().class_exists(*class));
            self.found.classes.extend(own.map(str::to_owned));
        }
    }

    fn search_scene(&mut self, scene: &Gd<PackedScene>) {
        let Some(state) = scene.get_state() else { return };
        for node in 0..state.get_node_count() {
            self.add(state.get_node_instance(node));
            for property in 0..state.get_node_property_count(node) {
                self.add_value(&state.get_node_property_value(node, property), 0);
            }
        }
    }

    fn search(&mut self, resource: Gd<Resource>) {
        if let Ok(script) = resource.clone().try_cast::<Script>() {
            return self.search_script(&script);
        }
        let scene = resource.clone().try_cast::<PackedScene>().ok();
        if is_file(&resource) && scene.as_ref().is_none_or(is_3d) {
            self.found.paths.insert(resource.get_path().to_string());
        }
        if let Some(scene) = scene {
            self.search_scene(&scene);
        }
        if let Some(script) = script::script_of(&resource) {
            self.add_exported(&resource.upcast(), &script);
            self.add(Some(script));
        }
    }
}

impl NamedByGame {
    pub fn find(level: &Level) -> Self {
        let mut search = Search::default();
        search.add_types();
        search.add_keys(level);
        search.add_tree(level);
        while let Some(resource) = search.waiting.pop() {
            search.search(resource);
        }
        search.found
    }
}
