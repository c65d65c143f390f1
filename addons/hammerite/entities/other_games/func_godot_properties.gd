@tool
class_name HammeriteFuncGodotProperties
extends HammeriteEntityComponent
## The component `func_godot`, which names, turns and calls a node as func_godot would.
##
## [HammeriteFuncGodotImporter] adds it to each type, and describes the class in the type's metadata
## `func_godot`. Without that, it does nothing.

const Values := preload("../../func_godot/values.gd")

var _class := {}
var _entity: HammeriteEntity
var _level: HammeriteMap3D
var _properties: Dictionary[String, Variant] = {}
## The scale that the node's scene gives it.
var _scale := Vector3.ONE


static func _get_tag() -> StringName:
	return &"func_godot"


## The node's children are ready by now, and the node itself is not. Its `_ready` thus sees the
## values, as it does in a scene that func_godot has built.
func _ready() -> void:
	if _class.get("applies_after_ready"):
		get_parent().ready.connect(_complete, CONNECT_ONE_SHOT)
	elif _class:
		_complete()


func _initialize() -> void:
	var node := get_parent()
	_entity = HammeriteMap3D.get_entity_of(node)
	_level = HammeriteMap3D.get_level_of(node)
	var type := _entity.get_type()
	_class = type.get_meta(&"func_godot", {}) if type else {}
	if _class:
		_scale = (node as Node3D).scale if node is Node3D else _scale
		_read()
		_name(node)


## Such a script expects its properties once, and may go on to change them in its `_ready`.
func _property_changed(key: StringName, _value: Variant) -> void:
	if _class and is_instance_valid(_level) and is_node_ready() and key != &"origin":
		_level.rebuild_entity(_entity)


func _read() -> void:
	var node := get_parent()
	_properties = Values.read(_entity, _class)
	if node is Node3D and _class.get("turns"):
		(node as Node3D).rotation_degrees = Values.get_angles(_properties)
	if node is Node3D and _class.get("sizes"):
		(node as Node3D).scale = _scale * Values.get_scale(_properties)
	if _class.get("sets_variables"):
		_set_variables(node)
	if "func_godot_properties" in node:
		node.set(&"func_godot_properties", _properties)


## A downloaded map may set only what its class declares.
func _set_variables(node: Node) -> void:
	var is_trusted := _level != null and _level.map.trusted
	for key in _properties:
		var is_allowed: bool = is_trusted or key in _class.defaults
		if is_allowed and key in node and not (key == "scale" and _class.get("sizes")):
			var wanted := typeof(node.get(key))
			var is_text := (
				wanted in [TYPE_STRING_NAME, TYPE_NODE_PATH] and _properties[key] is String
			)
			if is_text or typeof(_properties[key]) == wanted:
				node.set(key, type_convert(_properties[key], wanted))


func _name(node: Node) -> void:
	var keys: Array = _class.get("name_keys", [])
	var named := keys.filter(func(key: String) -> bool: return key in _properties)
	var title := str(_properties[named[0]]) if named else ""
	if title.begins_with("%"):
		node.name = title.trim_prefix("%")
	elif title:
		node.name = "entity_" + title
	elif _level and _entity in _level.map.entities:
		node.name = "entity_%d_%s" % [_level.map.entities.find(_entity), _entity.classname]


func _complete() -> void:
	_call(&"_func_godot_apply_properties", [_properties])
	_finish.call_deferred()


func _finish() -> void:
	if get_parent().is_queued_for_deletion():
		return
	if is_instance_valid(_level) and _level.is_making_nodes() and is_inside_tree():
		get_tree().process_frame.connect(_finish, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
	else:
		_call(&"_func_godot_build_complete", [])


func _call(method: StringName, arguments: Array) -> void:
	var node := get_parent()
	var script := node.get_script() as Script
	if script and node.has_method(method) and (script.is_tool() or not Engine.is_editor_hint()):
		node.callv(method, arguments)
