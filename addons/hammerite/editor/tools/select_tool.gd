extends HammeriteEditorTool
## Selects, moves and resizes objects, drags the handles of entities, and copies textures from face
## to face. With nothing selected, a drag draws a new shape.

const FaceDrag := preload("face_drag.gd")
const MoveDrag := preload("move_drag.gd")
const NumberFields := preload("number_fields.gd")
const ShapeDrag := preload("shape_drag.gd")
const ShapeOptions := preload("shape_options.gd")
const TextureWrap := preload("texture_wrap.gd")

## With more objects selected, entities show no handles.
const MAX_OBJECTS := 64

var _shape := ShapeOptions.new()
var _offset := NumberFields.new("Move by", 3)
var _wrap: TextureWrap


func _setup() -> void:
	hint = "Drag to draw or move; Alt goes up. Shift-drag a side to resize, with Ctrl to extrude."
	_wrap = TextureWrap.new(state)
	_offset.submitted.connect(_move_as_typed)
	options = HBoxContainer.new()
	for control: Control in [_shape, VSeparator.new(), _offset]:
		options.add_child(control)


func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	super(view, event)
	var faces := FaceDrag.find_faces(view, event.position) if event.shift_pressed else []
	if _wrap.is_meant_by(event):
		faces = [view.pick(event.position).get("face")]
	if faces:
		state.hovered = faces


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	if _wrap.is_meant_by(event):
		_wrap.click(view, event)
	else:
		super(view, event)


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	if _wrap.is_meant_by(press):
		return _wrap.begin_drag(view, press)
	var handles := _handles(view)
	var points := PackedVector3Array(handles.map(func(it: Array) -> Vector3: return it[1].position))
	var grabbed := view.find_nearest(press.position, points)
	if grabbed >= 0:
		return _drag_handle(view, press, handles[grabbed][0], handles[grabbed][1])
	var faces := FaceDrag.find_faces(view, press.position) if press.shift_pressed else []
	if faces:
		return FaceDrag.begin(view, press, faces)
	var start := _get_grab_point(view, press.position)
	if start.is_finite():
		return _move(view, press, start)
	if state.selection.is_empty() and not press.is_command_or_control_pressed():
		return ShapeDrag.new(view, press).begin(_shape)
	return super(view, press)


func perform(action: StringName, _view: HammeriteEditorView) -> bool:
	if action == &"type_move":
		_offset.start_typing()
	return action == &"type_move"


func draw(view: HammeriteEditorView) -> void:
	super(view)
	for pair: Array in _handles(view):
		var handle: HammeriteEditorHandle = pair[1]
		var at := view.project(handle.position)
		var is_near := (
			view.has_focus() and at.distance_to(view.pointer) < HammeriteEditorView.GRAB_RADIUS
		)
		view.draw_handle(handle.position, HIGHLIGHT_COLOR if is_near else handle.color, 5.0)
		if is_near and not state.is_dragging:
			view.draw_label(at + Vector2.UP * 12, handle.label)


## Returns pairs of an entity and a handle. An orthogonal view leaves out a handle that is directly
## behind the selection.
func _handles(view: HammeriteEditorView) -> Array:
	var handles := []
	var middle := view.project(state.bounds.get_center())
	for object: Object in state.selection if state.selection.size() <= MAX_OBJECTS else []:
		var node := (
			state.get_entity_node(object as HammeriteEntity) if object is HammeriteEntity else null
		)
		for handle: HammeriteEditorHandle in node.call(&"get_editor_handles") if node else []:
			var is_behind := view.is_orthogonal and not state.bounds.has_point(handle.position)
			if not is_behind or view.project(handle.position).distance_to(middle) > 1.0:
				handles.append([object, handle])
	return handles


## Returns the point of the selection that is under the pointer, or [constant Vector3.INF].
func _get_grab_point(view: HammeriteEditorView, at: Vector2) -> Vector3:
	if not state.has_selected_objects():
		return Vector3.INF
	if view.is_orthogonal:
		var point := view.intersect_plane(at, Plane(view.get_back(), state.bounds.get_center()))
		return (
			point
			if state.bounds.grow(view.get_pixel_size(point) * 3).has_point(point)
			else Vector3.INF
		)
	var hit := view.pick(at)
	var is_selected: bool = not hit.is_empty() and (hit.objects as Array).any(state.selection.has)
	return hit.position if is_selected else Vector3.INF


func _move(
	view: HammeriteEditorView, press: InputEventMouseButton, start: Vector3
) -> HammeriteEditorDrag:
	var move_drag := MoveDrag.new(view, press, start)
	var read := func(event: InputEventMouse) -> Vector3: return state.snap(move_drag.offset(event))
	var shift := func(offset: Vector3) -> Transform3D: return Transform3D(Basis.IDENTITY, offset)
	var drag: HammeriteEditorDrag
	if press.is_command_or_control_pressed():
		drag = HammeriteEditorDrag.new(state, "Duplicate", read, editor.duplicate_selection)
	else:
		drag = _begin_transform_drag("Move", read, shift, editor.move_selection)
	drag.describe = state.format_point
	return drag


func _drag_handle(
	view: HammeriteEditorView,
	press: InputEventMouseButton,
	entity: HammeriteEntity,
	handle: HammeriteEditorHandle
) -> HammeriteEditorDrag:
	var move_drag := MoveDrag.new(view, press, handle.position)
	var direction := handle.axis.normalized()
	var origin := handle.snap_origin if handle.snap_origin.is_finite() else _get_origin(entity)
	var read := func(event: InputEventMouse) -> Variant:
		if not direction:
			return handle.position + move_drag.snapped_offset(event, origin)
		var start := (handle.position - origin).dot(direction)
		var distance := view.distance_along(event.position, handle.position, direction)
		var snapped_distance := snappedf(start + distance, state.get_snap_step()) - start
		return handle.position + direction * snapped_distance if is_finite(distance) else null
	var apply := func(to: Vector3) -> bool: return editor.move_handle(entity, handle.id, to)
	var drag := HammeriteEditorDrag.new(state, "Move " + handle.label.to_lower(), read, apply)
	drag.describe = func(to: Vector3) -> String: return state.format_point(to - origin)
	return drag


func _get_origin(entity: HammeriteEntity) -> Vector3:
	if entity.get_brush_count() > 0:
		return entity.get_aabb().get_center()
	return state.get_entity_node(entity).position


func _move_as_typed() -> void:
	var offset := HammeriteEditorState.from_map_axes(_offset.get_numbers())
	editor.move_selection(offset / state.units_per_meter)
