@tool
extends RefCounted
## Finds the scenes that hold a FuncGodotMap, and gives them a HammeriteMap3D in its place.

const Output := preload("output.gd")

const _MAP_SCRIPT := "func_godot_map.gd"
const _EXTENDS_MAP := r"(?m)^[^#\n]*\bextends\s+FuncGodotMap\b"
## What the names of the nodes that func_godot builds start with.
const _BUILT_NAMES: Array[String] = ["entity_", "group_", "layer_"]
## Bits of a FuncGodotMap's `build_flags`.
const _UNWRAP_UV2 := 1
const _DISABLE_SMOOTHING := 4

var paths := PackedStringArray()

var _output: Output


func _init(output: Output, candidates: PackedStringArray) -> void:
	_output = output
	var extends_map := RegEx.create_from_string(_EXTENDS_MAP)
	for path in candidates:
		if path.get_extension() in ["tscn", "scn"] and uses_script(path, _MAP_SCRIPT):
			paths.append(path)
		elif (
			path.get_extension() == "gd" and extends_map.search(FileAccess.get_file_as_string(path))
		):
			_output.warn(path, "has to be changed to extend HammeriteMap3D")


static func uses_script(path: String, script_file: String) -> bool:
	var is_script := func(it: String) -> bool: return it.get_file() == script_file
	return Array(ResourceLoader.get_dependencies(path)).any(is_script)


func get_settings_in_use() -> Array[Resource]:
	var found: Array[Resource] = []
	for path in paths:
		var root := _open(path)
		for map in _find_maps(root):
			var settings: Resource = map.get(&"map_settings")
			if settings and settings not in found:
				found.append(settings)
		if root:
			root.free()
	return found


## [param imported] has Hammerite's settings for each of func_godot's.
func replace_maps(imported: Dictionary[Resource, HammeriteMapSettings]) -> void:
	for path in paths:
		var root := _open(path)
		var has_changed := false
		for map in _find_maps(root):
			var level := _make_level(
				map, imported.get(map.get(&"map_settings")) as HammeriteMapSettings, path
			)
			if level:
				root = _replace(map, level, root, path)
				has_changed = true
		if has_changed:
			_save(root, path)
		if root:
			root.free()


func _open(path: String) -> Node:
	var scene := load(path) as PackedScene
	if scene == null or not scene.can_instantiate():
		_output.warn(path, "cannot be opened")
		return null
	return scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN)


static func _find_maps(root: Node) -> Array[Node]:
	var maps: Array[Node] = []
	for node: Node in ([root] + root.find_children("*")) if root else []:
		var script := node.get_script() as Script
		var is_own := node == root or (node.owner == root and node.scene_file_path.is_empty())
		if is_own and script and script.resource_path.get_file() == _MAP_SCRIPT:
			maps.append(node)
	return maps


func _make_level(map: Node, settings: HammeriteMapSettings, scene_path: String) -> HammeriteMap3D:
	var file: String = (
		map.get(&"global_map_file") if map.get(&"global_map_file") else map.get(&"local_map_file")
	)
	if file.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(file)):
		file = ResourceUID.get_id_path(ResourceUID.text_to_id(file))
	file = ProjectSettings.localize_path(file)
	var is_in_project := file.begins_with("res://") and FileAccess.file_exists(file)
	var source := load(file) as HammeriteMap if is_in_project else null
	if settings == null or (file and source == null):
		_output.warn(
			scene_path,
			'%s stays, as it lacks settings or "%s" is no map of the project' % [map.name, file]
		)
		return null
	var level := HammeriteMap3D.new()
	level.map = source
	level.settings = settings
	var flags: int = Output.field(map, &"build_flags", 0)
	if flags & (_UNWRAP_UV2 | _DISABLE_SMOOTHING):
		level.settings = settings.duplicate()
		level.settings.unwrap_uv2 = flags & _UNWRAP_UV2 != 0
		level.settings.smoothing = flags & _DISABLE_SMOOTHING == 0
	for property: StringName in [
		&"name", &"transform", &"visible", &"process_mode", &"unique_name_in_owner"
	]:
		level.set(property, map.get(property))
	return level


