use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::value::identifier_key;

use super::property::{Measure, hint_of};
use super::{Property, Schema, schema_of};
use crate::convert::{self, object_of};
use crate::entity::{Maker, NodeClass};
use crate::script::{self, field, name};

pub const DEFAULT_AABB: Aabb = Aabb { position: Vector3::splat(-0.25), size: Vector3::splat(0.5) };

/// A change to the properties that the script exports.
#[derive(Clone)]
pub(super) enum Edit {
    Add(Property),
    Rekey { key: String, variable: String },
    Measure(String, Measure),
    Help(String, String),
    Default(String, Variant),
    Placeholder(String, Variant),
}

/// What a classname stands for: the node to build, its properties, and how a map editor shows it.
///
/// A script that extends one of the entity bases has a type of its own, which it may adjust in
/// `static func _define_type(type: HammeriteEntityType)`. Others are given to `HammeriteEntityTypes.register`.
#[derive(GodotClass, Clone)]
#[class(tool, init)]
pub struct HammeriteEntityType {
    /// Its name, as the FGD lists it. A map may spell it in any case, with or without underscores.
    #[var]
    pub classname: GString,
    /// Help for the mapper. When empty, the script's doc comment is used.
    #[var]
    pub description: GString,
    /// The type that this one was derived from, or null.
    #[var(no_set)]
    pub base_type: Option<Gd<HammeriteEntityType>>,
    /// The script of its nodes, or null.
    #[var(no_set)]
    pub entity_script: Option<Gd<Script>>,
    /// The scene of its nodes, or null. One whose root is no entity base is built as the child of one.
    #[var(no_set)]
    pub scene: Option<Gd<PackedScene>>,
    /// The entity base that is built where no script or scene gives one, such as `HammeriteBrushEntityArea3D`.
    #[var(set)]
    #[init(val = NodeClass::default().name())]
    pub node_class: StringName,
    /// When true it is only a base for other types, and a map cannot name it. It is not inherited.
    #[var]
    pub is_abstract: bool,
    /// When false it is left out of the FGD. It is not inherited.
    #[var]
    #[init(val = true)]
    pub in_fgd: bool,

    /// A point entity's box around its origin, in metres.
    #[var]
    #[init(val = DEFAULT_AABB)]
    pub aabb: Aabb,
    /// Whether the node is turned by the entity's `angle`, `angles` or `mangle`.
    #[var]
    pub turns: bool,
    /// Whether the node is scaled by the entity's `scale`.
    #[var]
    pub sizes: bool,
    /// Its colour in a map editor.
    #[var]
    #[init(val = Color::from_rgb(0.8, 0.8, 0.8))]
    pub color: Color,
    /// The model that a map editor shows for it, as a path under `res://`.
    #[var]
    pub model: GString,
    /// Godot groups that its nodes join.
    #[var]
    pub node_groups: PackedStringArray,
    /// The key that names its nodes. When empty, it is the settings' `node_name_key`.
    #[var]
    pub node_name_key: GString,

    /// Whether its brushes become part of the world. It then has no node.
    #[var]
    pub joins_world: bool,
    /// Whether its brushes get a mesh. It starts as false for an area.
    #[var]
    #[init(val = true)]
    pub drawn: bool,
    /// One of the `COLLISION_` constants, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1)]
    pub collision: i64,
    /// Where its node stands among its brushes: one of the `PIVOT_` constants.
    #[var]
    pub pivot: i64,
    /// Its meshes' `GeometryInstance3D.cast_shadow`, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1)]
    pub cast_shadow: i64,
    /// Its meshes' `GeometryInstance3D.gi_mode`, or `FROM_SETTINGS`, which is dynamic for a body that moves.
    #[var]
    #[init(val = -1)]
    pub gi_mode: i64,
    /// Whether its large faces become an OccluderInstance3D.
    #[var]
    pub occluder: bool,
    /// The kind of light that it is in a bake: one of the `LIGHT_` constants. The bake reads the properties
    /// `light_energy`, `light_color`, `range`, `spot_angle` and `light_size`, as far as it has them.
    #[var]
    pub light: i64,
    /// Whether its brushes, or the meshes under a point entity, cast shadows in a bake. The key `_shadow` overrules it.
    #[var]
    pub casts_baked_shadow: bool,
    /// Its meshes' render layers, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1)]
    pub render_layers: i64,
    /// Its physics layers, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1)]
    pub collision_layer: i64,
    /// The physics layers that it scans, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1)]
    pub collision_mask: i64,
    /// Its `CollisionObject3D.collision_priority`, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1.0)]
    pub collision_priority: f64,
    /// Its shapes' `Shape3D.margin`, or `FROM_SETTINGS`.
    #[var]
    #[init(val = -1.0)]
    pub collision_margin: f64,

