@tool
extends RefCounted
## Finds the scenes that hold a FuncGodotMap, and gives them a HammeriteMap3D in its place.

const Output := preload("output.gd")

const _MAP_SCRIPT := "func_godot_map.gd"
## Bits of a FuncGodotMap's `build_flags`.
const _UNWRAP_UV2 := 1
const _DISABLE_SMOOTHING := 4

var paths := PackedStringArray()

var _output: Output


func _init(output: Output, candidates: PackedStringArray) -> void:
	_output = output
	for path in candidates:
		if path.get_extension() in ["tscn", "scn"] and uses_script(path, _MAP_SCRIPT):
			paths.append(path)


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


## Returns the scene's root, which may be the new level. All of a FuncGodotMap's children are built.
func _replace(map: Node, level: HammeriteMap3D, root: Node, path: String) -> Node:
	for node: Node in [root] + root.find_children("*"):
		_check_connections(node, map, level, path)
		if node != map and not map.is_ancestor_of(node):
			_redirect_references(node, map, level, path)
			if node is LightmapGI:
				(node as LightmapGI).light_data = null
				_output.warn(path, "bake %s again, with the level's unwrap_uv2 on" % node.name)
	for child in map.get_children():
		child.free()
	map.replace_by(level, true)
	var new_root := level if map == root else root
	map.free()
	return new_root


func _check_connections(node: Node, map: Node, level: HammeriteMap3D, path: String) -> void:
	for connection in node.get_incoming_connections():
		var emitted: Signal = connection.signal
		var sender := emitted.get_object() as Node
		if not connection.flags & CONNECT_PERSIST or sender == null:
			continue
		if sender == map and emitted.get_name() == &"build_complete":
			level.built.connect(connection.callable as Callable, connection.flags as int)
		elif sender == map or map.is_ancestor_of(sender) != map.is_ancestor_of(node):
			var ends := [sender.name, emitted.get_name(), node.name]
			_output.warn(
				path, "%s.%s is no longer connected to %s; use a HammeriteEntityLink" % ends
			)


func _redirect_references(node: Node, map: Node, level: HammeriteMap3D, path: String) -> void:
	for property in node.get_property_list():
		var key: StringName = property.name
		var is_stored: bool = (
			property.usage & PROPERTY_USAGE_STORAGE and property.type == TYPE_OBJECT
		)
		var value: Variant = node.get(key) if is_stored else null
		if value is not Node:
			continue
		if (
			value == map
			and ClassDB.is_parent_class(&"HammeriteMap3D", property.hint_string as String)
		):
			node.set(key, level)
		elif value == map or map.is_ancestor_of(value as Node):
			node.set(key, null)
			_output.warn(
				path,
				(
					"%s.%s no longer refers to %s; use a HammeriteEntityLink"
					% [node.name, key, value.name]
				)
			)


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
