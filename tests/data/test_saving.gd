extends "res://tests/level/level_case.gd"
## A save loses neither another program's work nor the files beside the map.


func _beside(file: String) -> String:
	return write_file(file.get_base_dir().path_join(".keep"), "").get_base_dir().path_join(
		file.get_file()
	)


func _load(path: String) -> HammeriteMap3D:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(path), OK, map_3d.error)
	return map_3d


func test_a_map_file_that_another_program_has_changed_is_kept_unless_told() -> void:
	var map_3d := build_text(world(cube()))
	var path := write_file("level.map", world(cube()))
	check_eq(map_3d.save_map(path), OK, "the same bytes are no change")
	check_eq(map_3d.save_map(path), OK, "nor is our own save")
	write_file("level.map", world())
	check_eq(map_3d.save_map(path), ERR_ALREADY_EXISTS)
	check_has(map_3d.error, "has been changed by something else")
	check_has(HammeriteMapFile.write(map_3d.map, path).error, "has been changed")
	check_eq(FileAccess.get_file_as_string(path), world())
	check_eq(map_3d.save_map(path, true), OK)
	check_eq(_load(path).map.entities[0].get_brush_count(), 1)


func test_a_data_file_that_another_has_saved_is_kept_unless_told() -> void:
	for resource: Resource in [HammeriteMap.new(), HammeritePrefabSet.new()]:
		var path := _beside(resource.get_class() + ".hmap")
		check_eq(HammeriteDataFile.write(resource, path), OK)
		var theirs := HammeriteDataFile.read(path)
		theirs.resource_name = "theirs"
		check_eq(HammeriteDataFile.write(theirs, path), OK)
		expect_error("has been changed")
		var other_spelling := ProjectSettings.globalize_path(path)
		check_eq(HammeriteDataFile.write(resource, other_spelling), ERR_ALREADY_EXISTS)
		check_eq(HammeriteDataFile.read(path).resource_name, "theirs")
		check_eq(HammeriteDataFile.write(resource, path, false, false, true), OK)


func test_the_files_beside_a_map_go_with_it() -> void:
	write_file("wads/listed.wad", wad({"listed": 1}))
	write_file("level.wad", wad({"namesake": 1}))
	write_file("palette.lmp", "x".repeat(768))
	write_file("stone/rock.png", png(Vector2i(8, 8)))
	write_file("stone/rock_normal.png", png(Vector2i(8, 8)))
	write_file("parts/part.map", world(cube(Vector3.UP * 9, "inner")))
	write_file("inner.png", png(Vector2i(8, 8)))
	write_file("unused.png", png(Vector2i(8, 8)))
	var brushes := cube(Vector3.ZERO, "listed") + cube(Vector3.UP * 2, "namesake")
	var text := world(brushes + cube(Vector3.UP * 4, "stone/rock"), {"wad": "wads/listed.wad"})
	var map_3d := build_text(text + entity_text("func_instance", {"file": "parts/part.map"}))
	check_eq(map_3d.warnings, [])
	for file in ["far/a.hmap", "far/b.map", "renamed.hmap"]:
		var path := _beside(file).simplify_path()
		check_eq([map_3d.save_map(path), map_3d.warnings], [OK, PackedStringArray()], file)
		var copy := _load(path)
		check_eq([copy.warnings, surfaces(copy).size()], [PackedStringArray(), 4], file)
		check(surface_named(copy, "stone/rock").material.normal_enabled, file)
	check(not FileAccess.file_exists(_beside("far/unused.png")))


func test_no_file_in_the_new_folder_is_replaced() -> void:
	write_file("wall.png", png(Vector2i(8, 8)))
	var theirs := write_file("other/wall.png", png(Vector2i(4, 4)))
	var map_3d := build_text(world(cube()))
	check_eq(map_3d.save_map(_beside("other/a.hmap")), OK)
	check_has(map_3d.warnings, "is another file")
	check_eq(FileAccess.get_file_as_bytes(theirs), png(Vector2i(4, 4)))


func test_a_copy_of_the_games_own_map_finds_what_lies_beside_that() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/packed/wads"]
	check_eq(map_3d.load_map("res://tests/packed/level.map"), OK)
	var expected := [map_3d.warnings, surfaces(map_3d).map(func(it): return it.name)]
	for file in ["a.hmap", "b.map", "next/c.hmap"]:
		var path := _beside(file)
		check_eq(map_3d.save_map(path), OK, map_3d.error)
		check_eq(map_3d.load_map(path), OK)
		check_eq([map_3d.warnings, surfaces(map_3d).map(func(it): return it.name)], expected, file)