    /// Whether its nodes wait for the world's meshes, so that their scripts can look at those. A script that has no
    /// need of them can turn this off, and the level then loads sooner. A script that adds methods starts with true.
    #[var]
    #[init(val = true)]
    pub needs_world_meshes: bool,
    /// Whether `_apply_entity_property` is called for a default that has no variable. Turning it off saves time
    /// where a map has hundreds of the entity. A script that adds methods starts with true.
    #[var]
    #[init(val = true)]
    pub applies_all_defaults: bool,
    /// Whether every light of this type is baked ready for a script to modulate. When false, only one whose keys
    /// ask for that is, which makes a smaller bake. A script that adds methods starts with true.
    #[var]
    #[init(val = true)]
    pub always_switchable: bool,

    /// Of `entity_script`. It is kept, as listing a script's methods is slow.
    pub is_attachable: bool,
    /// The script, or the nearest of its bases, that has `static func _get_cost(entity)`.
    pub cost_script: Option<Gd<Script>>,
    pub components: Vec<String>,
    /// By [`identifier_key`].
    pub input_aliases: HashMap<String, String>,
    pub output_aliases: HashMap<String, String>,
    pub(super) edits: Vec<Edit>,
    pub(super) schema: Option<Arc<Schema>>,
}

impl HammeriteEntityType {
    fn edit(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.schema = None;
    }

    /// A type for a script, as its own and its ancestors' `_define_type` leave it.
    pub fn of_script(script: &Gd<Script>, class: NodeClass, base_type: Option<Gd<Self>>) -> Gd<Self> {
        let mut this = Self::new_gd();
        this.bind_mut().set_class(class);
        this.bind_mut().entity_script = Some(script.clone());
        this.bind_mut().is_attachable = script::is_attachable(script);
        this.bind_mut().base_type = base_type;
        let mut inherited_methods = 0;
        for ancestor in script::lineage(script) {
            let (defines_type, methods) =
                (script::declares(&ancestor, "_define_type"), script::method_count(&ancestor));
            if methods > std::mem::replace(&mut inherited_methods, methods) {
                this.bind_mut().expect_any_code();
            }
            {
                let mut kind = this.bind_mut();
                kind.classname = GString::from(&super::classes::default_classname(&ancestor));
                (kind.description, kind.is_abstract, kind.in_fgd) = (GString::new(), ancestor.is_abstract(), true);
            }
            if script::declares(&ancestor, "_get_cost") {
                this.bind_mut().cost_script = Some(ancestor.clone());
            }
            if defines_type {
                script::call(&ancestor, name!(c"_define_type"), &[this.to_variant()]);
            }
        }
        this
    }

    /// What a script has said of its own code does not hold for code that is added to it.
    fn expect_any_code(&mut self) {
        (self.needs_world_meshes, self.applies_all_defaults, self.always_switchable) = (true, true, true);
    }

    fn set_class(&mut self, class: NodeClass) {
        self.node_class = class.name();
        self.drawn = class != NodeClass::BrushArea;
    }

