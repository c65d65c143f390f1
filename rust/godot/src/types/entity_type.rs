use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::value::identifier_key;
use hammerite_world::Collision;

use super::fgd::Help;
use super::key_edit::Edit;
use super::property::{KeyMark, hint_of};
use super::{NodeClass, NodeFactory, Property, Schema, define, registry, schema_of, stored};
use crate::engine::convert::{self, object_of};
use crate::engine::lenient::Table;
use crate::engine::script::{self, field};
use crate::settings;

pub const DEFAULT_AABB: Aabb = Aabb { position: Vector3::splat(-0.25), size: Vector3::splat(0.5) };

/// Defines a classname: the node to build, its properties, and how map editors show it.
///
/// A script that extends an entity base class has a type automatically, and can adjust it in `static func
/// _define_type(type: HammeriteEntityType)`. Save any other type as a resource in the project, or pass it
/// to `HammeriteEntityTypes.register`.
#[derive(GodotClass, Clone)]
#[class(tool, init, base = Resource)]
pub struct HammeriteEntityType {
    /// The scene that is instantiated for the entity, or null. Its root is the entity's node, whatever its class.
    /// Setting it gives the type the values that the root's script defines.
    #[var(set = via_set_scene, hint = RESOURCE_TYPE, hint_string = "PackedScene", usage_flags = [STORAGE, EDITOR])]
    pub scene: Option<Gd<PackedScene>>,
    /// The script of the entity's node, or null. Setting it gives the type the values that the script defines.
    #[var(set = via_set_entity_script, hint = RESOURCE_TYPE, hint_string = "Script", usage_flags = [STORAGE, EDITOR])]
    pub entity_script: Option<Gd<Script>>,
    #[var(rename = changes, get = _get_changes, set = via__set_changes, usage_flags = [STORAGE, INTERNAL])]
    stored: PhantomVar<Table>,
    /// The classname, as the FGD lists it. A map may write it in any letter case, with or without underscores.
    #[var(usage_flags = [EDITOR])]
    pub classname: GString,
    /// The help that map editors show. If this is empty, the script's doc comment is used.
    #[var(usage_flags = [EDITOR])]
    pub description: GString,
    /// The type that this one was derived from, or null.
    #[var(no_set)]
    pub base_type: Option<Gd<HammeriteEntityType>>,
    /// The entity base class to build, such as `HammeriteBrushEntityArea3D`, if no script or scene chooses one.
    /// For a scene whose root is a plain body or area, a brush base of that kind gives the root the entity's brushes.
    #[var(set, usage_flags = [EDITOR])]
    #[init(val = NodeClass::default().name())]
    pub node_class: StringName,
    /// If true, this type is only a base for other types, and a map cannot use it. Derived types do not inherit this
    /// value.
    #[var(usage_flags = [EDITOR])]
    pub is_abstract: bool,
    /// If false, this type is left out of the FGD. Derived types do not inherit this value.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub in_fgd: bool,

    /// The bounding box of a point entity around its origin, in metres.
    #[var(usage_flags = [EDITOR])]
    #[init(val = DEFAULT_AABB)]
    pub aabb: Aabb,
    /// Whether the keys `angle`, `angles` and `mangle` rotate the node.
    #[var(usage_flags = [EDITOR])]
    pub turns: bool,
    /// Whether the key `scale` scales the node.
    #[var(usage_flags = [EDITOR])]
    pub sizes: bool,
    /// The entity's colour in map editors.
    #[var(usage_flags = [EDITOR])]
    #[init(val = Color::from_rgb(0.8, 0.8, 0.8))]
    pub color: Color,
    /// The model that map editors show for the entity, as a path under `res://`.
    #[var(hint = FILE, hint_string = "", usage_flags = [EDITOR])]
    pub model: GString,
    /// The Godot groups that the entity's node joins.
    #[var(usage_flags = [EDITOR])]
    pub node_groups: PackedStringArray,
    /// The key that names the entity's node. If this is empty, the settings' `node_name_key` is used.
    #[var(usage_flags = [EDITOR])]
    pub node_name_key: GString,
    /// Whether each exported variable of the script is a property, which the map's key of that name sets.
    #[var(set, usage_flags = [EDITOR])]
    #[init(val = true)]
    pub exports_are_keys: bool,