## Returns the scene's root, which may be the new level.
func _replace(map: Node, level: HammeriteMap3D, root: Node, path: String) -> Node:
	for node: Node in [root] + root.find_children("*"):
		_check_connections(node, map, level, path)
		if node != map and not _is_built(node, map):
			_redirect_references(node, map, level, path)
			if node is LightmapGI:
				(node as LightmapGI).light_data = null
				_output.warn(path, "bake %s again, with the level's unwrap_uv2 on" % node.name)
	for child in map.get_children():
		if _is_built(child, map):
			child.free()
	map.replace_by(level, true)
	var new_root := level if map == root else root
	map.free()
	return new_root


## Whether func_godot has built the node, or one above it. The author may have added others.
static func _is_built(node: Node, map: Node) -> bool:
	if not map.is_ancestor_of(node):
		return false
	var top := map.get_node(NodePath(map.get_path_to(node).get_name(0)))
	var is_named_so := _BUILT_NAMES.any(
		func(start: String) -> bool: return top.name.begins_with(start)
	)
	return is_named_so or (top.unique_name_in_owner and "func_godot_properties" in top)


func _check_connections(node: Node, map: Node, level: HammeriteMap3D, path: String) -> void:
	for connection in node.get_incoming_connections():
		var emitted: Signal = connection.signal
		var sender := emitted.get_object() as Node
		if not connection.flags & CONNECT_PERSIST or sender == null:
			continue
		if sender == map and emitted.get_name() == &"build_complete":
			level.built.connect(connection.callable as Callable, connection.flags as int)
		elif sender == map or _is_built(sender, map) != _is_built(node, map):
			var ends := [sender.name, emitted.get_name(), node.name]
			_output.warn(
				path, "%s.%s is no longer connected to %s; use a HammeriteEntityLink" % ends
			)


func _redirect_references(node: Node, map: Node, level: HammeriteMap3D, path: String) -> void:
	for property in node.get_property_list():
		var key: StringName = property.name
		var value: Variant = node.get(key) if property.usage & PROPERTY_USAGE_STORAGE else null
		var lost := _find_replaced(value, map)
		if lost.is_empty():
			continue
		var wanted: String = property.hint_string
		if value is Node and value == map and ClassDB.is_parent_class(&"HammeriteMap3D", wanted):
			node.set(key, level)
			continue
		node.set(key, _without(value, lost))
		for other in lost:
			var text := "%s.%s no longer refers to %s; use a HammeriteEntityLink"
			_output.warn(path, text % [node.name, key, other.name])


## Returns the nodes in a value that are about to go.
static func _find_replaced(value: Variant, map: Node) -> Array[Node]:
	var items: Array = value if value is Array else [value]
	if value is Dictionary:
		items = value.keys() + value.values()
	var found: Array[Node] = []
	for item: Variant in items:
		if item is Node and (item == map or _is_built(item as Node, map)):
			found.append(item)
	return found


static func _without(value: Variant, nodes: Array[Node]) -> Variant:
	var is_kept := func(item: Variant) -> bool: return item is not Node or item not in nodes
	if value is Array:
		return (value as Array).filter(is_kept)
	if value is not Dictionary:
		return null
	var copy: Dictionary = value.duplicate()
	for key: Variant in value:
		if not is_kept.call(key) or not is_kept.call(value[key]):
			copy.erase(key)
	return copy


func _save(root: Node, path: String) -> void:
	var backup := path + ".bak"
	while FileAccess.file_exists(backup):
		backup += ".bak"
	var scene := PackedScene.new()
	if scene.pack(root) != OK or DirAccess.copy_absolute(path, backup) != OK:
		_output.has_failed = true
		_output.warn(path, "is left as it is, since it could not be packed or copied")
		return
	var uid := ResourceLoader.get_resource_uid(path)
	_output.save_at(scene, path)
	# Only the Godot editor keeps a scene's UID by itself. This method is there since 4.5.
	if uid != ResourceUID.INVALID_ID and ResourceSaver.has_method(&"set_uid"):
		ResourceSaver.call(&"set_uid", path, uid)
