@tool
extends EditorPlugin
## Runs this folder's tests in the Godot editor, and then closes it.

var _quiet_frames := 0


## This is not a coroutine, because the first scan reloads this script, which would cancel one.
func _process(_delta: float) -> void:
	var is_scanning := EditorInterface.get_resource_filesystem().is_scanning()
	_quiet_frames = 0 if is_scanning else _quiet_frames + 1
	if _quiet_frames == 30:
		set_process(false)
		add_child(load("res://tests/godot_editor/editor_runner.gd").new())