    /// Whether the entity's brushes become part of the world. The entity then has no node of its own.
    #[var(usage_flags = [EDITOR])]
    pub joins_world: bool,
    /// Whether the entity's brushes get a mesh. The default is false for an area, and otherwise true.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub drawn: bool,
    /// The kind of collision shape that the entity's brushes get: one of the `COLLISION_` constants, or
    /// `FROM_SETTINGS`.
    #[var(hint = ENUM, hint_string = "From Settings:-1,None:0,Convex:1,Concave:2", usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub collision: i64,
    /// Where the node is placed among the entity's brushes: one of the `PIVOT_` constants.
    #[var(hint = ENUM, hint_string = "Automatic,Center,Min,Max,Average,Origin Key,Relative,Map Origin", usage_flags = [EDITOR])]
    pub pivot: i64,
    /// The `GeometryInstance3D.cast_shadow` of the entity's meshes, or `FROM_SETTINGS`.
    #[var(hint = ENUM, hint_string = "From Settings:-1,Off:0,On:1,Double-Sided:2,Shadows Only:3", usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub cast_shadow: i64,
    /// The `GeometryInstance3D.gi_mode` of the entity's meshes, or `FROM_SETTINGS`. With `FROM_SETTINGS`, a body that
    /// moves is dynamic, and its brushes are lightmapped too unless it is a rigid body. With `GI_MODE_STATIC`, the meshes
    /// under a point entity are lightmapped.
    #[var(hint = ENUM, hint_string = "From Settings:-1,Disabled:0,Static:1,Dynamic:2", usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub gi_mode: i64,
    /// Whether the entity's large faces become an OccluderInstance3D.
    #[var(usage_flags = [EDITOR])]
    pub occluder: bool,
    /// The kind of light that the entity is in a bake: one of the `LIGHT_` constants. The bake reads whichever of the
    /// properties `light_energy`, `light_color`, `range`, `spot_angle` and `light_size` the entity has.
    #[var(hint = ENUM, hint_string = "None,Point,Spot,Sun", usage_flags = [EDITOR])]
    pub light: i64,
    /// Whether the entity's brushes, or the meshes under a point entity, cast shadows in a bake. An entity's own
    /// `_shadow` key overrides this. If the brushes move, their shadow fades as they leave their place.
    #[var(usage_flags = [EDITOR])]
    pub casts_baked_shadow: bool,
    /// Whether the entity puts a decal on the faces at its origin. The build reads the keys of `infodecal` and of
    /// `info_overlay`, and the decal shows while the entity's node is visible.
    #[var(usage_flags = [EDITOR])]
    pub is_decal: bool,
    /// The render layers of the entity's meshes, or `FROM_SETTINGS`.
    #[var(usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub render_layers: i64,
    /// The entity's physics layers, or `FROM_SETTINGS`.
    #[var(usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub collision_layer: i64,
    /// The physics layers that the entity scans, or `FROM_SETTINGS`.
    #[var(usage_flags = [EDITOR])]
    #[init(val = -1)]
    pub collision_mask: i64,
    /// The entity's `CollisionObject3D.collision_priority`, or `FROM_SETTINGS`.
    #[var(usage_flags = [EDITOR])]
    #[init(val = -1.0)]
    pub collision_priority: f64,
    /// The `Shape3D.margin` of the entity's shapes, or `FROM_SETTINGS`.
    #[var(usage_flags = [EDITOR])]
    #[init(val = -1.0)]
    pub collision_margin: f64,

