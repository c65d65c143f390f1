extends RefCounted
## The base of the tools. By default a click selects an object, and a drag selects with a box.

const EditorState := preload("../editor_state.gd")
const Drag := preload("drag.gd")
const MoveDrag := preload("move_drag.gd")
const View := preload("../views/view.gd")

## How near the pointer must be to grab a handle, in pixels.
const GRAB_RADIUS := 10.0
const HANDLE_COLOR := Color(1.0, 0.85, 0.3)
const HIGHLIGHT_COLOR := Color.WHITE

var hint := ""

var _state: EditorState
var _editor: HammeriteEditor
var _box := Rect2()
var _box_view: View


func _init(state: EditorState) -> void:
	_state = state
	_editor = state.editor


func hover(view: View, event: InputEventMouse) -> void:
	var object := _object_at(view, event, false)
	_state.hovered = [object] if object else []


func click(view: View, event: InputEventMouseButton) -> void:
	var object := _object_at(view, event, event.double_click)
	var chosen := _state.selection.duplicate() if event.is_command_or_control_pressed() else []
	if object in chosen:
		chosen.erase(object)
	elif object:
		chosen.append(object)
	# A selection holds either faces or whole objects, never both.
	var is_face := object is HammeriteFace
	var is_same_kind := func(it: Object) -> bool:
		return object == null or (it is HammeriteFace) == is_face
	_editor.select(chosen.filter(is_same_kind))


## Returns the drag that starts with [param press], or null.
func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	var previous := _state.selection if press.is_command_or_control_pressed() else []
	var read := func(event: InputEventMouse) -> Rect2:
		return Rect2(press.position, event.position - press.position).abs()
	var show_box := func(box: Rect2) -> bool:
		_box = box
		_box_view = view
		return true
	var drag := Drag.new(_state, "Select", read, show_box)
	drag.rewinds = false
	drag.finish = func(box: Variant) -> void:
		_box_view = null
		if box != null:
			_editor.select(previous + _editor.pick_within(view.get_frustum(box as Rect2)))
	return drag


func draw(view: View) -> void:
	if view == _box_view:
		view.canvas.draw_rect(_box, Color(0.55, 0.85, 1.0, 0.12))
		view.canvas.draw_rect(_box, Color(0.55, 0.85, 1.0), false, 1.0)


## Returns whether the tool handled the action.
func perform(_action: StringName) -> bool:
	return false


## Returns what a click selects: a face with Shift, and otherwise the outermost object. If the
## selection is inside a group, the result is at the same depth, or one deeper with
## [param enters_group].
func _object_at(view: View, event: InputEventMouse, enters_group: bool) -> Object:
	var hit := view.pick(event.position)
	if hit.is_empty():
		return null
	var objects: Array = hit.objects
	if event.shift_pressed:
		return hit.face if hit.face else objects[-1]
	var depth := maxi(objects.find_custom(_state.selection.has), 0)
	return objects[mini(depth + int(enters_group), objects.size() - 1)]


## Returns the index of the point nearest to the pointer, or -1 if none is near enough to grab.
static func _find_nearest(view: View, at: Vector2, points: PackedVector3Array) -> int:
	var best := -1
	var min_distance := GRAB_RADIUS
	for index in points.size():
		var distance := view.project(points[index]).distance_to(at)
		if distance < min_distance:
			best = index
			min_distance = distance
	return best


## Returns a drag that rotates or moves the selection. [param preview] turns a value into a
## transform.
func _begin_transform_drag(
	title: String, read: Callable, preview: Callable, commit: Callable
) -> Drag:
	var apply := func(value: Variant) -> bool:
		return _editor.preview_transform(preview.call(value) as Transform3D)
	var drag := Drag.new(_state, title, read, apply)
	drag.finish = func(value: Variant) -> void:
		_editor.preview_transform(Transform3D.IDENTITY)
		if value != null:
			commit.call(value)
	return drag
