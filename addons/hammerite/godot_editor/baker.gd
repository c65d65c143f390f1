@tool
extends Node
## Bakes levels and saves their light. It is separate from the Inspector's buttons, because a bake
## may outlive them.

## Emitted when a bake starts or ends.
signal changed

## The instance ids of the levels that are being baked.
var _baking: Array[int] = []


func _ready() -> void:
	get_tree().node_added.connect(_watch)
	var scene := EditorInterface.get_edited_scene_root()
	for node: Node in [scene] + Array(scene.find_children("*", "HammeriteMap3D")) if scene else []:
		_watch(node)


func bake(level: HammeriteMap3D) -> void:
	if is_baking(level):
		return
	level.bake_lighting_async()
	_baking.append(level.get_instance_id())
	level.baked.connect(_on_end.bind("", level))
	level.bake_failed.connect(_on_end.bind(level))
	changed.emit()


func clear(level: HammeriteMap3D) -> void:
	level.clear_lighting()
	_save(level)
	changed.emit()


func is_baking(level: HammeriteMap3D) -> bool:
	return level.get_instance_id() in _baking


func _watch(node: Node) -> void:
	var level := node as HammeriteMap3D
	if level and not level.light_updated.is_connected(_on_light_updated):
		level.light_updated.connect(_on_light_updated.bind(level))


## Keeps the light beside a map as fresh as what the viewport shows. Any other file holds the map
## too, and is written only when the user asks.
func _on_light_updated(level: HammeriteMap3D) -> void:
	if level.map and FileAccess.file_exists(level.map.resource_path + ".hlight"):
		_save(level)


func _on_end(error: String, level: HammeriteMap3D) -> void:
	_baking.erase(level.get_instance_id())
	level.baked.disconnect(_on_end)
	level.bake_failed.disconnect(_on_end)
	if error:
		push_warning(error)
	else:
		_save(level)
	changed.emit()


func _save(level: HammeriteMap3D) -> void:
	if level.map.is_built_in():
		# The light of a built-in map is saved with the scene that holds it.
		EditorInterface.mark_scene_as_unsaved()
	elif level.map.resource_path.get_extension() in ["tres", "res"]:
		ResourceSaver.save(level.map)
	elif level.save_lighting(level.map.resource_path) != OK:
		push_error(level.error)
