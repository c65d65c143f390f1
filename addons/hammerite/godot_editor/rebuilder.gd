@tool
extends Node
## Rebuilds the open levels when an entity's script or type, a texture or their settings change.
##
## A level watches its own files on disk. But it can show a changed resource only after Godot has
## imported or reloaded it.

## Lets a series of changes, such as the drag of a slider, end before the rebuild.
const _DEBOUNCE_SECONDS := 0.4
const _ENTITY_BASES: Array[String] = [
	"HammeritePointEntity", "HammeriteBrushEntity", "HammeriteEntityComponent"
]
const _SHOWN_CLASSES: Array[StringName] = [
	&"Texture2D", &"Material", &"Shader", &"ShaderInclude", &"Mesh", &"PackedScene"
]
## Settings that only a bake reads. They cause no rebuild, which would cancel the bake.
const _BAKE_SETTINGS: Array[String] = [
	"luxel_size", "light_bounces", "light_quality", "light_follows_edits"
]

var _timer := Timer.new()
## A hash of what each level was last built from, by the level's instance id.
var _built_from: Dictionary[int, int] = {}
var _scripts_hash := 0
var _have_scripts_changed := false
var _resource_changes := 0


func _ready() -> void:
	_scripts_hash = _hash_scripts()
	_timer.one_shot = true
	_timer.timeout.connect(_rebuild_stale_levels)
	add_child(_timer)
	var files := EditorInterface.get_resource_filesystem()
	files.script_classes_updated.connect(_on_scripts_changed)
	files.filesystem_changed.connect(_on_scripts_changed)
	files.resources_reimported.connect(_on_resources_changed)
	files.resources_reload.connect(_on_resources_reloaded)
	var plugin := get_parent() as EditorPlugin
	plugin.resource_saved.connect(_on_scripts_changed.unbind(1))
	plugin.get_undo_redo().history_changed.connect(_restart_timer)
	plugin.get_undo_redo().version_changed.connect(_restart_timer)
	get_tree().node_added.connect(_on_node_added)
	for level in get_tree().root.find_children("*", "HammeriteMap3D", true, false):
		_on_node_added(level)


func _on_node_added(node: Node) -> void:
	var level := node as HammeriteMap3D
	if level == null:
		return
	if level.get_instance_id() not in _built_from:
		level.built.connect(_record_build.bind(level))
		_record_build(level)
	# The level's scene may have been in another tab while something changed.
	_restart_timer()


func _on_scripts_changed() -> void:
	_have_scripts_changed = true
	_restart_timer()


## Godot reloads a scene only if it is open, so a level would otherwise keep its old model.
func _on_resources_reloaded(paths: PackedStringArray) -> void:
	var open := EditorInterface.get_open_scenes()
	for path in paths:
		if ResourceLoader.get_cached_ref(path) is PackedScene and path not in open:
			ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	_on_resources_changed(paths)


func _on_resources_changed(paths: PackedStringArray) -> void:
	var files := EditorInterface.get_resource_filesystem()
	for path in paths:
		var kind := files.get_file_type(path)
		var is_kind := func(base: StringName) -> bool: return ClassDB.is_parent_class(kind, base)
		if _SHOWN_CLASSES.any(is_kind):
			_resource_changes += 1
	_restart_timer()


func _restart_timer() -> void:
	if is_inside_tree():
		_timer.start(_DEBOUNCE_SECONDS)


func _record_build(level: HammeriteMap3D) -> void:
	_built_from[level.get_instance_id()] = _hash_inputs(level)


func _rebuild_stale_levels() -> void:
	if EditorInterface.get_resource_filesystem().is_scanning():
		_restart_timer()
		return
	if _have_scripts_changed:
		_have_scripts_changed = false
		var scripts := _hash_scripts()
		if scripts != _scripts_hash:
			_scripts_hash = scripts
			_reload_scripts()
			HammeriteEntityTypes.refresh()
	for id: int in _built_from.keys():
		var level := instance_from_id(id) as HammeriteMap3D
		if level == null:
			_built_from.erase(id)
		elif level.is_inside_tree() and level.map and level.auto_reload:
			if _built_from[id] != _hash_inputs(level):
				_record_build(level)
				level.build()


func _hash_inputs(level: HammeriteMap3D) -> int:
	var inputs: Array = [_scripts_hash, _resource_changes]
	for property in level.settings.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name not in _BAKE_SETTINGS:
			inputs.append(level.settings.get(property.name))
	return hash(inputs)


func _hash_scripts() -> int:
	var sums := PackedStringArray()
	for path in _find_definitions():
		sums.append(path + FileAccess.get_md5(path))
	return hash(sums)


## A headless editor does not reload scripts itself. An open script is skipped, as it may have
## unsaved text.
func _reload_scripts() -> void:
	var open := EditorInterface.get_script_editor().get_open_scripts()
	for path in _find_definitions():
		var script := ResourceLoader.get_cached_ref(path) as GDScript
		var text := FileAccess.get_file_as_string(path)
		if script and script not in open and text and script.source_code != text:
			script.source_code = text
			script.reload(true)


## Returns the paths of the scripts, the saved types and their scenes that define entities and
## components.
func _find_definitions() -> PackedStringArray:
	var classes := ProjectSettings.get_global_class_list()
	var bases: Dictionary[String, String] = {}
	for info in classes:
		bases[info["class"]] = info.base
	var paths := _find_saved_types(EditorInterface.get_resource_filesystem().get_filesystem())
	for info in classes:
		var base: String = info.base
		# The loop is bounded, because a project that is being edited may have an inheritance cycle.
		for _step in bases.size():
			if base not in bases:
				break
			base = bases[base]
		if _ENTITY_BASES.any(base.begins_with):
			paths.append(info.path)
	paths.sort()
	return paths


func _find_saved_types(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var paths := PackedStringArray()
	for index in folder.get_file_count():
		if folder.get_file_type(index) == &"HammeriteEntityType":
			paths.append(folder.get_file_path(index))
			for dependency in ResourceLoader.get_dependencies(folder.get_file_path(index)):
				paths.append(dependency.rsplit("::", true, 1)[-1])
	for index in folder.get_subdir_count():
		paths.append_array(_find_saved_types(folder.get_subdir(index)))
	return paths
