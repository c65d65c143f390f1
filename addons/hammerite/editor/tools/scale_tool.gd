extends HammeriteEditorTool
## Scales the selection when a side or a corner of its bounding box is dragged, or by typed factors.

const NumberFields := preload("number_fields.gd")
const Pivot := preload("pivot.gd")

var _pivot: Pivot
var _factors := NumberFields.new("Factors", 3, 1.0)


func _setup() -> void:
	hint = "Drag a side of the box to stretch the selection, or a corner to scale it."
	_pivot = Pivot.new(state)
	_factors.add_button("Scale about the pivot")
	_factors.submitted.connect(_scale_as_typed)
	options = HBoxContainer.new()
	for control: Control in [_pivot.fields, _factors]:
		options.add_child(control)


func activate() -> void:
	_pivot.fields.clear()


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var points := _handles(view)
	var grabbed := view.find_nearest(press.position, points)
	if grabbed < 0:
		var pivot_drag := _pivot.begin_drag(view, press)
		return pivot_drag if pivot_drag else super(view, press)
	var start := points[grabbed]
	var anchor := state.bounds.get_center() * 2 - start
	var span := start - anchor
	var longest := span.abs().max_axis_index()
	var read := func(event: InputEventMouse) -> Variant:
		var to := (
			start
			+ span.normalized() * view.distance_along(event.position, start, span.normalized())
		)
		to = (
			view.intersect_plane(event.position, Plane(view.get_back(), start))
			if view.is_orthogonal
			else to
		)
		var factors := Vector3.ONE
		for axis in 3:
			var measured := axis if view.is_orthogonal else longest
			if absf(span[axis]) > 0.001:
				factors[axis] = (state.snap(to) - anchor)[measured] / span[measured]
		return factors if factors.is_finite() and factors[factors.min_axis_index()] > 0.0 else null
	var drag := HammeriteEditorDrag.new(state, "Scale", read, editor.scale_selection.bind(anchor))
	drag.describe = func(_value: Vector3) -> String: return state.format_size(state.bounds.size)
	return drag


func draw(view: HammeriteEditorView) -> void:
	super(view)
	_pivot.draw(view)
	if state.bounds.has_volume():
		view.draw_box(state.bounds, Color(HANDLE_COLOR, 0.5), 1.0)
	view.draw_handles(_handles(view), HANDLE_COLOR)


func _scale_as_typed() -> void:
	var factors := HammeriteEditorState.from_map_axes(_factors.get_numbers())
	editor.scale_selection(factors, _pivot.get_point())


func _handles(view: HammeriteEditorView) -> PackedVector3Array:
	var points := PackedVector3Array()
	for code in 27 if state.bounds.has_volume() else 0:
		var side := Vector3(code % 3, floori(code / 3.0) % 3, floori(code / 9.0)) - Vector3.ONE
		var is_shown := side.length_squared() in [1.0, 3.0]
		if view.is_orthogonal:
			is_shown = side != Vector3.ZERO and side.dot(view.get_back()) == 0.0
		if is_shown:
			points.append(state.bounds.get_center() + side * state.bounds.size / 2)
	return points
