@tool
extends Node
## Bakes levels and saves their light. It is separate from the Inspector's buttons, because a bake
## may outlive them.

## Emitted when a bake starts, makes progress or ends.
signal changed

## The progress of each bake, from 0 to 1, by its level's instance id.
var _fractions: Dictionary[int, float] = {}


func bake(level: HammeriteMap3D) -> void:
	if is_baking(level):
		return
	level.bake_lighting_async()
	_fractions[level.get_instance_id()] = 0.0
	level.build_progress.connect(_on_progress.bind(level))
	level.baked.connect(_on_end.bind("", level))
	level.bake_failed.connect(_on_end.bind(level))
	changed.emit()


func clear(level: HammeriteMap3D) -> void:
	level.clear_lighting()
	_save(level)
	changed.emit()


func is_baking(level: HammeriteMap3D) -> bool:
	return level.get_instance_id() in _fractions


func get_fraction(level: HammeriteMap3D) -> float:
	return _fractions.get(level.get_instance_id(), 0.0)


func _on_progress(_stage: String, fraction: float, level: HammeriteMap3D) -> void:
	_fractions[level.get_instance_id()] = fraction
	changed.emit()


func _on_end(error: String, level: HammeriteMap3D) -> void:
	_fractions.erase(level.get_instance_id())
	level.build_progress.disconnect(_on_progress)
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