    /// The script's members of one kind that a connection may name.
    fn members(&self, list: impl Fn(&Gd<Script>) -> Array<VarDictionary>) -> PackedStringArray {
        let infos = self.entity_script.as_ref().map(list).unwrap_or_default();
        let names =
            infos.iter_shared().filter(script::is_input).map(|info| field::<GString>(&info, "name").to_string());
        let mut names: Vec<_> = names.collect();
        names.sort_unstable();
        names.dedup();
        convert::packed(names)
    }
}

#[godot_api]
impl HammeriteEntityType {
    /// Leaves the choice to the `HammeriteMapSettings`.
    #[constant]
    const FROM_SETTINGS: i32 = -1;
    /// Nothing collides.
    #[constant]
    const COLLISION_NONE: i32 = 0;
    /// A convex shape for each brush.
    #[constant]
    const COLLISION_CONVEX: i32 = 1;
    /// Triangle meshes. An area or a rigid body gets convex shapes all the same.
    #[constant]
    const COLLISION_CONCAVE: i32 = 2;

    /// It is no light.
    #[constant]
    const LIGHT_NONE: i32 = 0;
    /// It shines every way.
    #[constant]
    const LIGHT_POINT: i32 = 1;
    /// It shines the way that it faces.
    #[constant]
    const LIGHT_SPOT: i32 = 2;
    /// It shines from the sky, the way that it faces.
    #[constant]
    const LIGHT_SUN: i32 = 3;

    /// The centre of its origin brush, else its `origin` key, else its centre.
    #[constant]
    const PIVOT_AUTOMATIC: i32 = 0;
    /// The centre of its box.
    #[constant]
    const PIVOT_CENTER: i32 = 1;
    /// The least corner of its box.
    #[constant]
    const PIVOT_MIN: i32 = 2;
    /// The greatest corner of its box.
    #[constant]
    const PIVOT_MAX: i32 = 3;
    /// The mean of its corners.
    #[constant]
    const PIVOT_AVERAGE: i32 = 4;
    /// Its `origin` key, else its centre.
    #[constant]
    const PIVOT_ORIGIN_KEY: i32 = 5;
    /// Its centre, moved by its `origin` key.
    #[constant]
    const PIVOT_RELATIVE: i32 = 6;
    /// The map's own origin.
    #[constant]
    const PIVOT_MAP_ORIGIN: i32 = 7;

    /// A new type for a script that extends an entity base, with or without a `class_name`; else null.
    #[func]
    pub fn from_script(script: Option<Gd<Script>>) -> Option<Gd<Self>> {
        let Some((class, script)) = script.and_then(|script| Some((NodeClass::of_script(&script)?, script))) else {
            godot_error!("Hammerite: an entity type needs a script that extends one of the entity bases");
            return None;
        };
        let base_type = script.get_base_script().and_then(|base| super::registry::of_script(&base));
        Some(Self::of_script(&script, class, base_type))
    }

    /// A new type whose nodes are copies of `scene`. The root's exported variables are its properties, with
    /// the scene's values as defaults. Its classname starts as the file's name.
    #[func]
    pub fn from_scene(scene: Option<Gd<PackedScene>>) -> Option<Gd<Self>> {
        let Some((root, scene)) = scene.filter(|s| s.can_instantiate()).and_then(|s| Some((s.instantiate()?, s)))
        else {
            godot_error!("Hammerite: an entity type needs a scene that can be instantiated");
            return None;
        };
        let (class, script) = (NodeClass::of_node(&root), script::script_of(&root));
        root.free();
        let mut this = match script.as_ref().filter(|script| NodeClass::of_script(script).is_some()) {
            Some(script) => Self::of_script(script, class.unwrap_or_default(), super::registry::of_script(script)),
            None => {
                let mut plain = Self::new_gd();
                plain.bind_mut().set_class(class.unwrap_or_default());
                plain.bind_mut().turns = !class.is_some_and(NodeClass::is_brush);
                plain
            }
        };
        {
            let mut kind = this.bind_mut();
            kind.classname = scene.get_path().get_file().get_basename().to_snake_case();
            kind.is_attachable = script.as_ref().is_some_and(script::is_attachable);
            kind.expect_any_code();
            (kind.entity_script, kind.scene, kind.is_abstract, kind.schema) = (script, Some(scene), false, None);
        }
        Some(this)
    }

