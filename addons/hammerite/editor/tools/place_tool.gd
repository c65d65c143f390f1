extends "tool.gd"
## Places the entity or the prefab that was chosen in the palette.

## Where the entity's origin, or the prefab's minimum corner, would go.
var _position := Vector3.INF


func _init(state: EditorState) -> void:
	super(state)
	hint = "Click to place it, with Shift to go on placing. Escape puts it back."


func hover(view: View, event: InputEventMouse) -> void:
	var target := view.find_placement(event.position)
	var box: AABB = _state.placing.box
	var normal: Vector3 = target.normal
	var exact := View.get_placement_offset(target, box)
	_position = _state.snap(exact)
	# Snapping must not pull the object into the wall.
	if (_position - exact).dot(normal) < -0.001:
		_position += View.nearest_axis(normal) * _state.get_snap_step()


func click(view: View, event: InputEventMouseButton) -> void:
	hover(view, event)
	var chosen := _state.placing
	if "classname" in chosen:
		_editor.create_entity(chosen.classname as String, _position)
	else:
		_editor.place_prefab(chosen.prefabs as HammeritePrefabSet, chosen.name as String, _position)
	if not event.shift_pressed:
		_state.set_option(&"tool_name", &"select")


func begin_drag(_view: View, _press: InputEventMouseButton) -> Drag:
	return null


func draw(view: View) -> void:
	var box: AABB = _state.placing.box
	box.position += _position
	for corner in 8 if _position.is_finite() else 0:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				view.draw_segment(
					box.get_endpoint(corner), box.get_endpoint(corner | bit), HANDLE_COLOR
				)
