extends HammeriteEditorTool
## Selects and moves the vertices, the edges or the faces of the selected brushes. The control
## points of the selected patches count as vertices.

enum Kind { VERTEX, EDGE, FACE }

const MoveDrag := preload("move_drag.gd")
const VertexHandles := preload("vertex_handles.gd")

const SELECTED_COLOR := Color(1.0, 0.3, 0.25)
const NET_COLOR := Color(0.4, 1.0, 0.55, 0.6)

var _kind: Kind
var _handles: VertexHandles


func _init(kind: Kind) -> void:
	_kind = kind


func _setup() -> void:
	hint = "Drag a handle, or click or box several. The arrows nudge them, and Delete removes them."
	_handles = VertexHandles.new(editor, [1, 2, VertexHandles.ALL_CORNERS][_kind] as int)


func activate() -> void:
	_handles.select([])


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	var grabbed := _handles.find_at(view, event.position)
	if grabbed:
		_handles.toggle(grabbed)
	elif _handles.get_selected():
		_handles.select([])
	else:
		super(view, event)


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	if _handles.get_all().is_empty():
		return super(view, press)
	var grabbed := _handles.find_at(view, press.position)
	if grabbed.is_empty():
		return begin_box_drag(view, press, _select_in_box.bind(view, press))
	if not _handles.is_selected(grabbed[0]):
		_handles.select(grabbed)
	var moving := _handles.get_selected()
	var points := _handles.get_selected_vertices()
	var move_drag := MoveDrag.new(view, press, grabbed[0])
	var read := func(event: InputEventMouse) -> Vector3:
		if _kind == Kind.VERTEX:
			return move_drag.snapped_offset(event)
		return state.snap(move_drag.offset(event))
	var apply := func(offset: Vector3) -> bool: return _move(moving, points, offset)
	var title := "Move " + (Kind.find_key(_kind) as String).to_lower()
	var drag := HammeriteEditorDrag.new(state, title, read, apply)
	drag.describe = state.format_point
	return drag


func perform(action: StringName, view: HammeriteEditorView) -> bool:
	var selected := _handles.get_selected()
	var points := _handles.get_selected_vertices()
	var is_nudge := action in HammeriteEditorView.NUDGES
	if selected.is_empty():
		# Otherwise these keys would move or delete the whole brush.
		if (is_nudge or action == &"delete") and _handles.get_all():
			state.post_message("Select some handles first", true)
			return true
		return false
	if is_nudge:
		_move(selected, points, view.get_axes() * HammeriteEditorView.NUDGES[action] * state.grid)
	elif action == &"delete":
		editor.delete_vertices(points)
	elif action in [&"snap_vertices", &"round_vertices"]:
		var spacing := state.grid if action == &"snap_vertices" else 1.0 / state.units_per_meter
		if editor.snap_vertices(points, spacing):
			_handles.select(
				Array(selected).map(func(it: Vector3) -> Vector3: return it.snappedf(spacing))
			)
	elif action == &"cancel":
		_handles.select([])
	else:
		return false
	return true


func draw(view: HammeriteEditorView) -> void:
	super(view)
	var net := _handles.get_control_net()
	for index in range(0, net.size(), 2):
		view.draw_segment(net[index], net[index + 1], NET_COLOR, 1.0)
	view.draw_handles(_handles.get_all(), HANDLE_COLOR)
	for position in _handles.get_selected():
		view.draw_handle(position, SELECTED_COLOR, 5.0)


## Moves the vertices at [param points], and keeps their [param handles] selected.
func _move(handles: PackedVector3Array, points: PackedVector3Array, offset: Vector3) -> bool:
	var is_moved := not offset or editor.move_vertices(points, offset)
	_handles.select(Transform3D(Basis.IDENTITY, offset) * handles if is_moved else handles)
	return is_moved


func _select_in_box(box: Rect2, view: HammeriteEditorView, press: InputEventMouseButton) -> void:
	var chosen := PackedVector3Array()
	if press.is_command_or_control_pressed():
		chosen = _handles.get_selected()
	for position in _handles.get_all():
		if box.has_point(view.project(position)):
			chosen.append(position)
	_handles.select(chosen)
