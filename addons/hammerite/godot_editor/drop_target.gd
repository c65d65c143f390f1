@tool
extends Control
## Covers a 3D viewport while maps are being dragged, and adds a level for each map that is dropped.

var undo_redo: EditorUndoRedoManager


func _init() -> void:
	name = "HammeriteDropTarget"
	visible = false
	set_anchors_preset(PRESET_FULL_RECT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_DRAG_BEGIN:
		visible = _can_drop_data(Vector2.ZERO, get_viewport().gui_get_drag_data())
	elif what == NOTIFICATION_DRAG_END:
		visible = false


func _can_drop_data(_at: Vector2, data: Variant) -> bool:
	if data is not Dictionary or str(data.get("type")) != "files":
		return false
	var files := EditorInterface.get_resource_filesystem()
	var is_map := func(path: String) -> bool: return files.get_file_type(path) == "HammeriteMap"
	var paths := Array(data.files)
	var has_root := EditorInterface.get_edited_scene_root() != null
	return (
		paths and paths.all(is_map) and (has_root or EditorInterface.has_method(&"add_root_node"))
	)


## A level goes to the scene's origin, so that its coordinates are the map's.
func _drop_data(_at: Vector2, data: Variant) -> void:
	if EditorInterface.get_edited_scene_root() == null:
		# This method exists since Godot 4.5.
		EditorInterface.call(&"add_root_node", Node3D.new())
	var scene := EditorInterface.get_edited_scene_root()
	for path: String in data.files:
		var map := load(path) as HammeriteMap
		if map == null:
			continue
		var level := HammeriteMap3D.new()
		level.name = path.get_file().get_basename().to_pascal_case().validate_node_name()
		level.map = map
		undo_redo.create_action("Add Level", UndoRedo.MERGE_DISABLE, scene)
		undo_redo.add_do_method(scene, &"add_child", level, true)
		undo_redo.add_do_property(level, &"owner", scene)
		undo_redo.add_do_reference(level)
		undo_redo.add_undo_method(scene, &"remove_child", level)
		undo_redo.commit_action()
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(level)
