extends "tool.gd"
## Selects, moves and resizes objects, and drags the handles of entities. With nothing selected, a
## drag draws a new shape.

const ShapeDrag := preload("shape_drag.gd")

## With more objects selected, entities show no handles, and brushes can be resized only by a face
## that is under the pointer.
const MAX_OBJECTS := 64

## The faces that a Shift-drag would move.
var _faces := []


func _init(state: EditorState) -> void:
	super(state)
	hint = "Click to select. Drag to draw or move; Alt goes up. Shift-drag a side to resize."


func hover(view: View, event: InputEventMouse) -> void:
	super(view, event)
	_faces = _faces_at(view, event.position) if event.shift_pressed else []
	if _faces:
		_state.hovered = _faces


func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	var handles := _handles(view)
	var points := PackedVector3Array(handles.map(func(it: Array) -> Vector3: return it[1].position))
	var grabbed := _find_nearest(view, press.position, points)
	if grabbed >= 0:
		return _drag_handle(view, press, handles[grabbed][0], handles[grabbed][1])
	_faces = _faces_at(view, press.position) if press.shift_pressed else []
	if _faces:
		return _resize(view, press, _faces)
	var start := _get_grab_point(view, press.position)
	if start.is_finite():
		return _move(view, press, start)
	if _state.selection.is_empty() and not press.is_command_or_control_pressed():
		return ShapeDrag.new(view, press).begin()
	return super(view, press)


func draw(view: View) -> void:
	super(view)
	for pair: Array in _handles(view):
		var handle: HammeriteEditorHandle = pair[1]
		var at := view.project(handle.position)
		var is_near := view.has_focus() and at.distance_to(view.pointer) < GRAB_RADIUS
		view.draw_handle(handle.position, HIGHLIGHT_COLOR if is_near else handle.color, 5.0)
		if is_near and not _state.is_dragging:
			view.draw_label(at + Vector2.UP * 12, handle.label)


## Returns pairs of an entity and a handle. An orthogonal view leaves out a handle that is directly
## behind the selection.
func _handles(view: View) -> Array:
	var handles := []
	var middle := view.project(_state.bounds.get_center())
	for object: Object in _state.selection if _state.selection.size() <= MAX_OBJECTS else []:
		var node := (
			_state.get_entity_node(object as HammeriteEntity) if object is HammeriteEntity else null
		)
		for handle: HammeriteEditorHandle in node.call(&"get_editor_handles") if node else []:
			var is_behind := view.is_orthogonal and not _state.bounds.has_point(handle.position)
			if not is_behind or view.project(handle.position).distance_to(middle) > 1.0:
				handles.append([object, handle])
	return handles


## Returns the point of the selection that is under the pointer, or [constant Vector3.INF].
func _get_grab_point(view: View, at: Vector2) -> Vector3:
	if _state.selection.is_empty() or _state.selection[0] is HammeriteFace:
		return Vector3.INF
	if view.is_orthogonal:
		var point := view.intersect_plane(at, Plane(view.get_back(), _state.bounds.get_center()))
		return (
			point
			if _state.bounds.grow(view.get_pixel_size(point) * 3).has_point(point)
			else Vector3.INF
		)
	var hit := view.pick(at)
	var is_selected: bool = not hit.is_empty() and (hit.objects as Array).any(_state.selection.has)
	return hit.position if is_selected else Vector3.INF


func _move(view: View, press: InputEventMouseButton, start: Vector3) -> Drag:
	var move_drag := MoveDrag.new(view, press, start)
	var read := func(event: InputEventMouse) -> Vector3: return _state.snap(move_drag.offset(event))
	var shift := func(offset: Vector3) -> Transform3D: return Transform3D(Basis.IDENTITY, offset)
	var drag: Drag
	if press.is_command_or_control_pressed():
		drag = Drag.new(_state, "Duplicate", read, _editor.duplicate_selection)
	else:
		drag = _begin_transform_drag("Move", read, shift, _editor.move_selection)
	drag.describe = _state.format_point
	return drag


func _drag_handle(
	view: View, press: InputEventMouseButton, entity: HammeriteEntity, handle: HammeriteEditorHandle
) -> Drag:
	var move_drag := MoveDrag.new(view, press, handle.position)
	var direction := handle.axis.normalized()
	var read := func(event: InputEventMouse) -> Variant:
		if not direction:
			return handle.position + move_drag.snapped_offset(event)
		var distance := view.distance_along(event.position, handle.position, direction)
		var to := handle.position + direction * distance
		return (
			to + direction * (_state.snap(to) - to).dot(direction) if is_finite(distance) else null
		)
	var apply := func(to: Vector3) -> bool: return _editor.move_handle(entity, handle.id, to)
	return Drag.new(_state, "Move " + handle.label.to_lower(), read, apply)


func _resize(view: View, press: InputEventMouseButton, faces: Array) -> Drag:
	var face: HammeriteFace = faces[0]
	var plane := face.plane
	var hit := view.intersect_plane(press.position, plane)
	var start := (
		hit
		if hit.is_finite() and face.get_centroid().distance_to(hit) < 16
		else face.get_centroid()
	)
	var start_distance := view.distance_along(press.position, start, plane.normal)
	# An axis-aligned face snaps to the grid. Any other moves in steps of the grid.
	var base := plane.d if plane.normal == View.nearest_axis(plane.normal) else 0.0
	var read := func(event: InputEventMouse) -> Variant:
		var distance := view.distance_along(event.position, start, plane.normal) - start_distance
		return (
			snappedf(base + distance, _state.get_snap_step()) - base
			if is_finite(distance)
			else null
		)
	var apply := func(distance: float) -> bool: return _editor.move_faces(faces, distance)
	var drag := Drag.new(_state, "Resize", read, apply)
	drag.describe = func(distance: float) -> String:
		return EditorState.format_number(distance * _state.units_per_meter)
	return drag


## Returns the selection's face under the pointer, or a hidden face whose outline is near the
## pointer, together with the selected faces in the same plane.
func _faces_at(view: View, at: Vector2) -> Array:
	var brushes := _editor.get_selected_brushes()
	var hit := {} if view.is_orthogonal else view.pick(at)
	var found: HammeriteFace = (
		hit.face if hit and brushes.has(hit.objects[-1] as HammeriteBrush) else null
	)
	var min_distance := GRAB_RADIUS * 2 if found == null and brushes.size() <= MAX_OBJECTS else 0.0
	for brush: HammeriteBrush in brushes if min_distance else []:
		for face: HammeriteFace in brush.faces:
			var distance := _distance_beside(view, at, face)
			if distance < min_distance:
				found = face
				min_distance = distance
	var faces := [found] if found else []
	for brush: HammeriteBrush in brushes if found else []:
		for face: HammeriteFace in brush.faces:
			if face != found and face.plane.is_equal_approx(found.plane) and face.vertices:
				faces.append(face)
	return faces


## Returns the distance in pixels to the outline of a face that cannot be pointed at directly, or
## INF for any other face.
static func _distance_beside(view: View, at: Vector2, face: HammeriteFace) -> float:
	var faces_viewer := absf(face.plane.normal.dot(view.get_back())) > 0.99
	if faces_viewer if view.is_orthogonal else face.plane.is_point_over(view.camera.position):
		return INF
	var corners := face.vertices
	var min_distance := INF
	for index in corners.size():
		var from := view.project(corners[index - 1])
		var to := view.project(corners[index])
		if from.is_finite() and to.is_finite():
			min_distance = minf(
				min_distance, Geometry2D.get_closest_point_to_segment(at, from, to).distance_to(at)
			)
	return min_distance
