extends "input_case.gd"
## Opening and closing, and all that keeps work from being lost.


func _autosaves() -> Array:
	var folder := editor.maps_dir.path_join("autosave")
	var files := (
		Array(DirAccess.get_files_at(folder)) if DirAccess.dir_exists_absolute(folder) else []
	)
	return files.filter(func(file): return file.ends_with(".hmap"))


func _wait_by_the_wall_clock(seconds: float) -> void:
	await frames(1)
	OS.delay_msec(roundi(seconds * 1000))
	await frames()


func _open_with_an_edit() -> void:
	await open_over(wired_text(), false)
	editor.create_brush(METRE, "wall")


func test_it_stops_the_world_and_resumes_it() -> void:
	edit(wired_text())
	var door := level.get_entity_node(named("door"))
	door.open()
	await physics_frames(3)
	await press("F2")
	var reached: float = door.progress
	await physics_frames(3)
	check_eq([level.editor_active, get_tree().paused, door.progress], [true, true, reached])
	await press("F2")
	await physics_frames(2)
	check_eq(
		[level.editor_active, get_tree().paused, get_viewport().disable_3d], [false, false, false]
	)
	check(door.progress > reached and reached > 0.0)


func test_a_low_resolution_game_gives_it_the_whole_window() -> void:
	var window := get_window()
	var kept := [window.content_scale_mode, window.content_scale_size]
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	window.content_scale_size = Vector2i(320, 180)
	await open_over()
	check_eq(part("Screen").size, Vector2(SCREEN))
	window.size = Vector2i(3840, 2160)
	await frames()
	check_eq(part("Screen").size, Vector2(1920, 1080))
	await press("F2")
	check_eq(window.get_visible_rect().size, Vector2(320, 180))
	window.content_scale_mode = kept[0]
	window.content_scale_size = kept[1]


func test_over_an_empty_map_it_does_not_follow_a_fallen_player() -> void:
	var camera := Camera3D.new()
	camera.position.y = -500
	add_child(camera)
	await open_over()
	check(part("Perspective").camera.position.length() < 20)


func test_freeing_it_while_open_resumes_the_world() -> void:
	await open_over(wired_text())
	editor.free()
	check_eq([level.editor_active, get_tree().paused, level.is_simulating()], [false, false, true])


func test_the_level_may_go_while_it_is_open() -> void:
	await _open_with_an_edit()
	level.free()
	await click(Vector2(SCREEN) / 3)
	check(not editor.undo())
	await press("F2")
	check(not get_tree().paused)


func test_play_from_here_tells_the_game_where() -> void:
	await open_over(wired_text())
	var places := []
	editor.play_requested.connect(places.append)
	part("Perspective").camera.position = Vector3(-3, 2, -3)
	await press("F5")
	check_near(places[0].origin, Vector3(-3, 0, -3), 0.1)


func test_saving_exporting_and_undoing_keep_track_of_what_is_saved() -> void:
	edit(wired_text())
	check(not editor.is_modified())
	editor.create_brush(METRE, "wall")
	check(editor.export_map(editor.maps_dir.path_join("a.map")) and editor.is_modified())
	var path := editor.maps_dir.path_join("a.hmap")
	check(editor.save_map(path) and not editor.is_modified())
	editor.undo()
	check(editor.is_modified())
	editor.redo()
	check_eq([editor.is_modified(), editor.get_map_path()], [false, path])
	named("lamp").set_property("light", 10)
	check(editor.is_modified(), "the game's own edit counts")
	expect_error("bad.map")
	check_refused(editor.open_map.bind(write_file("bad.map", "{ (")), "bad.map")
	check(editor.open_map(editor.maps_dir.path_join("a.map")))
	check_eq([brushes().size(), editor.get_undo_title(), editor.is_modified()], [2, "", false])


func test_new_asks_before_it_drops_unsaved_work() -> void:
	await _open_with_an_edit()
	await press("Ctrl+N")
	await click(button("Cancel"))
	check_eq(brushes().size(), 2)
	await press("Ctrl+N")
	editor.set_map_path("")
	await click(button("Save"))
	await press("Escape")
	check_eq(brushes().size(), 2, "a save that is cancelled drops nothing")
	await press("Ctrl+N")
	await click(button("Don't save"))
	check_eq([brushes(), _autosaves()], [[], []])


func test_closing_the_window_asks_too() -> void:
	await _open_with_an_edit()
	var files := part("Files")
	await press("F2")
	check(not get_tree().auto_accept_quit)
	files.notification(NOTIFICATION_WM_CLOSE_REQUEST)
	await frames(3)
	await click(button("Cancel"))
	editor.undo()
	check(get_tree().auto_accept_quit)


func test_an_autosave_is_offered_back_after_a_crash() -> void:
	await open_over(wired_text(), false)
	editor.autosave_seconds = 0.1
	editor.create_brush(METRE, "wall")
	await _wait_by_the_wall_clock(0.15)
	check_eq(_autosaves().size(), 1)
	var before := [document(), editor.get_map_path()]
	for node in [editor, level]:
		node.free()
	await open_over(world(), false)
	await click(button("Recover"))
	check_eq([document(), editor.get_map_path()], before)
	check(editor.is_modified() and not level.map.trusted)
	check_eq(_autosaves().size(), 1)
	editor.save_map(editor.maps_dir.path_join("kept.hmap"))
	check_eq(_autosaves(), [])


