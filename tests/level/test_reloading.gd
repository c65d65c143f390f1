extends "res://tests/map_case.gd"
## A running debug game follows its map's file.

## Well over the time that a change takes to be noticed.
const QUIET_MSEC := 700

var _events := []
var _one := world(cube())
var _two := world(cube() + cube(Vector3.UP * 2))


## Returns null in a release build.
func _watched(path: String) -> HammeriteMap3D:
	if not OS.is_debug_build():
		skip("a release build does not reload")
		return null
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(path), OK, map_3d.error)
	map_3d.built.connect(func(): _events.append("reloaded" if map_3d.is_reloading() else "built"))
	map_3d.build_failed.connect(func(_error): _events.append("failed"))
	return map_3d


func test_the_in_game_editor_forgets_its_history_of_a_reloaded_map() -> void:
	var editor := HammeriteEditor.new()
	add_child(editor)
	editor.map_3d = _watched(write_file("level.map", _one))
	if editor.map_3d == null:
		return
	editor.create_entity("light", Vector3.ZERO)
	editor.undo()
	write_file("level.map", _two)
	check_eq(await _next(), ["reloaded"])
	check_eq([editor.redo(), editor.is_modified()], [false, false])


## Returns the events up to the `count`th, or those of a quiet period if `count` is 0.
func _next(count := 1) -> Array:
	var deadline := Time.get_ticks_msec() + (20_000 if count else QUIET_MSEC)
	while Time.get_ticks_msec() < deadline and (count == 0 or _events.size() < count):
		OS.delay_msec(10)
		await get_tree().process_frame
	var events := _events
	_events = []
	return events


func test_only_a_debug_build_reloads() -> void:
	var map_3d := build_text(_one)
	var fixed := build_text(_one)
	fixed.auto_reload = false
	map_3d.built.connect(func(): _events.append("built"))
	write_file("level.map", _two)
	await _next(int(OS.is_debug_build()))
	await _next(0)
	check_near(drawn_area(map_3d), 12.0 if OS.is_debug_build() else 6.0)
	check_near(drawn_area(fixed), 6.0)


func test_the_last_good_level_stands_and_the_player_stays() -> void:
	var map_3d := _watched(write_file("level.map", _one))
	if map_3d == null:
		return
	var map := map_3d.map
	map.custom_data.score = 3
	var player := CharacterBody3D.new()
	player.position = Vector3(5, 6, 7)
	map_3d.add_child(player)
	for broken in [_two.left(-30), ""]:
		write_file("level.map", broken)
		check_eq(await _next(), ["failed"])
		check_has(map_3d.error, "level.map:")
	check_eq(await _next(0), [], "it is reported once")
	check_near(drawn_area(map_3d), 6.0)
	write_file("level.map", _two)
	check_eq(await _next(), ["reloaded"])
	check_near(drawn_area(map_3d), 12.0)
	check_eq([map_3d.map, map.custom_data, map_3d.error], [map, {"score": 3}, ""])
	check_eq([player.get_parent(), player.position], [map_3d, Vector3(5, 6, 7)])
	check(map_3d.is_simulating() and not map.trusted)


func test_edits_are_kept_and_its_own_saves_are_ignored() -> void:
	for extension in ["map", "hmap"]:
		var path := write_file("own." + extension, "")
		var author := new_map_3d()
		author.auto_reload = false
		build_text(_one, author).save_map(path)
		var map_3d := _watched(path)
		if map_3d == null:
			return
		map_3d.map.entities[0].set_property(&"message", "mine")
		build_text(_two, author).save_map(path)
		await _next(0)
		check_has(map_3d.warnings, "unsaved edits")
		check_eq(map_3d.save_map(path, true), OK)
		check_eq(await _next(0), [])
		check_eq(map_3d.map.entities[0].get_property(&"message"), "mine")
		author.save_map(path, true)
		check_eq(await _next(), ["reloaded"], extension)
		check_near(drawn_area(map_3d), 12.0)
		map_3d.free()


func test_a_data_files_custom_data_counts_as_an_edit() -> void:
	var map := read_text(_one)
	var path := write_file("own.hmap", "")
	HammeriteDataFile.write(map, path)
	var map_3d := _watched(path)
	if map_3d == null:
		return
	map.custom_data.best = [1]
	HammeriteDataFile.write(map, path)
	check_eq([await _next(), map_3d.map.custom_data], [["reloaded"], {"best": [1]}])
	map_3d.map.custom_data.best.append(2)
	HammeriteDataFile.write(read_text(_two), path)
	check_eq([await _next(0), map_3d.map.custom_data], [[], {"best": [1, 2]}])


func test_it_waits_while_any_node_has_an_editor_over_the_map() -> void:
	var map_3d := _watched(write_file("level.map", _one))
	if map_3d == null:
		return
	var edited := new_map_3d()
	edited.map = map_3d.map
	edited.editor_active = true
	write_file("level.map", _two)
	check_eq(await _next(0), [])
	check_near(drawn_area(edited), 6.0)
	edited.editor_active = false
	check_eq(await _next(), ["reloaded"])
	await frames()
	check_near(drawn_area(edited) + drawn_area(map_3d), 24.0)


func test_instances_and_the_bake_are_followed() -> void:
	write_file("part.map", _one)
	var lamp := entity_text("light", {"origin": "64 64 64"})
	var path := write_file(
		"level.map", world() + lamp + entity_text("func_instance", {"file": "part.map"})
	)
	var map_3d := _watched(path)
	if map_3d == null:
		return
	write_file("part.map", _two.left(-30))
	check_eq(await _next(), ["failed"])
	write_file("part.map", _two)
	check_eq(await _next(), ["reloaded"])
	check_near(drawn_area(map_3d), 12.0)

	var baker := new_map_3d()
	baker.load_map(path)
	baker.bake_lighting()
	baker.built.connect(fail.bind("its own bake was read back"))
	check_eq(baker.save_lighting(), OK)
	check_eq(await _next(), ["reloaded"])
	check(map_3d.has_baked_light())
	await _next(0)
