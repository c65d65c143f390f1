@tool
extends EditorPlugin
## Hammerite's plugin for the Godot editor. The library starts it, so the user need not enable it.

const Baker := preload("baker.gd")
const DropTarget := preload("drop_target.gd")
const ImportDialog := preload("import_dialog.gd")
const LevelGizmos := preload("level_gizmos.gd")
const LevelInspector := preload("level_inspector.gd")
const LinkSignals := preload("link_signals.gd")
const Picking := preload("picking.gd")
const PlatformCheck := preload("platform_check.gd")
const PreviewSun := preload("preview_sun.gd")
const Rebuilder := preload("rebuilder.gd")

const _VIEWPORTS := 4
## In pixels. A press that moves further is a drag.
const _CLICK_DISTANCE := 4.0
const _BAKE_SUFFIX := ".hlight"

var _gizmos := LevelGizmos.new()
var _inspector := LevelInspector.new()
var _platform_check := PlatformCheck.new()
var _picking := Picking.new()
var _import_dialog: ImportDialog
var _pressed_at := Vector2.INF
var _drop_targets: Array[DropTarget] = []


func _enter_tree() -> void:
	_inspector.baker = Baker.new()
	_inspector.undo_redo = get_undo_redo()
	_inspector.picking = _picking
	_gizmos.picking = _picking
	add_child(_inspector.baker)
	var link_signals := LinkSignals.new()
	add_child(link_signals)
	scene_saved.connect(link_signals.update_all.unbind(1))
	add_tool_menu_item(ImportDialog.TITLE, _ask_to_import)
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
		var camera := EditorInterface.get_editor_viewport_3d(index).get_camera_3d()
		for surface: Control in target.get_parent().get_children().filter(
			func(it: Node) -> bool: return it.get_class() == "Control"
		):
			surface.gui_input.connect(_on_viewport_input.bind(camera))
	EditorInterface.get_file_system_dock().files_moved.connect(_move_bake)


func _exit_tree() -> void:
	remove_tool_menu_item(ImportDialog.TITLE)
	remove_export_plugin(_platform_check)
	remove_inspector_plugin(_inspector)
	remove_node_3d_gizmo_plugin(_gizmos)
	for index in _drop_targets.size():
		if is_instance_valid(_drop_targets[index]):
			_drop_targets[index].queue_free()
	_drop_targets.clear()


## Godot itself selects the level on the same click.
func _on_viewport_input(event: InputEvent, camera: Camera3D) -> void:
	var click := event as InputEventMouseButton
	var scene := EditorInterface.get_edited_scene_root()
	if click == null or click.button_index != MOUSE_BUTTON_LEFT or scene == null:
		return
	if click.pressed:
		_pressed_at = click.position
	elif click.position.distance_to(_pressed_at) < _CLICK_DISTANCE:
		var levels := scene.find_children("*", "HammeriteMap3D")
		if scene is HammeriteMap3D:
			levels.append(scene)
		var at := click.position
		_picking.pick_along(levels, camera.project_ray_origin(at), camera.project_ray_normal(at))


func _ask_to_import() -> void:
	if _import_dialog == null:
		_import_dialog = ImportDialog.new()
		add_child(_import_dialog)
	_import_dialog.ask()


## Moves a bake with its map. The FileSystem dock does not show bakes, so the user would not move
## it.
func _move_bake(from: String, to: String) -> void:
	if FileAccess.file_exists(from + _BAKE_SUFFIX):
		DirAccess.rename_absolute(from + _BAKE_SUFFIX, to + _BAKE_SUFFIX)
