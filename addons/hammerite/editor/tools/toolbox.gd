extends RefCounted
## Tells clicks from drags, and passes them to the active tool.

## How far the pointer may move before a click becomes a drag, in pixels.
const DRAG_THRESHOLD := 4.0

var _state: HammeriteEditorState
var _tools: Dictionary[StringName, HammeriteEditorTool] = {}
var _active := &"select"
var _press: InputEventMouseButton
var _drag: HammeriteEditorDrag
var _view: HammeriteEditorView


func _init(state: HammeriteEditorState) -> void:
	_state = state
	state.changed.connect(_follow_choice)
	state.drag_cancelled.connect(_cancel_drag)


func add(id: StringName, tool: HammeriteEditorTool) -> void:
	_tools[id] = tool
	tool.state = _state
	tool.editor = _state.editor
	tool._setup()


func get_tool() -> HammeriteEditorTool:
	return _tools[_active]


func handle_mouse(view: HammeriteEditorView, event: InputEventMouse) -> void:
	var button := event as InputEventMouseButton
	if button and button.button_index != MOUSE_BUTTON_LEFT:
		if not _state.is_dragging:
			var steps := 1 if button.button_index == MOUSE_BUTTON_WHEEL_UP else -1
			get_tool().turn_wheel(view, button.position, steps)
	elif button and button.pressed:
		_state.drag_cancelled.emit()
		_press = button
		_view = view
	elif button or (_press and not event.button_mask & MOUSE_BUTTON_MASK_LEFT):
		# The button may have been released while another window had the pointer.
		if _drag:
			_drag.end(true)
		elif _press and button:
			get_tool().click(view, _press)
		_drag = null
		_press = null
	elif _press:
		if _drag == null and event.position.distance_to(_press.position) > DRAG_THRESHOLD:
			_state.hovered = []
			_drag = get_tool().begin_drag(view, _press)
		if _drag:
			_drag.move(event)
	elif not event.button_mask:
		get_tool().hover(view, event)


func draw(view: HammeriteEditorView) -> void:
	get_tool().draw(view)
	if _drag and view == _view and _drag.describe and _drag.value != null:
		view.draw_label(view.pointer + Vector2(0, -18), _drag.describe.call(_drag.value) as String)


func _cancel_drag() -> void:
	if _drag:
		_drag.end(false)
	_drag = null
	_press = null


func _follow_choice() -> void:
	if _state.tool_name != _active and _state.tool_name in _tools:
		_active = _state.tool_name
		get_tool().activate()
