@tool
class_name HammeriteEntityLink
extends Node3D
## Stands for an entity of a level, by its targetname.
##
## It follows the entity's node and carries its own children along. It emits the entity's outputs as
## signals of its own, and finds the entity again after each build, reload and edit.

## Emitted when [member node] has become another node, or null.
signal node_changed

const _MAX_ARGUMENTS := 6

## The level. By default, that is the one that this node is under.
@export var map_3d: HammeriteMap3D:
	set(level):
		map_3d = level
		_find_later()
## The entity's targetname. Of several entities, the first counts.
@export var target := "":
	set(text):
		target = text
		_find_later()
## The names of the outputs that it has had. They are stored, since a scene connects its signals
## before the level is built.
@export_storage var outputs := PackedStringArray():
	set(names):
		outputs = names
		for output in names:
			if not has_signal(output):
				add_user_signal(output)

## The entity's node, or null while there is none.
var node: Node:
	get:
		return _follower.get_parent() if is_instance_valid(_follower) else null

var _level: HammeriteMap3D
var _follower: Follower
var _will_find := false
## As of the last `node_changed`. The node may have been freed since.
var _had_node := false


## A child of the entity's node. The connections to that node end with it.
class Follower:
	extends Node3D

	var link: Node3D

	func _notification(what: int) -> void:
		var has_moved := what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_TRANSFORM_CHANGED]
		if (
			has_moved
			and get_parent() is Node3D
			and is_instance_valid(link)
			and link.is_inside_tree()
		):
			var own_scale := link.scale
			link.global_transform = global_transform
			link.scale = own_scale

	func on_property_changed(key: StringName, _value: Variant) -> void:
		if key == &"targetname" and is_instance_valid(link):
			link.call(&"_find_later")

	func relay(output: StringName, count: int) -> void:
		var emit := func(
			a: Variant = null,
			b: Variant = null,
			c: Variant = null,
			d: Variant = null,
			e: Variant = null,
			f: Variant = null
		) -> void:
			if is_instance_valid(link):
				link.callv(&"emit_signal", [output] + [a, b, c, d, e, f].slice(0, count))
		get_parent().connect(output, emit)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_watch(_find_level())
		_find_later()
	elif what == NOTIFICATION_READY:
		_find()
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		_look_again()
	elif what == NOTIFICATION_EXIT_TREE:
		_detach()


## It runs only while there is no node, since any entity may be given the name.
func _look_again() -> void:
	if is_instance_valid(_level) and target and _level.find_entity_nodes(target):
		_find()


func _get_configuration_warnings() -> PackedStringArray:
	if _level == null:
		return ["Set Map 3D to a HammeriteMap3D, or put this node under one."]
	if target.is_empty():
		return ["Set Target to the targetname of an entity."]
	return [] if node else ['The level has no entity that is named "%s".' % target]


## Returns the entity's outputs, each as an entry of [method Object.get_signal_list].
func get_output_list() -> Array[Dictionary]:
	var entity := HammeriteMap3D.get_entity_of(node)
	var type := entity.get_type() if entity else null
	if type == null or type.entity_script == null:
		return []
	var names := type.get_outputs()
	var is_output := func(info: Dictionary) -> bool:
		var is_own: bool = (
			info.name == "node_changed" or ClassDB.class_has_signal(&"Node3D", info.name as String)
		)
		return info.name in names and not is_own and info.args.size() <= _MAX_ARGUMENTS
	return type.entity_script.get_script_signal_list().filter(is_output)


func _detach() -> void:
	_watch(null)
	_attach(null)


func _find_level() -> HammeriteMap3D:
	var found: Node = map_3d if is_instance_valid(map_3d) else get_parent()
	while found and found is not HammeriteMap3D:
		found = found.get_parent()
	return found as HammeriteMap3D


func _watch(level: HammeriteMap3D) -> void:
	if is_instance_valid(_level) and _level != level:
		_level.built.disconnect(_find)
		_level.child_entered_tree.disconnect(_on_child_entered)
	if level and _level != level:
		level.built.connect(_find)
		level.child_entered_tree.connect(_on_child_entered)
	_level = level


## An entity may fire an output as the level starts, which is before `built`.
func _on_child_entered(child: Node) -> void:
	var targetname: Variant = HammeriteMap3D.get_entity_value(child, &"targetname")
	if node == null and targetname != null and str(targetname).nocasecmp_to(target) == 0:
		child.ready.connect(_attach.bind(child), CONNECT_ONE_SHOT)
	_find_later()


func _find_later() -> void:
	if is_inside_tree() and not _will_find:
		_will_find = true
		_find.call_deferred()


func _find() -> void:
	_will_find = false
	if is_inside_tree():
		_watch(_find_level())
		var found := _level.find_entity_nodes(target) if _level and target else []
		_attach(found[0] as Node if found else null)
		set_process_internal(node == null)
		update_configuration_warnings()


func _attach(to: Node) -> void:
	if to == node and _had_node == (to != null):
		return
	_had_node = to != null
	if is_instance_valid(_follower):
		_follower.link = null
		_follower.queue_free()
	_follower = null
	if to:
		_follower = Follower.new()
		_follower.link = self
		_follower.set_notify_transform(true)
		_follower.tree_exited.connect(_find_later)
		to.add_child(_follower, false, INTERNAL_MODE_BACK)
		reset_physics_interpolation()
		var entity := HammeriteMap3D.get_entity_of(to)
		if entity:
			entity.property_changed.connect(_follower.on_property_changed)
		for info in get_output_list():
			if info.name not in outputs:
				outputs += PackedStringArray([info.name])
			if to.has_signal(info.name as String):
				_follower.relay(info.name as String, (info.args as Array).size())
	node_changed.emit()
