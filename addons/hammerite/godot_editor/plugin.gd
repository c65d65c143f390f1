@tool
extends EditorPlugin
## Hammerite's plugin for the Godot editor. The library starts it, so the user need not enable it.

const Baker := preload("baker.gd")
const DropTarget := preload("drop_target.gd")
const LevelGizmos := preload("level_gizmos.gd")
const LevelInspector := preload("level_inspector.gd")
const PlatformCheck := preload("platform_check.gd")
const PreviewSun := preload("preview_sun.gd")
const Rebuilder := preload("rebuilder.gd")

const _VIEWPORTS := 4
const _BAKE_SUFFIX := ".hlight"

var _gizmos := LevelGizmos.new()
var _inspector := LevelInspector.new()
var _platform_check := PlatformCheck.new()
var _drop_targets: Array[DropTarget] = []


func _enter_tree() -> void:
	_inspector.baker = Baker.new()
	_inspector.undo_redo = get_undo_redo()
	add_child(_inspector.baker)
	add_child(PreviewSun.new())
	add_child(Rebuilder.new())
	add_export_plugin(_platform_check)
	add_inspector_plugin(_inspector)
	add_node_3d_gizmo_plugin(_gizmos)
	for index in _VIEWPORTS:
		var target := DropTarget.new()
		target.undo_redo = get_undo_redo()
		# As a sibling of the viewport's container, it covers the control that takes Godot's own
		# drops.
		EditorInterface.get_editor_viewport_3d(index).get_parent().get_parent().add_child(target)
		_drop_targets.append(target)
	EditorInterface.get_file_system_dock().files_moved.connect(_move_bake)


func _exit_tree() -> void:
	remove_export_plugin(_platform_check)
	remove_inspector_plugin(_inspector)
	remove_node_3d_gizmo_plugin(_gizmos)
	for index in _drop_targets.size():
		if is_instance_valid(_drop_targets[index]):
			_drop_targets[index].queue_free()
	_drop_targets.clear()


## Moves a bake with its map. The FileSystem dock does not show bakes, so the user would not move
## it.
func _move_bake(from: String, to: String) -> void:
	if FileAccess.file_exists(from + _BAKE_SUFFIX):
		DirAccess.rename_absolute(from + _BAKE_SUFFIX, to + _BAKE_SUFFIX)
