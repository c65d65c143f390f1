## Finds the faces of the selection that the pointer means, and drags them along their normal.

## How near the pointer must be to the outline of a hidden face, in pixels.
const REACH := 20.0
## With more brushes selected, only a face that is under the pointer can be dragged.
const MAX_BRUSHES := 64


## Returns a drag that moves [param faces] or, with Ctrl, extrudes new brushes from them.
static func begin(
	view: HammeriteEditorView, press: InputEventMouseButton, faces: Array
) -> HammeriteEditorDrag:
	var state := view.state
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
	var base := plane.d if plane.normal == HammeriteEditorView.nearest_axis(plane.normal) else 0.0
	var read := func(event: InputEventMouse) -> Variant:
		var distance := view.distance_along(event.position, start, plane.normal) - start_distance
		return (
			snappedf(base + distance, state.get_snap_step()) - base if is_finite(distance) else null
		)
	var extrudes := press.is_command_or_control_pressed()
	var command := state.editor.extrude_faces if extrudes else state.editor.move_faces
	var apply := func(distance: float) -> bool: return not distance or command.call(faces, distance)
	var drag := HammeriteEditorDrag.new(state, "Extrude" if extrudes else "Resize", read, apply)
	drag.describe = func(distance: float) -> String:
		return HammeriteEditorState.format_number(distance * state.units_per_meter)
	return drag


## Returns the selection's face under the pointer, or a hidden face whose outline is near the
## pointer, together with the selected faces in the same plane.
static func find_faces(view: HammeriteEditorView, at: Vector2) -> Array:
	var brushes := view.state.editor.get_selected_brushes()
	var hit := {} if view.is_orthogonal else view.pick(at)
	var found: HammeriteFace = (
		hit.face if hit and brushes.has(hit.objects[-1] as HammeriteBrush) else null
	)
	var min_distance := REACH if found == null and brushes.size() <= MAX_BRUSHES else 0.0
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
static func _distance_beside(view: HammeriteEditorView, at: Vector2, face: HammeriteFace) -> float:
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
