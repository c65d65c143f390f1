extends Control
## Handles New, Open, Save, Export and Bake, and asks before any of them would lose work.

## Emitted when a dialog closes, with a path, the text of a button, or "" for Cancel.
signal answered(answer: String)
## Emitted with "" if the bake succeeded, and otherwise with the reason.
signal bake_ended(error: String)

const RecentFiles := preload("recent_files.gd")

var _state: HammeriteEditorState
var _editor: HammeriteEditor
var _has_offered_autosave := false
## Whether this panel handles the window's close button. It does so only if the game had left that
## to Godot.
var _intercepts_quit := false
var _buttons: Array[Button] = []

@onready var _question: AcceptDialog = %Question
@onready var _file_dialog: FileDialog = %Chooser


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		# Resume any coroutine that awaits a dialog, which would otherwise leak.
		answered.emit("")
		if _intercepts_quit:
			_intercepts_quit = false
			get_tree().auto_accept_quit = true
	elif what == NOTIFICATION_WM_CLOSE_REQUEST and _state:
		_editor.write_autosave()
		_update_quit_intercept()
		if _intercepts_quit:
			_ask_to_quit.call_deferred()


func attach(state: HammeriteEditorState) -> void:
	_state = state
	_editor = state.editor
	_question.confirmed.connect(func() -> void: answered.emit(_question.ok_button_text))
	_question.custom_action.connect(answered.emit)
	_file_dialog.file_selected.connect(answered.emit)
	for dialog: AcceptDialog in [_question, _file_dialog]:
		dialog.canceled.connect(answered.emit.bind(""))
	_editor.opened.connect(_offer_autosave, CONNECT_DEFERRED)
	_editor.closed.connect(_on_closed)
	_editor.autosave_failed.connect(state.post_message.bind(true))
	for change: Signal in [_editor.edited, _editor.opened]:
		change.connect(_update_quit_intercept)


## Returns the callable that opens each recent file, by that file's path.
func get_recent_choices() -> Dictionary:
	var choices := {}
	for path in RecentFiles.read(_editor.maps_dir):
		choices[path] = open.bind(path)
	return choices


## Returns the choice that was made, or "". The first of [param choices] is the default.
func _ask(title: String, text: String, choices: Array[String]) -> String:
	for button in _buttons:
		_question.remove_button(button)
		button.queue_free()
	_buttons.clear()
	_question.title = title
	_question.dialog_text = text
	_question.ok_button_text = choices[0]
	for choice: String in choices.slice(1):
		_buttons.append(_question.add_button(choice, true, choice))
	_question.popup_centered(Vector2i(460, 0))
	var answer: String = await answered
	_question.hide()
	return answer


## Returns the chosen path, or "".
func _choose_file(
	title: String, mode: FileDialog.FileMode, filters: PackedStringArray, file := ""
) -> String:
	DirAccess.make_dir_recursive_absolute(_editor.maps_dir)
	_file_dialog.file_mode = mode
	_file_dialog.title = title
	_file_dialog.filters = filters
	if not _file_dialog.has_meta(&"has_start_dir"):
		_file_dialog.set_meta(&"has_start_dir", true)
		_file_dialog.current_dir = ProjectSettings.globalize_path(_editor.maps_dir)
	var map_path := _editor.get_map_path()
	if mode == FileDialog.FILE_MODE_SAVE_FILE and map_path and not map_path.begins_with("res://"):
		_file_dialog.current_dir = ProjectSettings.globalize_path(map_path.get_base_dir())
	_file_dialog.popup_centered_ratio(0.7)
	_file_dialog.current_file = file
	var path: String = await answered
	_file_dialog.hide()
	# A res:// path marks a map as the game's own. An exported game has no such folder on disk.
	return ProjectSettings.localize_path(path) if path and OS.has_feature("editor") else path


## Offers to save any unsaved work, and returns whether the map may now be replaced.
func _confirm_discard() -> bool:
	_state.end_open_steps()
	if not _editor.is_modified():
		return true
	var choices: Array[String] = ["Save", "Don't save", "Cancel"]
	var answer := await _ask("Unsaved work", "The map has changes that are not saved.", choices)
	return answer == choices[1] or (answer == choices[0] and await save(false))


## Removes the old map's autosave only after [param replace] has succeeded.
func _replace_map(replace: Callable) -> bool:
	var old_autosave := _editor.write_autosave()
	if not replace.call():
		await _ask("The map cannot be opened", _editor.error, ["OK"])
		return false
	_editor.remove_autosave(old_autosave)
	return true


func start_new_map() -> void:
	if await _confirm_discard():
		_replace_map(_editor.new_map)


## With no [param path], it asks for one.
func open(path := "") -> void:
	if not await _confirm_discard():
		return
	if path.is_empty():
		path = await _choose_file(
			"Open a map", FileDialog.FILE_MODE_OPEN_FILE, ["*.hmap, *.map, *.vmf ; Maps"]
		)
	if path and await _replace_map(_editor.open_map.bind(path)):
		RecentFiles.add(_editor.maps_dir, path)


