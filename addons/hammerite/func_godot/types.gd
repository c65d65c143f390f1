@tool
extends RefCounted
## Makes an entity type of each of func_godot's class definitions.

enum SpawnType { WORLDSPAWN, MERGE_WORLDSPAWN, ENTITY }

const Keys := preload("keys.gd")
const Output := preload("output.gd")

## In the order of func_godot's origin types.
const _PIVOTS: Array[int] = [
	HammeriteEntityType.PIVOT_AVERAGE,
	HammeriteEntityType.PIVOT_ORIGIN_KEY,
	HammeriteEntityType.PIVOT_RELATIVE,
	HammeriteEntityType.PIVOT_AUTOMATIC,
	HammeriteEntityType.PIVOT_CENTER,
	HammeriteEntityType.PIVOT_MIN,
	HammeriteEntityType.PIVOT_MAX,
]
## The type's property for each of a solid class's that has the same values.
const _SAME: Dictionary[StringName, StringName] = {
	&"build_visuals": &"drawn",
	&"shadow_casting_setting": &"cast_shadow",
	&"build_occlusion": &"occluder",
	&"render_layers": &"render_layers",
	&"collision_shape_type": &"collision",
	&"collision_layer": &"collision_layer",
	&"collision_mask": &"collision_mask",
	&"collision_priority": &"collision_priority",
	&"collision_shape_margin": &"collision_margin",
}
## A class comes before those that it extends.
const _BRUSH_BASES: Dictionary[StringName, StringName] = {
	&"Area3D": &"HammeriteBrushEntityArea3D",
	&"RigidBody3D": &"HammeriteBrushEntityRigidBody3D",
	&"AnimatableBody3D": &"HammeriteBrushEntityAnimatableBody3D",
	&"StaticBody3D": &"HammeriteBrushEntityStaticBody3D",
}

var _output: Output
## The FGD resource that has defined each classname.
var _origins: Dictionary[String, Resource] = {}


func _init(output: Output) -> void:
	_output = output


func import(settings: Resource) -> void:
	var fgd: Resource = settings.get(&"entity_fgd")
	if fgd == null or not fgd.has_method(&"get_entity_definitions"):
		_output.warn(settings.resource_path, "has no FGD resource that can be read")
		return
	var definitions: Dictionary = fgd.call(&"get_entity_definitions")
	for classname: String in definitions:
		if classname not in _origins:
			_origins[classname] = fgd
			_import_class(definitions[classname] as Resource, settings)
		elif _origins[classname] != fgd:
			var used := _origins[classname].resource_path
			_output.warn(
				fgd.resource_path, "its classes that %s has too are taken from that" % used
			)


func _import_class(definition: Resource, settings: Resource) -> void:
	var classname: String = definition.get(&"classname")
	var is_solid := &"spawn_type" in definition
	var type := HammeriteEntityType.new()
	var root: Node = null
	if is_solid and definition.get(&"spawn_type") == SpawnType.MERGE_WORLDSPAWN:
		type.joins_world = true
	else:
		root = _make_root(definition)
		type.scene = _get_scene(definition, root)
	type.classname = classname
	type.description = definition.get(&"description")
	type.in_fgd = not definition.get(&"func_godot_internal")
	type.node_groups = Output.field(definition, &"node_groups", [])
	type.exports_are_keys = false
	_import_looks(definition, type, settings.get(&"inverse_scale_factor") as float)
	var described := Keys.declare(definition, type, _output)
	if root:
		if is_solid:
			_import_solid(definition, type, root)
		else:
			type.turns = definition.get(&"apply_rotation_on_map_build")
			described.turns = type.turns
			described.sizes = Output.field(definition, &"apply_scale_on_map_build", false)
		described.name_keys = [
			definition.get(&"name_property"), settings.get(&"entity_name_property")
		]
		described.sets_variables = Output.field(
			definition, &"auto_apply_to_matching_node_properties", false
		)
		described.applies_after_ready = _needs_ready(root.get_script() as Script, classname)
		type.add_component(&"func_godot")
		type.set_meta(&"func_godot", described)
		root.free()
	if Output.field(definition, &"entity_extension_script", null):
		_output.warn(classname, "its extension script is not carried over")
	_output.save(type, "types", classname, ".tres")


## Makes the node that func_godot would.
func _make_root(definition: Resource) -> Node:
	var scene: PackedScene = Output.field(definition, &"scene_file", null)
	var script: Script = Output.field(definition, &"script_class", null)
	var node_class: String = definition.get(&"node_class")
	var root: Node = null
	if scene and scene.can_instantiate():
		root = scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN_INHERITED)
	elif (
		ClassDB.class_exists(node_class)
		and ClassDB.is_parent_class(node_class, &"Node")
		and ClassDB.can_instantiate(node_class)
	):
		root = ClassDB.instantiate(node_class)
	else:
		script = script if script else _find_script(node_class)
		if node_class and script == null:
			_output.warn(
				definition.get(&"classname") as String, "there is no node class " + node_class
			)
		var base := script.get_instance_base_type() if script else &"Node3D"
		root = (
			ClassDB.instantiate(base) if ClassDB.is_parent_class(base, &"Node3D") else Node3D.new()
		)
	if script and root.is_class(script.get_instance_base_type()):
		root.set_script(script)
	elif script:
		var text := "%s does not suit a %s" % [script.resource_path, root.get_class()]
		_output.warn(definition.get(&"classname") as String, text)
	return root