    /// A new type that starts with all that this one has.
    #[func(gd_self)]
    fn derive(this: Gd<Self>, classname: GString) -> Gd<Self> {
        let own = this.bind().clone();
        let base_type = Some(this);
        Gd::from_object(Self {
            classname,
            description: GString::new(),
            base_type,
            is_abstract: false,
            in_fgd: true,
            ..own
        })
    }

    /// Gives each of its nodes the component that has this tag. The component's exported variables
    /// become properties of the type. Like a script that adds methods, it turns `needs_world_meshes`,
    /// `applies_all_defaults` and `always_switchable` back on.
    #[func]
    fn add_component(&mut self, tag: StringName) {
        if !self.components.contains(&tag.to_string()) {
            self.components.push(tag.to_string());
            self.expect_any_code();
            self.schema = None;
        }
    }

    /// The tags of its components.
    #[func]
    fn get_components(&self) -> PackedStringArray {
        convert::packed(&self.components)
    }

    /// Declares a property that no variable exports. `default` gives its type; the hints are those of
    /// `Object.get_property_list`. For a resource, give null, `PROPERTY_HINT_RESOURCE_TYPE` and its class.
    #[func]
    fn add_property(
        &mut self,
        key: StringName,
        default: Variant,
        #[opt(default = 0)] hint: i64,
        #[opt(default = "")] hint_string: GString,
    ) {
        let hint = hint_of(hint);
        let (variant_type, hint, hint_text) = match object_of::<Resource>(&default) {
            Some(resource) if hint_string.is_empty() => {
                (VariantType::OBJECT, PropertyHint::RESOURCE_TYPE, resource.get_class())
            }
            _ if hint == PropertyHint::RESOURCE_TYPE => (VariantType::OBJECT, hint, hint_string),
            _ => (default.get_type(), hint, hint_string),
        };
        let key = key.to_string();
        match Property::new(&key, variant_type, hint, &hint_text.to_string())
            .filter(|_| !key.eq_ignore_ascii_case("classname"))
        {
            Some(property) => self.edit(Edit::Add(Property { default, ..property })),
            None => godot_error!(
                "Hammerite: the entity type {}: a key cannot hold a \"{key}\" of that type",
                self.classname
            ),
        }
    }

    /// Has the map's `key` set the exported `variable`, for a key whose own name the node's class has taken.
    #[func]
    fn map_key(&mut self, key: StringName, variable: StringName) {
        self.edit(Edit::Rekey { key: key.to_string(), variable: variable.to_string() });
    }

    /// Marks a float or a vector as a distance or a speed: map units in the map, and metres in the script.
    #[func]
    fn mark_length(&mut self, key: StringName) {
        self.edit(Edit::Measure(key.to_string(), Measure::Length));
    }

    /// Marks a Vector3 as a place: map units and axes in the map, and metres and Godot's axes in the script.
    #[func]
    fn mark_position(&mut self, key: StringName) {
        self.edit(Edit::Measure(key.to_string(), Measure::Position));
    }

    /// Marks a Vector3 as a way from the entity, such as how far a door slides. It is converted like a position,
    /// and an editor that turns a brush entity turns it too.
    #[func]
    fn mark_offset(&mut self, key: StringName) {
        self.edit(Edit::Measure(key.to_string(), Measure::Offset));
    }

    /// Marks a Vector3 as a direction, whose axes are converted and whose length is kept. A map may give
    /// it as a single Quake angle.
    #[func]
    fn mark_direction(&mut self, key: StringName) {
        self.edit(Edit::Measure(key.to_string(), Measure::Direction));
    }

