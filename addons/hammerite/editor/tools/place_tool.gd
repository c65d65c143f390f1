extends HammeriteEditorTool
## Places the entity, the model or the prefab that was chosen in a panel.

var _position := Vector3.INF


func _setup() -> void:
	hint = "Click to place it, with Shift to go on placing. Escape puts it back."


func activate() -> void:
	_position = Vector3.INF


func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	_position = view.find_position_for(event.position, state.placed_box)


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	hover(view, event)
	state.place.call(_position)
	if not event.shift_pressed:
		state.set_option(&"tool_name", &"select")


func begin_drag(_view: HammeriteEditorView, _press: InputEventMouseButton) -> HammeriteEditorDrag:
	return null


func draw(view: HammeriteEditorView) -> void:
	if _position.is_finite():
		var box := state.placed_box
		view.draw_box(AABB(box.position + _position, box.size), HANDLE_COLOR)
