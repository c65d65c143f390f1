extends "tool.gd"
## Scales the selection when a side or a corner of its bounding box is dragged.


func _init(state: EditorState) -> void:
	super(state)
	hint = "Drag a side of the box to stretch the selection, or a corner to scale it."


func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	var points := _handles(view)
	var grabbed := _find_nearest(view, press.position, points)
	if grabbed < 0:
		return super(view, press)
	var start := points[grabbed]
	var anchor := _state.bounds.get_center() * 2 - start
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
				factors[axis] = (_state.snap(to) - anchor)[measured] / span[measured]
		return factors if factors.is_finite() and factors[factors.min_axis_index()] > 0.0 else null
	var drag := Drag.new(_state, "Scale", read, _editor.scale_selection.bind(anchor))
	drag.describe = func(_factors: Vector3) -> String:
		return _state.format_point(_state.bounds.size).replace(" ", " x ")
	return drag


func draw(view: View) -> void:
	super(view)
	var points := _handles(view)
	for corner in 8 if points else 0:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				var box := _state.bounds
				view.draw_segment(
					box.get_endpoint(corner),
					box.get_endpoint(corner | bit),
					Color(HANDLE_COLOR, 0.5),
					1.0
				)
	var highlighted := _find_nearest(view, view.pointer, points) if view.has_focus() else -1
	for index in points.size():
		view.draw_handle(points[index], HIGHLIGHT_COLOR if index == highlighted else HANDLE_COLOR)


func _handles(view: View) -> PackedVector3Array:
	var points := PackedVector3Array()
	for code in 27 if _state.bounds.has_volume() else 0:
		var side := Vector3(code % 3, floori(code / 3.0) % 3, floori(code / 9.0)) - Vector3.ONE
		var is_shown := side.length_squared() in [1.0, 3.0]
		if view.is_orthogonal:
			is_shown = side != Vector3.ZERO and side.dot(view.get_back()) == 0.0
		if is_shown:
			points.append(_state.bounds.get_center() + side * _state.bounds.size / 2)
	return points