    /// Whether the entity's node is made only after the world has its meshes. If your script does not read those
    /// meshes, turn this off so that the level loads sooner.
    ///
    /// It becomes true again in a derived script that adds methods.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub needs_world_meshes: bool,
    /// Whether `_apply_entity_property` is called even for a default that has no variable. Turn this off to save time
    /// in maps that have hundreds of the entity.
    ///
    /// It becomes true again in a derived script that adds methods.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub applies_all_defaults: bool,
    /// Whether every light of this type is baked so that a script can modulate it. If false, a light is baked that way
    /// only if its keys ask for it, which makes the bake smaller.
    ///
    /// It becomes true again in a derived script that adds methods.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub always_switchable: bool,
    /// Whether the in-game editor calls `_draw_editor_gizmos` in every frame. When false, the editor keeps what an
    /// entity has drawn until that is edited or picked, or the world runs. A script that adds methods starts with true.
    #[var(usage_flags = [EDITOR])]
    #[init(val = true)]
    pub redraws_gizmos: bool,

    /// Whether `entity_script` can be attached to a node. This is cached, because listing a script's methods is slow.
    pub is_attachable: bool,
    /// The script, or the nearest of its bases, that has `static func _get_cost(entity)`.
    pub cost_script: Option<Gd<Script>>,
    /// The class of the scene's root, unless that is an entity base class.
    pub plain_root_class: Option<StringName>,
    /// Whether `spawn_scene` made the type. Its nodes stay as the scene has them, and get no properties.
    pub is_spawned_scene: bool,
    pub components: Vec<String>,
    /// The keys of both alias maps are made by [`identifier_key`].
    pub input_aliases: HashMap<String, String>,
    pub output_aliases: HashMap<String, String>,
    pub(super) edits: Vec<Edit>,
    pub(super) schema: Option<Arc<Schema>>,
}

crate::engine::unbound::accessors_via! {
    HammeriteEntityType, __godot_HammeriteEntityType_Funcs,
    get: [],
    set: [via_set_entity_script, via_set_scene, via__set_changes]
}

impl HammeriteEntityType {
    /// Whether its brushes are only the volume of an area.
    pub fn is_trigger(&self) -> bool {
        !self.drawn && NodeFactory::of(self).class == NodeClass::BrushArea
    }

