extends Control
## New, open, save, export and bake, with the questions that keep work from being lost.

## A dialog has closed. It is a path, the name of a button, or "" for Cancel.
signal answered(answer: String)
## With "", or with why there is no new light.
signal bake_ended(error: String)

const Desk := preload("../desk.gd")

var _desk: Desk
var _editor: HammeriteEditor
var _has_offered := false
## Whether the window's close button is ours to answer, as the game left that to Godot.
var _guards_quit := false
var _buttons: Array[Button] = []

@onready var _question: AcceptDialog = %Question
@onready var _chooser: FileDialog = %Chooser
@onready var _baking: Control = %Baking
@onready var _bar: ProgressBar = %Bar


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		# Whatever waits for a dialog would otherwise be leaked.
		answered.emit("")
		if _guards_quit:
			_guards_quit = false
			get_tree().auto_accept_quit = true
	elif what == NOTIFICATION_WM_CLOSE_REQUEST and _desk:
		_editor.write_autosave()
		_guard_quit()
		if _guards_quit:
			_ask_to_quit.call_deferred()


func attach(desk: Desk) -> void:
	_desk = desk
	_editor = desk.editor
	_question.confirmed.connect(func() -> void: answered.emit(_question.ok_button_text))
	_question.custom_action.connect(answered.emit)
	_chooser.file_selected.connect(answered.emit)
	for dialog: AcceptDialog in [_question, _chooser]:
		dialog.canceled.connect(answered.emit.bind(""))
	(%CancelBake as Button).pressed.connect(_cancel_bake)
	_editor.opened.connect(_offer_autosave, CONNECT_DEFERRED)
	_editor.closed.connect(_on_closed)
	_editor.autosave_failed.connect(desk.tell.bind(true))
	for change: Signal in [_editor.edited, _editor.opened]:
		change.connect(_guard_quit)


## Whether it had a use for the action. It takes them all during a bake.
func perform(action: StringName) -> bool:
	if _baking.visible:
		if action == &"cancel":
			_cancel_bake()
		return true
	var jobs: Dictionary[StringName, Callable] = {
		&"new": _new,
		&"open": _open,
		&"save": _save.bind(false),
		&"save_as": _save.bind(true),
		&"export": _export,
		&"bake": _bake,
	}
	if action in jobs:
		jobs[action].call()
	return action in jobs


## The first of [param choices] is the default. It answers with the one that was chosen, or "".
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


## A path, or "".
func _choose(title: String, mode: FileDialog.FileMode, filter: String, file := "") -> String:
	DirAccess.make_dir_recursive_absolute(_editor.maps_dir)
	_chooser.file_mode = mode
	_chooser.title = title
	_chooser.filters = [filter]
	if not _chooser.has_meta(&"is_placed"):
		_chooser.set_meta(&"is_placed", true)
		_chooser.current_dir = ProjectSettings.globalize_path(_editor.maps_dir)
	var own := _editor.get_map_path()
	if mode == FileDialog.FILE_MODE_SAVE_FILE and own and not own.begins_with("res://"):
		_chooser.current_dir = ProjectSettings.globalize_path(own.get_base_dir())
	_chooser.popup_centered_ratio(0.7)
	_chooser.current_file = file
	var path: String = await answered
	_chooser.hide()
	# Under res:// a map is the game's own. An exported game has no such folder on disk.
	return ProjectSettings.localize_path(path) if path and OS.has_feature("editor") else path


## Whether the map may be dropped.
func _settle() -> bool:
	if not _editor.is_modified():
		return true
	var choices: Array[String] = ["Save", "Don't save", "Cancel"]
	var answer := await _ask("Unsaved work", "The map has changes that are not saved.", choices)
	return answer == choices[1] or (answer == choices[0] and await _save(false))


## The old map's autosave goes only once [param replace] has worked.
func _replace_map(replace: Callable) -> bool:
	var former := _editor.write_autosave()
	if not replace.call():
		await _ask("The map cannot be opened", _editor.error, ["OK"])
		return false
	_editor.remove_autosave(former)
	return true


func _new() -> void:
	if await _settle():
		_replace_map(_editor.new_map)


