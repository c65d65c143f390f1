extends RefCounted
## Copies the selected face's texture to the faces that are clicked or dragged over with Alt.

## A drag looks for a face this often, in pixels, so that a quick one misses no narrow face.
const SAMPLE_SPACING := 4.0
## In metres. Faces that are this near to each other touch.
const TOUCHING := 0.002

var _state: HammeriteEditorState
## The faces that have been given the texture since the selection last changed, the latest first.
var _wrapped: Array[HammeriteFace] = []


func _init(state: HammeriteEditorState) -> void:
	_state = state
	state.editor.selection_changed.connect(_forget)


func is_meant_by(event: InputEventMouse) -> bool:
	return event.alt_pressed and not event.shift_pressed and _state.has_selected_faces()


## A double click copies to the whole brush. With Ctrl, the faces keep their own alignment.
func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	var hit := view.pick(event.position)
	if hit.get("face"):
		var brush: HammeriteBrush = hit.objects[-1]
		_copy_to([hit.face] + (brush.faces if event.double_click else []), event)


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var visited := {}
	# The pointer's last position. A lambda cannot assign to a local variable.
	var last: Array[Vector2] = [press.position]
	var apply := func(to: Vector2) -> bool:
		var samples := ceili(last[0].distance_to(to) / SAMPLE_SPACING) + 1
		for sample in samples + 1:
			var face: HammeriteFace = view.pick(last[0].lerp(to, float(sample) / samples)).get(
				"face"
			)
			if face and face not in visited:
				visited[face] = true
				_copy_to([face], press)
		last[0] = to
		return true
	var read := func(event: InputEventMouse) -> Vector2: return event.position
	var drag := HammeriteEditorDrag.new(_state, "Copy texture", read, apply)
	drag.rewinds = false
	return drag


func _forget() -> void:
	_wrapped.clear()


func _copy_to(faces: Array, event: InputEventMouse) -> void:
	var selected: HammeriteFace = _state.get_selected_faces()[-1]
	faces = faces.filter(func(face: HammeriteFace) -> bool: return face != selected)
	if faces.is_empty():
		return
	if event.is_command_or_control_pressed():
		_state.run_on(faces, _state.editor.paint_selection.bind(selected.texture))
	elif _state.editor.copy_face_texture(_find_source(faces[0] as HammeriteFace, selected), faces):
		for face: HammeriteFace in faces:
			_wrapped.push_front(face)


## The texture runs on from the last face beside [param target] that has it, as along an arch.
func _find_source(target: HammeriteFace, selected: HammeriteFace) -> HammeriteFace:
	var near := _state.editor.get_bounds([target]).grow(TOUCHING)
	for face in _wrapped:
		var has_texture := face != target and face.texture == selected.texture
		if has_texture and near.intersects(_state.editor.get_bounds([face])):
			return face
	return selected