    /// The collision that its brushes get, if the settings have `of_settings`.
    pub fn collision_among(&self, of_settings: Collision) -> Collision {
        let (class, wanted) = (NodeFactory::of(self).class, settings::collision(self.collision).unwrap_or(of_settings));
        match class {
            NodeClass::BrushArea if self.collision != 0 => Collision::OnlyConvex,
            NodeClass::BrushRigid | NodeClass::PointRigid if wanted != Collision::None => Collision::OnlyConvex,
            _ if class.moves() && wanted == Collision::ConvexInShell => Collision::Convex,
            _ => wanted,
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.schema = None;
    }

    /// Gives the type another script or scene, and keeps what had been changed in it.
    fn set_source(mut this: Gd<Self>, script: Option<Gd<Script>>, scene: Option<Gd<PackedScene>>) {
        let changes = stored::changes(&this);
        let fresh = define::of_source(script, scene).bind().clone();
        *this.bind_mut() = fresh;
        stored::apply(&mut this, &changes.upcast_any_dictionary());
        this.notify_property_list_changed();
    }

    /// Turns the optimisations off. A script chose them for its own code, and they may not suit code that is added to
    /// it.
    pub(super) fn reset_optimisations(&mut self) {
        (self.needs_world_meshes, self.applies_all_defaults, self.always_switchable) = (true, true, true);
        self.redraws_gizmos = true;
    }

    pub(super) fn set_class(&mut self, class: NodeClass) {
        self.node_class = class.name();
        self.drawn = class != NodeClass::BrushArea;
    }

    /// Returns the sorted names of the methods or signals in `list` that a connection may name.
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
    /// The value comes from the level's `HammeriteMapSettings`.
    #[constant]
    const FROM_SETTINGS: i32 = -1;
    /// The entity's brushes get no collision.
    #[constant]
    const COLLISION_NONE: i32 = 0;
    /// Each brush gets a convex shape.
    #[constant]
    const COLLISION_CONVEX: i32 = 1;
    /// The brushes get triangle meshes. An area or a rigid body gets convex shapes instead.
    #[constant]
    const COLLISION_CONCAVE: i32 = 2;

    /// The entity is not a baked light.
    #[constant]
    const LIGHT_NONE: i32 = 0;
    /// The light shines in all directions.
    #[constant]
    const LIGHT_POINT: i32 = 1;
    /// The light shines in the direction that the entity faces.
    #[constant]
    const LIGHT_SPOT: i32 = 2;
    /// The light shines from the sky, in the direction that the entity faces.
    #[constant]
    const LIGHT_SUN: i32 = 3;

    /// The node is at the centre of the entity's origin brush. With no origin brush it is at the `origin` key, and with
    /// neither it is at the entity's centre.
    #[constant]
    const PIVOT_AUTOMATIC: i32 = 0;
    /// The node is at the centre of the entity's bounding box.
    #[constant]
    const PIVOT_CENTER: i32 = 1;
    /// The node is at the minimum corner of the entity's bounding box.
    #[constant]
    const PIVOT_MIN: i32 = 2;
    /// The node is at the maximum corner of the entity's bounding box.
    #[constant]
    const PIVOT_MAX: i32 = 3;
    /// The node is at the average of the brushes' corners.
    #[constant]
    const PIVOT_AVERAGE: i32 = 4;
    /// The node is at the `origin` key, or at the entity's centre if it lacks that key.
    #[constant]
    const PIVOT_ORIGIN_KEY: i32 = 5;
    /// The node is at the entity's centre, offset by the `origin` key.
    #[constant]
    const PIVOT_RELATIVE: i32 = 6;
    /// The node is at the origin of the map.
    #[constant]
    const PIVOT_MAP_ORIGIN: i32 = 7;

    /// Returns a new type for `script`, which does not need a `class_name`. It returns null unless the script extends
    /// an entity base class.
    #[func]
    pub fn from_script(script: Option<Gd<Script>>) -> Option<Gd<Self>> {
        let Some((class, script)) = script.and_then(|script| Some((NodeClass::of_script(&script)?, script))) else {
            godot_error!("Hammerite: an entity type needs a script that extends one of the entity bases");
            return None;
        };
        let base_type = script.get_base_script().and_then(|base| registry::of_script(&base));
        Some(define::of_script(&script, class, base_type))
    }

    /// Returns a new type whose nodes are instances of `scene`. The exported variables of the scene's root are the
    /// type's properties, and their values in the scene are the defaults. The classname starts as the name of the
    /// scene's file.
    #[func]
    pub fn from_scene(scene: Option<Gd<PackedScene>>) -> Option<Gd<Self>> {
        let defined = scene.and_then(define::of_scene);
        if defined.is_none() {
            godot_error!("Hammerite: an entity type needs a scene that can be instantiated");
        }
        defined
    }

    /// Returns a new type named `classname` that inherits from this one.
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

    /// Adds the component that has this tag to each entity of this type. The component's exported variables become
    /// properties of the type.
    ///
    /// This turns `needs_world_meshes`, `applies_all_defaults`, `always_switchable` and `redraws_gizmos` back on.
    #[func]
    pub(super) fn add_component(&mut self, tag: StringName) {
        if !self.components.contains(&tag.to_string()) {
            self.components.push(tag.to_string());
            self.reset_optimisations();
            self.schema = None;
        }
    }

    /// Returns the tags of the type's components.
    #[func]
    fn get_components(&self) -> PackedStringArray {
        convert::packed(&self.components)
    }

    /// Declares a property that has no exported variable. `default` also sets the property's type. The hints are the
    /// same as in `Object.get_property_list`.
    ///
    /// For a resource, pass null, `PROPERTY_HINT_RESOURCE_TYPE` and the resource's class.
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
            Some(property) => self.edit(Edit::Add(Property { default, ..property }.into())),
            None => godot_error!(
                "Hammerite: the entity type {}: a key cannot hold a \"{key}\" of that type",
                self.classname
            ),
        }
    }

    /// Makes the map's `key` set the exported `variable`. Use it when the node's class already has a member with the
    /// key's name.
    #[func]
    fn map_key(&mut self, key: StringName, variable: StringName) {
        self.edit(Edit::Rekey { key: key.to_string(), variable: variable.to_string() });
    }

    /// Marks a float or a vector as a distance or a speed. The map holds it in map units, and the script gets metres.
    #[func]
    fn mark_length(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Length));
    }

    /// Marks a Vector3 as a position. The map holds it in map units and axes, and the script gets metres in Godot's
    /// axes.
    #[func]
    fn mark_position(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Position));
    }

    /// Marks a Vector3 as an offset from the entity, such as how far a door slides. It is converted like a position.
    /// When the in-game editor rotates a brush entity, it rotates the offset too.
    #[func]
    fn mark_offset(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Offset));
    }

    /// Marks a Vector3 as a direction. Its axes are converted, and its length is kept. A map may also write it as a
    /// single Quake angle.
    #[func]
    fn mark_direction(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Direction));
    }

    /// Marks text as the name of other entities, so that map editors draw a line to them. `target` and `killtarget` are
    /// marked already.
    #[func]
    fn mark_target(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Target));
    }

    /// Marks text as the map of another level, as `HammeriteMap3D.change_level` takes it, so that an export includes that
    /// map.
    #[func]
    fn mark_level(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Level));
    }

    /// Marks text as the name of a sound, as `HammeriteMap3D.find_sound` takes it, so that an export includes that sound
    /// and the one that the key's default names.
    #[func]
    fn mark_sound(&mut self, key: StringName) {
        self.edit(Edit::Mark(key.to_string(), KeyMark::Sound));
    }

    /// Sets a property's help text, which replaces the doc comment of its variable.
    #[func]
    fn describe(&mut self, key: StringName, help: GString) {
        self.edit(Edit::Help(key.to_string(), help.to_string()));
    }

    /// Overrides a property's default. Use it when a derived type needs a different default from the variable's.
    #[func]
    fn set_default(&mut self, key: StringName, value: Variant) {
        self.edit(Edit::Default(key.to_string(), value));
    }

    /// Marks `default` as a placeholder that editors only show for `key`. Use it when your script computes the real
    /// value from other keys.
    ///
    /// Builds and bakes then treat the key as missing. If a derived type gives the key a different default, that
    /// default takes effect as usual.
    #[func]
    fn mark_placeholder(&mut self, key: StringName, default: Variant) {
        self.edit(Edit::Placeholder(key.to_string(), default));
    }

    /// Returns a property's default, or null if there is no such property.
    #[func(gd_self)]
    fn get_default(this: Gd<Self>, key: StringName) -> Variant {
        schema_of(Some(&this)).get(&key.to_string()).map(|property| property.default.clone()).unwrap_or_default()
    }

    /// Returns the keys of the type's properties, in the order in which they are applied. The first is `origin`.
    #[func(gd_self)]
    fn get_property_keys(this: Gd<Self>) -> PackedStringArray {
        convert::packed(schema_of(Some(&this)).properties.iter().map(|property| &property.key))
    }

    /// Returns a dictionary that describes a property, or an empty one if there is no such property.
    ///
    /// Its entries are `name`, `type`, `hint`, `hint_string`, `default`, `help`, `variable` and `mark`. The mark is
    /// "length", "position", "offset", "direction", "target", "level", "sound" or "".
    #[func(gd_self)]
    fn get_property_info(this: Gd<Self>, key: StringName) -> VarDictionary {
        let schema = schema_of(Some(&this));
        let Some(property) = schema.get(&key.to_string()) else { return VarDictionary::new() };

        vdict! {
            "name" => &property.name,
            "type" => property.variant_type.ord(),
            "hint" => property.hint.ord(),
            "hint_string" => property.hint_text.as_str(),
            "default" => &property.default,
            "help" => Help::of(&this).of_property(property).as_str(),
            "variable" => &property.variable.clone().unwrap_or_default(),
            "mark" => property.mark.name(),
        }
    }

    /// Lets a connection call `input` by the name `alias`, such as the name that the Source engine uses.
    #[func]
    fn alias_input(&mut self, alias: StringName, input: StringName) {
        self.input_aliases.insert(identifier_key(&alias.to_string()), input.to_string());
    }

    /// Lets a connection refer to the signal `output` by the name `alias`. `OnPressed` finds `pressed` without an
    /// alias.
    #[func]
    fn alias_output(&mut self, alias: StringName, output: StringName) {
        self.output_aliases.insert(identifier_key(&alias.to_string()), output.to_string());
    }

    /// Returns the type's outputs, which are the signals of its script.
    #[func]
    pub fn get_outputs(&self) -> PackedStringArray {
        self.members(|script| script.get_script_signal_list())
    }

    /// Returns the type's inputs, which are the public methods of its script.
    #[func]
    pub fn get_inputs(&self) -> PackedStringArray {
        self.members(|script| script.get_script_method_list())
    }

    /// Returns whether entities of this type are made of brushes.
    #[func]
    pub fn is_brush(&self) -> bool {
        self.joins_world || NodeFactory::of(self).class.is_brush()
    }

    /// See `entity_script`.
    #[func(gd_self)]
    fn set_entity_script(this: Gd<Self>, script: Option<Gd<Script>>) {
        // With a scene, the script is that of its root.
        if this.bind().scene.is_none() && this.bind().entity_script != script {
            Self::set_source(this, script, None);
        }
    }

    /// See `scene`.
    #[func(gd_self)]
    fn set_scene(this: Gd<Self>, scene: Option<Gd<PackedScene>>) {
        if this.bind().scene != scene {
            Self::set_source(this, None, scene);
        }
    }

    #[func]
    fn _get_changes(&self) -> Table {
        // Godot reads a class's defaults from an object that nothing holds, which a `Gd` of it would free.
        stored::changes(&Gd::from_object(self.clone())).into()
    }

    #[func(gd_self)]
    fn _set_changes(mut this: Gd<Self>, changes: Table) {
        // Godot sets it again when it reloads the file.
        let (script, scene) = (this.bind().entity_script.clone(), this.bind().scene.clone());
        let fresh = define::of_source(script, scene).bind().clone();
        *this.bind_mut() = fresh;
        stored::apply(&mut this, &changes.0);
    }

    /// See `exports_are_keys`.
    #[func]
    fn set_exports_are_keys(&mut self, exports_are_keys: bool) {
        (self.exports_are_keys, self.schema) = (exports_are_keys, None);
    }

    /// See `node_class`.
    #[func]
    fn set_node_class(&mut self, node_class: StringName) {
        let is_possible = |class: &NodeClass| match &self.plain_root_class {
            Some(root_class) => class.suits(root_class),
            None => node_class == self.node_class || (self.entity_script.is_none() && self.scene.is_none()),
        };
        match NodeClass::named(&node_class.to_string()).filter(is_possible) {
            Some(class) => self.set_class(class),
            None => godot_error!(
                "Hammerite: {node_class} is not an entity base, or does not suit the type's script or scene"
            ),
        }
    }
}