func test_saving_a_map_with_unknown_classes_warns_first() -> void:
	await open_over(world(), false)
	level.map.custom_data["extra"] = HammeritePrefabSet.new()
	var path := write_file("newer.hmap", document().replace('"HammeritePrefabSet"', '"FromAMod"'))
	editor.open_map(path)
	editor.create_brush(METRE, "wall")
	await press("Ctrl+S")
	check_has(part("Question").dialog_text, "FromAMod")
	check(editor.is_modified())
	await click(button("Save anyway"))
	check(not editor.is_modified())
	check_eq(HammeriteDataFile.unknown_classes(HammeriteDataFile.read(path)), ["FromAMod"])


func test_closing_the_window_in_a_drag_can_still_save() -> void:
	await _open_with_an_edit()
	editor.set_map_path(editor.maps_dir.path_join("a.hmap"))
	await move(at("Perspective", METRE.get_center()))
	await mouse(MOUSE_BUTTON_LEFT, true)
	await move(at("Perspective", Vector3(-3, 0.5, 0)))
	check(selected_box() != METRE)
	editor.propagate_notification(NOTIFICATION_WM_CLOSE_REQUEST)
	await mouse(MOUSE_BUTTON_LEFT, false)
	check_eq([selected_box(), _autosaves().size()], [METRE, 1])
	await press("Escape")
	check(editor.save_map(editor.get_map_path()), editor.error)


func test_a_map_is_saved_beside_its_source_and_typing_its_name_does_not_fly() -> void:
	await _open_with_an_edit()
	await move(screen_position(part("Perspective")))
	var start: Vector3 = part("Perspective").camera.position
	await press("Ctrl+Shift+S")
	check_eq(part("Chooser").current_dir, editor.get_map_path().get_base_dir())
	hold("W", true)
	await frames(3)
	hold("W", false)
	check_eq(part("Perspective").camera.position, start)


func test_whatever_would_change_the_file_is_unsaved_work() -> void:
	var edits := {
		"custom_data": func(): level.map.custom_data["list"].append(1),
		"metadata": func(): level.map.set_meta(&"author", "me"),
		"an entity's metadata": func(): named("lamp").set_meta(&"note", 1),
		"the scale": func(): level.map.units_per_meter = 16,
		"a bake": func(): level.bake_lighting(),
	}
	edit(wired_text())
	level.settings.luxel_size = 4.0
	level.map.custom_data["list"] = []
	for what: String in edits:
		check(editor.is_modified() == (what == "custom_data"), what)
		check(editor.save_map(editor.maps_dir.path_join("a.hmap")) and not editor.is_modified())
		edits[what].call()
		check(editor.is_modified(), what)
		editor.save_map(editor.get_map_path())
	check(editor.open_map(editor.get_map_path()) and not editor.is_modified())
	level.clear_lighting()
	check(editor.is_modified())
	editor.mark_saved()
	check(not editor.is_modified())


func test_the_games_edits_are_autosaved_by_the_wall_clock_and_do_not_pile_up() -> void:
	Engine.time_scale = 0.0
	for run in 2:
		edit(wired_text())
		editor.autosave_seconds = 0.05
		await _wait_by_the_wall_clock(0.06)
		check_eq(_autosaves().size(), run)
		level.map.custom_data["run"] = run
		await _wait_by_the_wall_clock(0.06)
		check_eq(_autosaves().size(), 1)
		var copy := editor.maps_dir.path_join("autosave").path_join(_autosaves()[0])
		check_eq(HammeriteDataFile.read(copy).custom_data, {"run": run})
		editor.free()
	Engine.time_scale = 1.0


func test_saving_over_another_programs_changes_asks_first() -> void:
	await _open_with_an_edit()
	var path := editor.maps_dir.path_join("a.hmap")
	editor.save_map(path)
	editor.undo()
	HammeriteDataFile.write(HammeriteMap.new(), path)
	check_refused(editor.save_map.bind(path), "has been changed")
	await press("Ctrl+S")
	await click(button("Cancel"))
	check_eq(HammeriteDataFile.read(path).entities.size(), 1)
	await press("Ctrl+S")
	await click(button("Overwrite"))
	check_eq([HammeriteDataFile.read(path).entities.size(), editor.is_modified()], [4, false])


func test_shortcuts_work_in_a_text_field() -> void:
	await _open_with_an_edit()
	editor.set_map_path(editor.maps_dir.path_join("a.hmap"))
	editor.select([named("door")])
	await frames(3)
	await show_tab("Entity/Keys")
	await click(field("targetname"))
	await press("Ctrl+A")
	await type("gate", false)
	await press("Ctrl+S")
	await frames()
	check(named("gate") != null and not editor.is_modified())


func test_a_search_gives_the_keys_back() -> void:
	await _open_with_an_edit()
	for tab in ["Textures", "Add/Entities"]:
		await show_tab(tab)
		await click(part("Search"))
		await type("wa", false)
		await press("Ctrl+Z")
		check_eq([brushes().size(), part("Search").text], [1, "wa"], tab)
		editor.redo()
		await click(part("Search"))
		await move(screen_position(part("Perspective")))
		await move(screen_position(part("Perspective")) + Vector2.ONE)
		var start: Vector3 = part("Perspective").camera.position
		hold("W", true)
		await frames(3)
		hold("W", false)
		check(part("Perspective").camera.position != start and part("Search").text == "wa", tab)
