extends RefCounted
## Tells clicks from drags, and passes them to the active tool.

const EditorState := preload("../editor_state.gd")
const Drag := preload("drag.gd")
const Tool := preload("tool.gd")
const VertexTool := preload("vertex_tool.gd")
const View := preload("../views/view.gd")

## How far the pointer may move before a click becomes a drag, in pixels.
const DRAG_THRESHOLD := 4.0

var _state: EditorState
var _tools: Dictionary[StringName, Tool]
var _press: InputEventMouseButton
var _drag: Drag
var _view: View


func _init(state: EditorState) -> void:
	_state = state
	_tools = {
		&"select": preload("select_tool.gd").new(state),
		&"rotate": preload("rotate_tool.gd").new(state),
		&"scale": preload("scale_tool.gd").new(state),
		&"vertex": VertexTool.new(state, VertexTool.Kind.VERTEX),
		&"edge": VertexTool.new(state, VertexTool.Kind.EDGE),
		&"face": VertexTool.new(state, VertexTool.Kind.FACE),
		&"clip": preload("clip_tool.gd").new(state),
		&"paint": preload("paint_tool.gd").new(state),
		&"place": preload("place_tool.gd").new(state),
	}


func get_hint() -> String:
	return _tool().hint


func handle_mouse(view: View, event: InputEventMouse) -> void:
	var button := event as InputEventMouseButton
	if button and button.pressed:
		cancel_drag()
		_press = button
		_view = view
	elif button or (_press and not event.button_mask & MOUSE_BUTTON_MASK_LEFT):
		# The button may have been released while another window had the pointer.
		if _drag:
			_drag.end(true)
		elif _press and button:
			_tool().click(view, _press)
		_drag = null
		_press = null
	elif _press:
		if _drag == null and event.position.distance_to(_press.position) > DRAG_THRESHOLD:
			_state.hovered = []
			_drag = _tool().begin_drag(view, _press)
		if _drag:
			_drag.move(event)
	elif not event.button_mask:
		_tool().hover(view, event)


func draw(view: View) -> void:
	_tool().draw(view)
	if _drag and view == _view and _drag.describe and _drag.value != null:
		view.draw_label(view.pointer + Vector2(0, -18), _drag.describe.call(_drag.value) as String)


## Cancels the drag that is in progress, if there is one.
func cancel_drag() -> void:
	if _drag:
		_drag.end(false)
	_drag = null
	_press = null


## Returns whether a tool handled the action. Escape cancels one thing at a time.
func perform(action: StringName) -> bool:
	if action == &"cancel" and _drag:
		cancel_drag()
	elif _tool().perform(action):
		pass
	elif action != &"cancel":
		return false
	elif _state.tool_name != &"select":
		_state.set_option(&"tool_name", &"select")
	else:
		_state.editor.select([])
	return true


func _tool() -> Tool:
	return _tools[_state.tool_name]
