extends "tool.gd"
## Rotates the selection when one of its rings is dragged.

## The radius of a ring, in pixels.
const RADIUS := 70.0
const SEGMENTS := 48
## In degrees.
const SNAP_ANGLE := 15.0
## The colours for Godot's X, Y and Z axes, which are the map's Y, Z and X.
const COLORS: Array[Color] = [Color(0.45, 0.9, 0.45), Color(0.45, 0.6, 1.0), Color(1.0, 0.45, 0.45)]

var _pivot := Vector3.ZERO
var _highlighted_axis := -1


func _init(state: EditorState) -> void:
	super(state)
	hint = "Drag a ring to turn the selection. It snaps to 15 degrees."


func hover(view: View, event: InputEventMouse) -> void:
	super(view, event)
	_highlighted_axis = _ring_at(view, event.position)


func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	_highlighted_axis = _ring_at(view, press.position)
	if _highlighted_axis < 0:
		return super(view, press)
	var axis := Basis.IDENTITY[_highlighted_axis]
	var plane := Plane(axis, _pivot)
	var start := view.intersect_plane(press.position, plane) - _pivot
	var read := func(event: InputEventMouse) -> Variant:
		var angle := start.signed_angle_to(
			view.intersect_plane(event.position, plane) - _pivot, axis
		)
		return (
			snappedf(angle, deg_to_rad(SNAP_ANGLE if _state.snaps else 1.0))
			if is_finite(angle)
			else null
		)
	var to_transform := func(angle: float) -> Transform3D:
		return Transform3D(Basis(axis, angle), _pivot).translated_local(-_pivot)
	var commit := func(angle: float) -> void: _editor.rotate_selection(axis, angle, _pivot)
	var drag := _begin_transform_drag("Rotate", read, to_transform, commit)
	drag.describe = func(angle: float) -> String: return "%d°" % roundi(rad_to_deg(angle))
	return drag


func draw(view: View) -> void:
	super(view)
	for axis in 3:
		var ring := _ring(view, axis)
		for index in ring.size():
			view.draw_segment(
				ring[index - 1],
				ring[index],
				HIGHLIGHT_COLOR if axis == _highlighted_axis else COLORS[axis],
				2.0
			)


## Returns the points of a ring, or none if the view does not show it.
func _ring(view: View, axis: int) -> PackedVector3Array:
	var ring := PackedVector3Array()
	if not _state.bounds.has_volume() or (view.is_orthogonal and not view.get_back()[axis]):
		return ring
	if not _state.is_dragging:
		_pivot = _state.bounds.get_center().snappedf(_state.get_snap_step() / 2)
	var spoke := Basis.IDENTITY[(axis + 1) % 3] * RADIUS * view.get_pixel_size(_pivot)
	for step in SEGMENTS:
		ring.append(_pivot + spoke.rotated(Basis.IDENTITY[axis], TAU * step / SEGMENTS))
	return ring


func _ring_at(view: View, at: Vector2) -> int:
	var points := PackedVector3Array()
	var axes: Array[int] = []
	for axis in 3:
		points += _ring(view, axis)
		while axes.size() < points.size():
			axes.append(axis)
	var nearest := _find_nearest(view, at, points)
	return axes[nearest] if nearest >= 0 else -1
