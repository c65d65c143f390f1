class_name DemoQuickSave
extends Node
## Saves the game on F5, and loads it on F9.

## Something has happened that the player should read.
signal noticed(text: String)

@export var map_3d: HammeriteMap3D

## The file of the save. While it is empty, the keys do nothing.
var path := ""


func _unhandled_input(event: InputEvent) -> void:
	if path.is_empty() or map_3d.editor_active:
		return
	if event.is_action_pressed(&"quick_save"):
		noticed.emit(save_game())
	elif event.is_action_pressed(&"quick_load"):
		noticed.emit(load_game())


## Returns what to tell the player.
func save_game() -> String:
	if map_3d.is_replica():
		return "Only the host can save."
	var state := map_3d.save_state()
	if state.is_empty():
		return map_3d.error
	var file := FileAccess.open(path + ".new", FileAccess.WRITE)
	var is_written := file != null and file.store_var(state)
	if file:
		file.close()
	# The last save is replaced only by a whole one.
	if not is_written or DirAccess.rename_absolute(path + ".new", path) != OK:
		return "The game could not be saved."
	return "Saved."


## Returns what to tell the player.
func load_game() -> String:
	if map_3d.is_replica():
		return "Only the host can load."
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return "There is no saved game."
	var state: Variant = file.get_var()
	var problem := HammeriteMap3D.check_state(state)
	if problem:
		return "The saved game cannot be loaded, as %s." % problem
	if state.map != map_3d.get_map_path() and map_3d.load_map(state.map) != OK:
		return map_3d.error
	return "Loaded." if map_3d.load_state(state) == OK else map_3d.error
