@tool
extends EditorPlugin
## Uses the menu item inside the Godot editor, then changes scripts, and prints what the FGD has.

const ITEM := "Write TrenchBroom Game"
const TIMEOUT_MSEC := 30000

var _games := ProjectSettings.globalize_path("res://").path_join("../games").simplify_path()


func _enter_tree() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var settings := EditorInterface.get_editor_settings()
	var usual: String = settings.get_setting("hammerite/trenchbroom/games_dir")
	print("usual ", usual)
	settings.set_setting("hammerite/trenchbroom/games_dir", _games)
	_choose_item()
	settings.set_setting("hammerite/trenchbroom/games_dir", usual)
	for dialog: AcceptDialog in get_tree().root.find_children("*", "AcceptDialog", true, false):
		if dialog.title == ITEM:
			print(dialog.dialog_text)
			dialog.get_ok_button().pressed.emit()
	await _report("glow(float)")

	var script: GDScript = load("res://torch.gd")
	script.source_code = script.source_code.replace("glow", "heat")
	script.reload(true)
	ResourceSaver.save(script)
	await _report("heat(float)")

	# A new one, since a headless editor does not reload a script that another program has changed.
	_write_outside("res://new.gd", "class_name ProbeNew\nextends HammeritePointEntityNode3D\n")
	await _report("= probe_new")
	get_tree().quit()


func _choose_item() -> void:
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == ITEM:
				menu.index_pressed.emit(index)


func _write_outside(path: String, text: String) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text)
	file.close()
	EditorInterface.get_resource_filesystem().scan()


func _report(part: String) -> void:
	var path := _games.path_join("My Game/entities.fgd")
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while Time.get_ticks_msec() < deadline:
		if FileAccess.get_file_as_string(path).contains(part):
			print("has ", part)
			return
		await get_tree().process_frame