static func _find_script(class_or_path: String) -> Script:
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == class_or_path:
			return load(global.path as String) as Script
	return load(class_or_path) as Script if ResourceLoader.exists(class_or_path, "Script") else null


## The game's own scene is used where it needs no change. A node of a class gets a scene of its own.
func _get_scene(definition: Resource, root: Node) -> PackedScene:
	var classname: String = definition.get(&"classname")
	var own: PackedScene = Output.field(definition, &"scene_file", null)
	if own and own.can_instantiate() and not Output.field(definition, &"script_class", null):
		return own
	var scene := PackedScene.new()
	if own and own.can_instantiate():
		scene = _inherit(own, root.get_script() as Script)
	else:
		root.name = classname.to_pascal_case()
		scene.pack(root)
	return _output.save(scene, "types", classname, ".tscn") as PackedScene


## Godot has no call that makes an inherited scene, so this fills in a scene's stored form: one
## node, an instance of [param base], with one property.
static func _inherit(base: PackedScene, script: Script) -> PackedScene:
	const INSTANCE := 0x7FFFFFFF
	var scene := PackedScene.new()
	var stored: Dictionary = scene.get(&"_bundled")
	stored.names = PackedStringArray([base.get_state().get_node_name(0), "script"])
	stored.variants = [base, script]
	stored.base_scene = 0
	stored.node_count = 1
	stored.nodes = PackedInt32Array([-1, -1, INSTANCE, 0, -1, 1, 1, 1, 0])
	scene.set(&"_bundled", stored)
	return scene


func _import_solid(definition: Resource, type: HammeriteEntityType, root: Node) -> void:
	var bases := _BRUSH_BASES.keys().filter(root.is_class)
	if bases or (root is Node3D and root is not CollisionObject3D):
		type.node_class = _BRUSH_BASES[bases[0] if bases else &"StaticBody3D"]
	else:
		_output.warn(
			type.classname, "map editors get it as a point class, as it is a " + root.get_class()
		)
	for property in _SAME:
		type.set(_SAME[property], definition.get(property))
	if root is not CollisionObject3D:
		type.collision = HammeriteEntityType.COLLISION_NONE
	var is_static := (
		GeometryInstance3D.GI_MODE_STATIC if definition.get(&"use_in_baked_light") else 0
	)
	type.gi_mode = Output.field(definition, &"global_illumination_mode", is_static)
	type.casts_baked_shadow = (
		type.drawn and type.cast_shadow != 0 and type.gi_mode == GeometryInstance3D.GI_MODE_STATIC
	)
	type.turns = false
	var is_in_place: bool = definition.get(&"spawn_type") == SpawnType.WORLDSPAWN
	type.pivot = (
		HammeriteEntityType.PIVOT_MAP_ORIGIN
		if is_in_place
		else _PIVOTS[definition.get(&"origin_type")]
	)
	for property in definition.get_property_list():
		if (
			(property.name as String).match("add_*_metadata")
			and definition.get(property.name as String)
		):
			_output.warn(
				type.classname, "it gets no func_godot_mesh_data; use the level's get_surface_at()"
			)


func _import_looks(definition: Resource, type: HammeriteEntityType, units_per_meter: float) -> void:
	var looks: Dictionary = definition.get(&"meta_properties")
	if looks.get("color") is Color:
		type.color = looks.color
	if looks.get("size") is AABB:
		# func_godot keeps the highest corner in the box's size.
		var box: AABB = looks.size
		var low := Vector3(box.position.y, box.position.z, box.position.x) / units_per_meter
		var high := Vector3(box.size.y, box.size.z, box.size.x) / units_per_meter
		type.aabb = AABB(low, high - low).abs()
	var has_model := "model" in looks or "studio" in looks or &"models_sub_folder" in definition
	if has_model or Output.field(definition, &"display_descriptors", []):
		_output.warn(
			type.classname,
			"the model that map editors show is not carried over; set its type's model"
		)


## Whether the script's `_func_godot_apply_properties` uses one of its `@onready` variables.
func _needs_ready(script: Script, classname: String) -> bool:
	var code := ""
	while script:
		code += script.source_code + "\n"
		script = script.get_base_script()
	var hooks := RegEx.create_from_string(
		r"(?m)^func _func_godot_apply_properties.*\n(?:[\t #].*\n|\r?\n)*"
	)
	var bodies := ""
	for hook in hooks.search_all(code):
		bodies += hook.get_string()
	for variable in RegEx.create_from_string(r"@onready\s+var\s+(\w+)").search_all(code):
		if RegEx.create_from_string(r"\b%s\b" % variable.get_string(1)).search(bodies):
			_output.warn(
				classname,
				"it gets its properties after its _ready(), as it uses @onready variables for them"
			)
			return true
	return false
