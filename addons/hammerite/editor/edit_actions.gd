extends RefCounted
## Performs the shortcuts and menu items that change the map. Directions are relative to the view.

const EditorState := preload("editor_state.gd")
const View := preload("views/view.gd")

## In degrees.
const TEXTURE_ROTATION_STEP := 15.0
const NUDGES: Dictionary[StringName, Vector3] = {
	&"left": Vector3.LEFT,
	&"right": Vector3.RIGHT,
	&"forward": Vector3.FORWARD,
	&"back": Vector3.BACK,
	&"up": Vector3.UP,
	&"down": Vector3.DOWN,
}

var _state: EditorState
var _editor: HammeriteEditor
## Stands in for the clipboard on a system that has none.
var _copied := ""


func _init(state: EditorState) -> void:
	_state = state
	_editor = state.editor


func perform(action: StringName, view: View) -> void:
	var axes := view.get_axes()
	match action:
		&"undo", &"redo", &"show_all":
			_editor.call(action)
		&"delete", &"subtract", &"merge", &"group", &"ungroup":
			_editor.call(action + "_selection")
		&"copy", &"cut":
			if _copy() and action == &"cut":
				_editor.delete_selection()
		&"paste", &"paste_in_place":
			_paste(view if action == &"paste" else null)
		&"duplicate":
			_editor.duplicate_selection(axes.x * _state.grid)
		&"select_all":
			_editor.select(_editor.pick_within([]))
		&"hide":
			_editor.set_objects_property(_state.selection, "visible", false)
		&"hollow":
			_editor.hollow_selection(_state.grid)
		&"flip_across", &"flip_up":
			_editor.flip_selection(axes.x if action == &"flip_across" else view.get_screen_up())
		&"turn_left", &"turn_right":
			var pivot := _state.snap(_state.bounds.get_center())
			_editor.rotate_selection(axes.y, PI / 2 if action == &"turn_left" else -PI / 2, pivot)
		&"to_world":
			_editor.move_selection_to_world()
		_:
			if action in NUDGES:
				_nudge(NUDGES[action], axes)


func _nudge(direction: Vector3, axes: Basis) -> void:
	if _state.selection.is_empty() or _state.selection[0] is not HammeriteFace:
		_editor.move_selection(axes * direction * _state.grid)
	elif direction.y:
		_editor.rotate_texture(deg_to_rad(TEXTURE_ROTATION_STEP) * direction.y)
	else:
		_editor.shift_texture(Vector2(-direction.x, -direction.z) * _state.grid_units)


func _copy() -> bool:
	var text := _editor.copy_selection()
	if text:
		_copied = text
		if DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD):
			DisplayServer.clipboard_set(text)
	return not text.is_empty()


## With a view, the pasted objects are moved against whatever is under its pointer.
func _paste(view: View) -> void:
	var has_clipboard := DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD)
	var target := view.find_placement(view.pointer) if view else {}
	_editor.begin_step("Paste")
	if _editor.paste(DisplayServer.clipboard_get() if has_clipboard else _copied) and view:
		var offset := _state.snap(View.get_placement_offset(target, _state.bounds))
		_editor.move_selection(offset.slide(view.get_back()) if view.is_orthogonal else offset)
	_editor.end_step()
