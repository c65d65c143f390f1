extends "panel_case.gd"
## A `.map` as the file that the editor works on.


func test_a_map_file_is_saved_back_with_its_light_and_is_then_a_recent_file() -> void:
	await open_over(wired_text(), false)
	editor.create_brush(METRE, "wall")
	var path := editor.get_map_path()
	level.settings.luxel_size = 4.0
	level.bake_lighting()
	await press("Ctrl+S")
	check_eq([editor.is_modified(), level.warnings, editor.get_map_path()], [false, [], path])
	check(FileAccess.file_exists(path + ".hlight"))
	await press("Ctrl+N")
	await use_menu("File/Open recent/" + path.get_file())
	check_eq([brushes().size(), level.has_baked_light()], [2, true])
	level.clear_lighting()
	check(editor.save_map(path) and not FileAccess.file_exists(path + ".hlight"))


func test_a_map_file_that_cannot_hold_everything_leaves_the_work_unsaved() -> void:
	var losses := {
		"displacement": func(): editor.create_terrain([brushes()[0].faces[0]]),
		"custom_data": func(): level.map.custom_data["score"] = 1,
		"metadata": func(): named("lamp").set_meta(&"note", 1),
	}
	for what: String in losses:
		edit(wired_text())
		losses[what].call()
		check(editor.save_map(editor.get_map_path()) and editor.is_modified(), what)
		check_has(level.warnings, what)


func test_a_save_keeps_light_that_another_program_has_baked_since() -> void:
	edit(wired_text())
	var light_path := editor.get_map_path() + ".hlight"
	FileAccess.open(light_path, FileAccess.WRITE).store_string("theirs")
	editor.create_brush(METRE, "wall")
	check(editor.save_map(editor.get_map_path()), editor.error)
	check_eq(FileAccess.get_file_as_string(light_path), "theirs")


func test_a_save_writes_the_light_that_has_followed_an_edit_or_whose_file_has_gone() -> void:
	await open_over(wired_text(), false)
	var path := editor.get_map_path()
	level.settings.luxel_size = 4.0
	level.bake_lighting()
	editor.save_map(path)
	var first := FileAccess.get_file_as_bytes(path + ".hlight")
	editor.create_brush(METRE, "wall")
	await level.light_updated
	editor.save_map(path)
	check(FileAccess.get_file_as_bytes(path + ".hlight") != first)
	DirAccess.remove_absolute(path + ".hlight")
	check(editor.save_map(path) and FileAccess.file_exists(path + ".hlight"))
