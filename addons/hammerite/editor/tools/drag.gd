class_name HammeriteEditorDrag
extends RefCounted
## A mouse drag, which is one step of undo. Each new value is applied to the map as it was when the
## drag started.

## Returns the value that a mouse event stands for, or null to keep the last value.
var read: Callable
## Applies a value, and returns whether that worked.
var apply: Callable
## Called at the end with the last valid value, or with null if there is none or the drag was
## cancelled.
var finish: Callable
## Returns the text that is shown beside the pointer for a value.
var describe: Callable
## Whether the effect of each value is undone before the next is applied.
var rewinds := true
## The last value that could be applied.
var value: Variant

var _state: HammeriteEditorState
var _last_tried: Variant


func _init(
	state: HammeriteEditorState, title: String, read_value: Callable, apply_value: Callable
) -> void:
	_state = state
	read = read_value
	apply = apply_value
	state.is_dragging = true
	state.editor.begin_step(title)


func move(event: InputEventMouse) -> void:
	var next: Variant = read.call(event)
	if next == null or (_last_tried != null and next == _last_tried):
		return
	_last_tried = next
	if rewinds:
		_state.editor.rewind_step()
	if apply.call(next):
		value = next
	elif value != null and rewinds:
		apply.call(value)


func end(commits: bool) -> void:
	if not commits or finish:
		_state.editor.rewind_step()
	if finish:
		finish.call(value if commits else null)
	_state.is_dragging = false
	_state.editor.end_step()