## Returns whether all of the map has been saved.
func save(asks_for_path: bool) -> bool:
	_state.end_open_steps()
	var path := _editor.get_map_path()
	var unknown := (
		HammeriteDataFile.unknown_classes(_state.map) if _state.map else PackedStringArray()
	)
	if unknown:
		var text := "The map holds classes that this game lacks: %s. "
		text += "They are saved as they were read, and may no longer fit your edits."
		if (
			await _ask(
				"Unknown classes", text % ", ".join(unknown.slice(0, 8)), ["Save anyway", "Cancel"]
			)
			!= "Save anyway"
		):
			return false
	var is_packed := path.begins_with("res://") and not OS.has_feature("editor")
	var is_writable := (
		HammeriteDataFile.is_data_path(path) or path.get_extension().to_lower() == "map"
	)
	if asks_for_path or is_packed or not is_writable:
		path = await _choose_file(
			"Save the map",
			FileDialog.FILE_MODE_SAVE_FILE,
			["*.hmap ; Hammerite map", "*.map ; Valve 220 map"],
			_get_base_name() + ".hmap"
		)
	if path.is_empty() or not await _write(path, _editor.save_map):
		return false
	RecentFiles.add(_editor.maps_dir, path)
	if _editor.is_modified():
		_state.post_message("A .map cannot hold all of this map: save it as an .hmap", true)
	return not _editor.is_modified()


func export_map() -> void:
	_state.end_open_steps()
	var path := await _choose_file(
		"Export the map",
		FileDialog.FILE_MODE_SAVE_FILE,
		["*.map ; Valve 220 map"],
		_get_base_name() + ".map"
	)
	if path:
		_write(path, _editor.export_map)


func _get_base_name() -> String:
	return (
		_editor.get_map_path().get_file().get_basename() if _editor.get_map_path() else "untitled"
	)


## [param write] takes the path, and whether to overwrite the changes of another program.
func _write(path: String, write: Callable) -> bool:
	var overwrites := _editor.has_changed_on_disk(path)
	if overwrites:
		var text := "Another program has changed %s since it was read. Saving would erase those changes."
		var choices: Array[String] = ["Cancel", "Overwrite"]
		if await _ask("The file has changed", text % path.get_file(), choices) != "Overwrite":
			return false
	if write.call(path, overwrites):
		_state.post_message("Saved " + path)
		if _editor.map_3d.warnings:
			await _ask("Saved", "\n".join(_editor.map_3d.warnings.slice(0, 8)), ["OK"])
		return true
	await _ask("The map is not saved", _editor.error, ["OK"])
	return false


func _offer_autosave() -> void:
	if _has_offered_autosave or not _editor.is_open():
		return
	_has_offered_autosave = true
	var autosave := _editor.find_autosave()
	if autosave.is_empty():
		return
	var path: String = autosave.path
	var original: String = autosave.original
	var text := (
		"Work on %s was not saved before the game ended."
		% (original.get_file() if original else "a new map")
	)
	var answer := await _ask("Recover unsaved work", text, ["Recover", "Delete it", "Later"])
	if answer == "Recover" and await _confirm_discard():
		_replace_map(_editor.recover_autosave.bind(path))
	elif answer == "Delete it":
		_editor.remove_autosave(path)


func _update_quit_intercept() -> void:
	if _state.is_dragging or not is_inside_tree():
		return
	var wanted := (_intercepts_quit or get_tree().auto_accept_quit) and _editor.is_modified()
	if wanted != _intercepts_quit:
		_intercepts_quit = wanted
		get_tree().auto_accept_quit = not wanted


func _ask_to_quit() -> void:
	cancel_bake()
	_editor.open()
	# If the editor cannot open to ask, the autosave keeps the work.
	if not _editor.is_open():
		get_tree().quit()
	elif not _question.visible and not _file_dialog.visible and await _confirm_discard():
		# Work that the user has chosen to discard is not offered for recovery.
		_editor.mark_saved()
		get_tree().quit()


func bake() -> void:
	var map_3d := _editor.map_3d
	if map_3d == null or _state.is_baking:
		return
	var handlers: Dictionary[Signal, Callable] = {
		map_3d.baked: bake_ended.emit.bind(""),
		map_3d.bake_failed: bake_ended.emit,
		# A bake cannot start during a build, and never ends once the level is gone.
		map_3d.built: bake_ended.emit.bind("The level was being built: bake again"),
		map_3d.tree_exiting: bake_ended.emit.bind("The level is gone"),
	}
	for event in handlers:
		event.connect(handlers[event], CONNECT_DEFERRED)
	_state.is_baking = true
	map_3d.bake_lighting_async()
	var error: String = await bake_ended
	_state.is_baking = false
	for event: Signal in handlers if is_instance_valid(map_3d) else {}:
		event.disconnect(handlers[event])
	_state.post_message(error if error else "The light is baked", not error.is_empty())
	_update_quit_intercept()
	_state.changed.emit()


func cancel_bake() -> void:
	if _state.is_baking:
		bake_ended.emit("The bake is cancelled")
		if _editor.map_3d:
			_editor.map_3d.cancel_bake()


func _on_closed() -> void:
	cancel_bake()
	if _question.visible or _file_dialog.visible:
		answered.emit("")
