extends RefCounted
## Does the actions that depend on the grid or on the active view. Directions are relative to it.

const Views := preload("views/views.gd")

## In degrees.
const TEXTURE_ROTATION_STEP := 15.0

var _state: HammeriteEditorState
var _editor: HammeriteEditor
var _views: Views
## Stands in for the clipboard on a system that has none.
var _copied := ""


func _init(state: HammeriteEditorState, views: Views) -> void:
	_state = state
	_editor = state.editor
	_views = views


func cancel() -> void:
	if _state.tool_name != &"select":
		_state.set_option(&"tool_name", &"select")
	else:
		_editor.select([])


## The Select tool has the fields, and takes the action itself.
func type_move() -> void:
	if _state.tool_name != &"select":
		_state.set_option(&"tool_name", &"select")
		_state.perform(&"type_move")


func focus() -> void:
	_state.focus_requested.emit(
		_state.bounds if _state.selection else _editor.get_bounds(_editor.pick_within([]))
	)


func hide_selection() -> void:
	_editor.set_objects_property(_state.selection, "visible", false)


func hollow() -> void:
	_editor.hollow_selection(_state.grid)


func snap_to_grid() -> void:
	_editor.snap_vertices([], _state.grid)


func snap_to_units() -> void:
	_editor.snap_vertices([], 1.0 / _state.units_per_meter)


func convert_to_patches() -> void:
	_editor.convert_faces_to_patches(_state.selection)


func duplicate_beside() -> void:
	_editor.duplicate_selection(_views.active.get_axes().x * _state.grid)


func duplicate_linked() -> void:
	_editor.duplicate_linked(_views.active.get_axes().x * _state.grid)


func flip(is_vertical: bool) -> void:
	var view := _views.active
	_editor.flip_selection(view.get_screen_up() if is_vertical else view.get_axes().x)


## Turns the selection anticlockwise by a right angle.
func turn(axis: Vector3) -> void:
	var pivot := _state.snap(_state.bounds.get_center())
	_editor.rotate_selection(_views.active.get_axes() * axis, PI / 2, pivot)


func nudge(direction: Vector3) -> void:
	if _state.has_selected_faces():
		_nudge_texture(direction, _state.grid_units, TEXTURE_ROTATION_STEP)
	else:
		_editor.move_selection(_views.active.get_axes() * direction * _state.grid)


func nudge_copy(direction: Vector3) -> void:
	if _state.has_selected_faces():
		_nudge_texture(direction, 1.0, 1.0)
	else:
		_editor.duplicate_selection(_views.active.get_axes() * direction * _state.grid)


func _nudge_texture(direction: Vector3, texels: float, degrees: float) -> void:
	if direction.y:
		_editor.rotate_texture(deg_to_rad(degrees) * direction.y)
	else:
		_editor.shift_texture(Vector2(-direction.x, -direction.z) * texels)


func cut() -> void:
	if copy():
		_editor.delete_selection()


func copy() -> bool:
	var text := _editor.copy_selection()
	if text:
		_copied = text
		if DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD):
			DisplayServer.clipboard_set(text)
	return not text.is_empty()


## With [param at_pointer], the pasted objects are moved against whatever is under the pointer.
func paste(at_pointer: bool) -> void:
	var has_clipboard := DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD)
	var view := _views.active
	var target := view.find_placement(view.pointer)
	_editor.begin_step("Paste")
	if _editor.paste(DisplayServer.clipboard_get() if has_clipboard else _copied) and at_pointer:
		var offset := _state.snap(HammeriteEditorView.get_placement_offset(target, _state.bounds))
		_editor.move_selection(offset.slide(view.get_back()) if view.is_orthogonal else offset)
	_editor.end_step()
