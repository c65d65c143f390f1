extends RefCounted
## The point that a tool turns or scales about. It is the middle of the selection, until the mapper
## types or drags another.

const MoveDrag := preload("move_drag.gd")
const NumberFields := preload("number_fields.gd")

const COLOR := Color(1.0, 0.55, 0.9)

var fields := NumberFields.new("Pivot", 3)

var _state: HammeriteEditorState


func _init(state: HammeriteEditorState) -> void:
	_state = state


func get_point() -> Vector3:
	if not _state.is_dragging:
		var middle := _state.bounds.get_center().snappedf(_state.get_snap_step() / 2)
		fields.defaults = HammeriteEditorState.to_map_axes(middle) * _state.units_per_meter
	return HammeriteEditorState.from_map_axes(fields.get_numbers()) / _state.units_per_meter


## Returns null unless [param press] is on the pivot.
func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var start := get_point()
	if not _state.has_selected_objects() or view.find_nearest(press.position, [start]) < 0:
		return null
	var move_drag := MoveDrag.new(view, press, start)
	var read := func(event: InputEventMouse) -> Vector3:
		return start + move_drag.snapped_offset(event)
	var apply := func(point: Vector3) -> bool:
		fields.set_numbers(HammeriteEditorState.to_map_axes(point) * _state.units_per_meter)
		return true
	var drag := HammeriteEditorDrag.new(_state, "Move the pivot", read, apply)
	drag.rewinds = false
	drag.describe = _state.format_point
	return drag


func draw(view: HammeriteEditorView) -> void:
	if _state.has_selected_objects():
		view.draw_handle(get_point(), COLOR)