func _open() -> void:
	if not await _settle():
		return
	var path := await _choose(
		"Open a map", FileDialog.FILE_MODE_OPEN_FILE, "*.hmap, *.map, *.vmf ; Maps"
	)
	if path:
		_replace_map(_editor.open_map.bind(path))


func _save(asks: bool) -> bool:
	var path := _editor.get_map_path()
	var unknown := (
		HammeriteDataFile.unknown_classes(_desk.map) if _desk.map else PackedStringArray()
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
	if asks or is_packed or not HammeriteDataFile.is_data_path(path):
		path = await _choose(
			"Save the map",
			FileDialog.FILE_MODE_SAVE_FILE,
			"*.hmap ; Hammerite map",
			_stem() + ".hmap"
		)
	return not path.is_empty() and await _write(path)


func _export() -> void:
	var path := await _choose(
		"Export the map", FileDialog.FILE_MODE_SAVE_FILE, "*.map ; Valve 220 map", _stem() + ".map"
	)
	if path:
		_write(path)


func _stem() -> String:
	return (
		_editor.get_map_path().get_file().get_basename() if _editor.get_map_path() else "untitled"
	)


func _write(path: String) -> bool:
	var overwrites := _editor.has_changed_on_disk(path)
	if overwrites:
		var text := "Another program has changed %s since it was read. Saving would erase those changes."
		var choices: Array[String] = ["Cancel", "Overwrite"]
		if await _ask("The file has changed", text % path.get_file(), choices) != "Overwrite":
			return false
	if _editor.save_map(path, overwrites):
		_desk.tell("Saved " + path)
		if _editor.map_3d.warnings:
			await _ask("Saved", "\n".join(_editor.map_3d.warnings.slice(0, 8)), ["OK"])
		return true
	await _ask("The map is not saved", _editor.error, ["OK"])
	return false


func _offer_autosave() -> void:
	if _has_offered or not _editor.is_open():
		return
	_has_offered = true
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
	if answer == "Recover" and await _settle():
		_replace_map(_editor.recover_autosave.bind(path))
	elif answer == "Delete it":
		_editor.remove_autosave(path)


func _guard_quit() -> void:
	if _desk.is_dragging or not is_inside_tree():
		return
	var wanted := (_guards_quit or get_tree().auto_accept_quit) and _editor.is_modified()
	if wanted != _guards_quit:
		_guards_quit = wanted
		get_tree().auto_accept_quit = not wanted


func _ask_to_quit() -> void:
	_cancel_bake()
	_editor.open()
	# With no screen to ask on, the autosave has to do.
	if not _editor.is_open():
		get_tree().quit()
	elif not _question.visible and not _chooser.visible and await _settle():
		# Work that the player has chosen to drop is not offered back.
		_editor.mark_saved()
		get_tree().quit()


func _bake() -> void:
	var map_3d := _editor.map_3d
	if map_3d == null:
		return
	var show_progress := func(_stage: String, fraction: float) -> void: _bar.value = fraction
	var ends: Dictionary[Signal, Callable] = {
		map_3d.build_progress: show_progress,
		map_3d.baked: bake_ended.emit.bind(""),
		map_3d.bake_failed: bake_ended.emit,
		# No bake starts within a build, and none ends once the level is gone.
		map_3d.built: bake_ended.emit.bind("The level was being built: bake again"),
		map_3d.tree_exiting: bake_ended.emit.bind("The level is gone"),
	}
	for event in ends:
		event.connect(ends[event], CONNECT_DEFERRED)
	_baking.show()
	map_3d.bake_lighting_async()
	var error: String = await bake_ended
	_baking.hide()
	for event: Signal in ends if is_instance_valid(map_3d) else {}:
		event.disconnect(ends[event])
	_desk.tell(error if error else "The light is baked", not error.is_empty())
	_guard_quit()
	_desk.changed.emit()


func _cancel_bake() -> void:
	if _baking.visible:
		bake_ended.emit("The bake is cancelled")
		if _editor.map_3d:
			_editor.map_3d.cancel_bake()


func _on_closed() -> void:
	_cancel_bake()
	if _question.visible or _chooser.visible:
		answered.emit("")