    /// Marks text as the name of other entities, so that editors draw the link. `target` and `killtarget` are already.
    #[func]
    fn mark_target(&mut self, key: StringName) {
        self.edit(Edit::Measure(key.to_string(), Measure::Target));
    }

    /// Sets a property's help, in place of its variable's doc comment.
    #[func]
    fn describe(&mut self, key: StringName, help: GString) {
        self.edit(Edit::Help(key.to_string(), help.to_string()));
    }

    /// Gives a property another default than its variable's, as a derived type may want.
    #[func]
    fn set_default(&mut self, key: StringName, value: Variant) {
        self.edit(Edit::Default(key.to_string(), value));
    }

    /// Marks `default` as only what editors show for `key`, because the entity works the real value out from other
    /// keys. A build and a bake then take the key as missing. Any other default that a derived type gives it counts.
    #[func]
    fn mark_placeholder(&mut self, key: StringName, default: Variant) {
        self.edit(Edit::Placeholder(key.to_string(), default));
    }

    /// A property's default, or null if there is no such property.
    #[func(gd_self)]
    fn get_default(this: Gd<Self>, key: StringName) -> Variant {
        schema_of(Some(&this)).get(&key.to_string()).map(|property| property.default.clone()).unwrap_or_default()
    }

    /// Its properties' keys, in the order in which they are applied. The first is `origin`.
    #[func(gd_self)]
    fn get_property_keys(this: Gd<Self>) -> PackedStringArray {
        convert::packed(schema_of(Some(&this)).properties.iter().map(|property| &property.key))
    }

    /// A property's `name`, `type`, `hint`, `hint_string`, `default`, `help`, `variable` and `mark`, which is
    /// "length", "position", "offset", "direction", "target" or "". It is empty if there is no such property.
    #[func(gd_self)]
    fn get_property_info(this: Gd<Self>, key: StringName) -> VarDictionary {
        let schema = schema_of(Some(&this));
        let Some(property) = schema.get(&key.to_string()) else { return VarDictionary::new() };
        let mark = if property.measure == Measure::None {
            String::new()
        } else {
            format!("{:?}", property.measure).to_lowercase()
        };
        vdict! {
            "name" => &property.name,
            "type" => property.variant_type.ord(),
            "hint" => property.hint.ord(),
            "hint_string" => property.hint_text.as_str(),
            "default" => &property.default,
            "help" => super::fgd::Help::of(&this).of_property(property).as_str(),
            "variable" => &property.variable.clone().unwrap_or_default(),
            "mark" => mark.as_str(),
        }
    }

    /// Lets a connection call `input` by another name, such as the one that Source has for it.
    #[func]
    fn alias_input(&mut self, alias: StringName, input: StringName) {
        self.input_aliases.insert(identifier_key(&alias.to_string()), input.to_string());
    }

    /// Lets a connection name the signal `output` by another name. `OnPressed` finds `pressed` without one.
    #[func]
    fn alias_output(&mut self, alias: StringName, output: StringName) {
        self.output_aliases.insert(identifier_key(&alias.to_string()), output.to_string());
    }

    /// Its script's signals.
    #[func]
    pub fn get_outputs(&self) -> PackedStringArray {
        self.members(|script| script.get_script_signal_list())
    }

    /// Its script's public methods.
    #[func]
    pub fn get_inputs(&self) -> PackedStringArray {
        self.members(|script| script.get_script_method_list())
    }

    /// Whether its entities are made of brushes.
    #[func]
    pub fn is_brush(&self) -> bool {
        self.joins_world || Maker::of(self).class.is_brush()
    }

    /// See `node_class`.
    #[func]
    fn set_node_class(&mut self, node_class: StringName) {
        let is_free = self.entity_script.as_ref().and_then(NodeClass::of_script).is_none();
        match NodeClass::named(&node_class.to_string()).filter(|_| is_free) {
            Some(class) => self.set_class(class),
            None => godot_error!("Hammerite: {node_class} is not an entity base, or the type's script has chosen one"),
        }
    }
}
