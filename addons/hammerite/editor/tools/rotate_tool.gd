extends HammeriteEditorTool
## Rotates the selection when one of its rings is dragged, or by a typed angle.

const NumberFields := preload("number_fields.gd")
const Pivot := preload("pivot.gd")

## The radius of a ring, in pixels.
const RADIUS := 70.0
const SEGMENTS := 48
## In degrees.
const SNAP_ANGLE := 15.0
## The colours for Godot's X, Y and Z axes, which are the map's Y, Z and X.
const COLORS: Array[Color] = [Color(0.45, 0.9, 0.45), Color(0.45, 0.6, 1.0), Color(1.0, 0.45, 0.45)]

var _pivot: Pivot
var _angle := NumberFields.new("Angle", 1, SNAP_ANGLE)
var _axis := OptionButton.new()
var _highlighted_axis := -1


func _setup() -> void:
	hint = "Drag a ring to turn the selection by steps of 15 degrees, or the dot to move the pivot."
	_pivot = Pivot.new(state)
	for letter in "XYZ":
		_axis.add_item("About " + letter)
	_axis.select(2)
	_axis.focus_mode = Control.FOCUS_NONE
	_angle.add_button("Turn")
	_angle.submitted.connect(_turn_as_typed)
	options = HBoxContainer.new()
	for control: Control in [_pivot.fields, _axis, _angle]:
		options.add_child(control)


func activate() -> void:
	_pivot.fields.clear()


func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	super(view, event)
	_highlighted_axis = _ring_at(view, event.position)


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var pivot_drag := _pivot.begin_drag(view, press)
	if pivot_drag:
		return pivot_drag
	_highlighted_axis = _ring_at(view, press.position)
	if _highlighted_axis < 0:
		return super(view, press)
	var pivot := _pivot.get_point()
	var axis := Basis.IDENTITY[_highlighted_axis]
	var plane := Plane(axis, pivot)
	var start := view.intersect_plane(press.position, plane) - pivot
	var read := func(event: InputEventMouse) -> Variant:
		var angle := start.signed_angle_to(
			view.intersect_plane(event.position, plane) - pivot, axis
		)
		return (
			snappedf(angle, deg_to_rad(SNAP_ANGLE if state.snaps else 1.0))
			if is_finite(angle)
			else null
		)
	var to_transform := func(angle: float) -> Transform3D:
		return Transform3D(Basis(axis, angle), pivot).translated_local(-pivot)
	var commit := func(angle: float) -> void: editor.rotate_selection(axis, angle, pivot)
	var drag := _begin_transform_drag("Rotate", read, to_transform, commit)
	drag.describe = func(angle: float) -> String: return "%d°" % roundi(rad_to_deg(angle))
	return drag


func draw(view: HammeriteEditorView) -> void:
	super(view)
	_pivot.draw(view)
	for axis in 3:
		var ring := _ring(view, axis)
		for index in ring.size():
			view.draw_segment(
				ring[index - 1],
				ring[index],
				HIGHLIGHT_COLOR if axis == _highlighted_axis else COLORS[axis],
				2.0
			)


func _turn_as_typed() -> void:
	var axis := HammeriteEditorState.from_map_axes(Basis.IDENTITY[_axis.selected])
	editor.rotate_selection(axis, deg_to_rad(_angle.get_numbers().x), _pivot.get_point())


## Returns the points of a ring, or none if the view does not show it.
func _ring(view: HammeriteEditorView, axis: int) -> PackedVector3Array:
	var ring := PackedVector3Array()
	if not state.bounds.has_volume() or (view.is_orthogonal and not view.get_back()[axis]):
		return ring
	var pivot := _pivot.get_point()
	var spoke := Basis.IDENTITY[(axis + 1) % 3] * RADIUS * view.get_pixel_size(pivot)
	for step in SEGMENTS if pivot.is_finite() else 0:
		ring.append(pivot + spoke.rotated(Basis.IDENTITY[axis], TAU * step / SEGMENTS))
	return ring


func _ring_at(view: HammeriteEditorView, at: Vector2) -> int:
	var points := PackedVector3Array()
	var axes: Array[int] = []
	for axis in 3:
		points += _ring(view, axis)
		while axes.size() < points.size():
			axes.append(axis)
	var nearest := view.find_nearest(at, points)
	return axes[nearest] if nearest >= 0 else -1
