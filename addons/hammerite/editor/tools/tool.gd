class_name HammeriteEditorTool
extends RefCounted
## The base of the in-game editor's tools. By default a click selects an object, and a drag selects
## with a box.
##
## Override the methods that you need, and give the tool to [method HammeriteWorkspace.add_tool].

const HANDLE_COLOR := Color(1.0, 0.85, 0.3)
const HIGHLIGHT_COLOR := Color.WHITE
const BOX_COLOR := Color(0.55, 0.85, 1.0)

## What the status bar says while the tool is active.
var hint := ""
## What the toolbar shows while the tool is active, or null. Set it in [method _setup].
var options: Control

var state: HammeriteEditorState
var editor: HammeriteEditor

var _selecting_box := Rect2()
var _selecting_box_view: HammeriteEditorView


## Called once, when [member state] and [member editor] have been set.
func _setup() -> void:
	pass


## Called when the mapper switches to the tool.
func activate() -> void:
	pass


## Called when the pointer moves over a view with no button held.
func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	var object := _object_at(view, event, false)
	state.hovered = [object] if object else []


## Called when the left button is released where it was pressed. [param event] is the press.
func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	var object := _object_at(view, event, event.double_click)
	if event.double_click and object is HammeriteFace:
		_select_around(object as HammeriteFace, event)
		return
	var chosen := state.selection.duplicate() if event.is_command_or_control_pressed() else []
	if object in chosen:
		chosen.erase(object)
	elif object:
		chosen.append(object)
	# A selection holds either faces or whole objects, never both.
	var is_face := object is HammeriteFace
	var is_same_kind := func(it: Object) -> bool:
		return object == null or (it is HammeriteFace) == is_face
	editor.select(chosen.filter(is_same_kind))


## Called when the pointer moves with the left button held. Returns the drag that starts with
## [param press], or null.
func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var adds := press.is_command_or_control_pressed() and state.has_selected_objects()
	var previous := state.selection if adds else []
	var select_within := func(box: Rect2) -> void:
		editor.select(previous + editor.pick_within(view.get_frustum(box)))
	return begin_box_drag(view, press, select_within)


## Called for the wheel while Ctrl is held. [param steps] is 1 away from the mapper, or -1. It
## selects the object behind the selected one, or the one in front of it.
func turn_wheel(view: HammeriteEditorView, at: Vector2, steps: int) -> void:
	var objects := []
	for hit in view.pick_all(at):
		var object: Object = hit.face if state.has_selected_faces() else _choose_target(hit, false)
		if object and object not in objects:
			objects.append(object)
	if objects.is_empty():
		return
	var index := objects.find_custom(state.selection.has)
	var chosen := state.selection.duplicate() if index >= 0 else []
	chosen.erase(objects[index])
	editor.select(chosen + [objects[clampi(index + steps, 0, objects.size() - 1)]])


## Called in each frame for each view, to draw on its canvas.
func draw(view: HammeriteEditorView) -> void:
	if view == _selecting_box_view:
		view.canvas.draw_rect(_selecting_box, Color(BOX_COLOR, 0.12))
		view.canvas.draw_rect(_selecting_box, BOX_COLOR, false, 1.0)


## Offers the tool an action before that is done. Returns whether the tool has done it instead.
func perform(_action: StringName, _view: HammeriteEditorView) -> bool:
	return false


## Returns a drag that draws a box in the view, and calls [param finish] with its [Rect2].
func begin_box_drag(
	view: HammeriteEditorView, press: InputEventMouseButton, finish: Callable
) -> HammeriteEditorDrag:
	var read := func(event: InputEventMouse) -> Rect2:
		return Rect2(press.position, event.position - press.position).abs()
	var show_box := func(box: Rect2) -> bool:
		_selecting_box = box
		_selecting_box_view = view
		return true
	var drag := HammeriteEditorDrag.new(state, "Select", read, show_box)
	drag.rewinds = false
	drag.finish = func(box: Variant) -> void:
		_selecting_box_view = null
		if box != null:
			finish.call(box)
	return drag


## Selects all the faces of the face's brush or, with Alt, all those that continue its plane.
func _select_around(face: HammeriteFace, event: InputEventMouseButton) -> void:
	var previous := state.selection if event.is_command_or_control_pressed() else []
	editor.select([face])
	if event.alt_pressed:
		editor.select_coplanar_faces()
	else:
		editor.select_brush_faces()
	editor.select(previous + state.selection)


## Returns what a click selects: a face with Shift, and otherwise an object.
func _object_at(view: HammeriteEditorView, event: InputEventMouse, enters_group: bool) -> Object:
	var hit := view.pick(event.position)
	if hit.is_empty():
		return null
	if event.shift_pressed:
		return hit.face if hit.face else hit.objects[-1]
	return _choose_target(hit, enters_group)


## Returns the outermost object of a hit. If the selection is inside a group, the result is at the
## same depth, or one deeper with [param enters_group].
func _choose_target(hit: Dictionary, enters_group: bool) -> Object:
	var objects: Array = hit.objects
	var depth := maxi(objects.find_custom(state.selection.has), 0)
	return objects[mini(depth + int(enters_group), objects.size() - 1)]


## Returns a drag that rotates or moves the selection. [param preview] turns a value into a
## transform.
func _begin_transform_drag(
	title: String, read: Callable, preview: Callable, commit: Callable
) -> HammeriteEditorDrag:
	var apply := func(value: Variant) -> bool:
		return editor.preview_transform(preview.call(value) as Transform3D)
	var drag := HammeriteEditorDrag.new(state, title, read, apply)
	drag.finish = func(value: Variant) -> void:
		editor.preview_transform(Transform3D.IDENTITY)
		if value != null:
			commit.call(value)
	return drag
