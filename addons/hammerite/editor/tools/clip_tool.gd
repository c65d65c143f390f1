extends HammeriteEditorTool
## Cuts the selected brushes with a plane through two or three points.

const KEPT_COLOR := Color(0.4, 1.0, 0.55)
const MAX_PREVIEWED_BRUSHES := 64

var _points := PackedVector3Array()
## With only two points, the plane also contains this direction.
var _depth := Vector3.UP
var _keep: int = HammeriteEditor.KEEP_BACK


func _setup() -> void:
	hint = "Drag a line, or click two or three points. Enter cuts; Ctrl+Enter changes sides."


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	if state.selection.is_empty():
		super(view, event)
		return
	if _points.size() == 3:
		_points.clear()
	_points.append(_point_at(view, event.position, _points.is_empty()))


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	if state.selection.is_empty():
		return super(view, press)
	var grabbed := view.find_nearest(press.position, _points)
	if grabbed < 0:
		var start := _point_at(view, press.position, true)
		_points = [start, start]
		grabbed = 1
	var read := func(event: InputEventMouse) -> Vector3:
		return _point_at(view, event.position, false)
	var move_point := func(point: Vector3) -> bool:
		_points[grabbed] = point
		return true
	var drag := HammeriteEditorDrag.new(state, "Clip", read, move_point)
	drag.rewinds = false
	return drag


func perform(action: StringName, _view: HammeriteEditorView) -> bool:
	if _points.is_empty() or action not in [&"confirm", &"clip_side", &"cancel"]:
		return false
	if action == &"clip_side":
		_keep = (_keep + 1) % 3
	elif action == &"confirm" and not _plane().normal:
		state.post_message("The points give no plane", true)
	elif action == &"cancel" or editor.clip_selection(_plane(), _keep):
		_points.clear()
	return true


func draw(view: HammeriteEditorView) -> void:
	super(view)
	var plane := _plane()
	var sides: Array = [[plane], [-plane], [plane, -plane]][_keep] if plane.normal else []
	for brush: HammeriteBrush in (
		editor.get_selected_brushes().slice(0, MAX_PREVIEWED_BRUSHES) if sides else []
	):
		for face in brush.faces:
			for side: Plane in sides:
				var kept := Geometry3D.clip_polygon(face.vertices, side)
				for index in kept.size():
					view.draw_segment(kept[index - 1], kept[index], KEPT_COLOR, 1.0)
	for index in _points.size():
		view.draw_segment(_points[index - 1], _points[index], HANDLE_COLOR)
		view.draw_handle(_points[index], HANDLE_COLOR)


func _point_at(view: HammeriteEditorView, at: Vector2, is_first: bool) -> Vector3:
	var target := view.find_placement(at)
	if is_first:
		_depth = (
			view.get_back()
			if view.is_orthogonal
			else HammeriteEditorView.nearest_axis(target.normal as Vector3)
		)
	return state.snap(target.position as Vector3)


## Returns a plane with a zero normal if the points do not define one yet.
func _plane() -> Plane:
	if _points.size() < 2:
		return Plane()
	return Plane(_points[0], _points[1], _points[2] if _points.size() == 3 else _points[0] + _depth)
