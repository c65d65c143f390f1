extends "res://tests/data/data_case.gd"
## A symbolic link in a download's folder does not lead out of it.

var _root := ""


func _ready() -> void:
	_root = write_file("private/wall.png", png(Vector2i(16, 16))).get_base_dir().get_base_dir()
	write_file("private/secret.wad", wad({"wall": 1}))
	write_file("private/notes.txt", "as it was")
	write_file("private/room.map", world() + entity_text("info_null"))
	write_file("download/.keep", "")


func _link(path: String, target: String) -> void:
	var folder := DirAccess.open(_root)
	check_eq(folder.create_link(_root.path_join(target), _root.path_join(path)), OK)


func _load(text: String, map_3d := new_map_3d()) -> HammeriteMap3D:
	check_eq(map_3d.load_map(write_file("download/level.map", text)), OK, map_3d.error)
	return map_3d


static func _lacks_a_texture(map_3d: HammeriteMap3D) -> bool:
	return "".join(map_3d.warnings).contains("is missing")


func test_images_and_wads() -> void:
	_link("download/wall.png", "private/wall.png")
	_link("download/own.wad", "private/secret.wad")
	_link("download/level.wad", "private/secret.wad")
	_link("download/more", "private")
	for text: String in [
		world(cube(), {"wad": "own.wad;more/secret.wad"}), world(cube(Vector3.ZERO, "more/wall"))
	]:
		var map_3d := _load(text)
		check(_lacks_a_texture(map_3d))
		map_3d.map.trusted = true
		map_3d.build()
		check(not _lacks_a_texture(map_3d))


func test_a_palette() -> void:
	write_file("download/level.wad", wad({"wall": 1}))
	write_file("private/palette.lmp", "x".repeat(768))
	_link("download/palette.lmp", "private/palette.lmp")
	check_has(_load(world(cube())).warnings, "has no palette")


func test_instances_and_file_keys() -> void:
	_link("download/room.map", "private/room.map")
	_link("download/notes.txt", "private/notes.txt")
	_link("download/broken.txt", "private/new.txt")
	_link("download/more", "private")
	for file: String in ["room.map", "more/room.map"]:
		var map_3d := _load(world() + entity_text("func_instance", {"file": file}))
		check_has(map_3d.warnings, "outside the folders", file)
	for file: String in ["notes.txt", "more/notes.txt", "broken.txt", "more/new.txt"]:
		var keys := {"notes": _root.path_join("download").path_join(file)}
		var map_3d := _load(world() + entity_text("data_test_spawner", keys))
		check_eq(map_3d.get_entity_node(map_3d.map.entities[1]).notes, "", file)
		check_has(map_3d.warnings, "through a link", file)


func test_a_link_within_the_folder_and_one_to_the_folder_work() -> void:
	write_file("download/images/real.png", png(Vector2i(16, 16)))
	_link("download/wall.png", "download/images/real.png")
	_link("alias", "download")
	var text := world(cube()) + entity_text("data_test_spawner", {"notes": "wall.png"})
	var map_3d := _load(text)
	check_eq(map_3d.warnings, [])
	check_eq(map_3d.load_map(_root.path_join("alias/level.map")), OK)
	check_eq(map_3d.warnings, [])


func test_the_links_in_the_games_own_folders_work() -> void:
	for folder: String in ["textures", "download/textures"]:
		write_file(folder + "/.keep", "")
		_link(folder + "/linked", "private")
		var map_3d := new_map_3d()
		map_3d.settings.texture_dirs = [_root.path_join(folder)]
		var text := world(cube() + cube(Vector3.ONE, "linked/wall"))
		check_eq(_load(text, map_3d).warnings, [], folder)


func test_a_folder_of_the_game_that_holds_the_download_changes_nothing() -> void:
	write_file("maps/yard/.keep", "")
	_link("maps/yard/more", "private")
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = [_root.path_join("maps")]
	map_3d.load_map(write_file("maps/yard/yard.map", world(cube())))
	check(_lacks_a_texture(map_3d))


func test_the_files_beside_a_map_are_neither_read_nor_written_through_one() -> void:
	for file: String in ["level.map.hlight", "level.hcache", "level.hmap.bak"]:
		_link("download/" + file, "private/notes.txt")
	var map_3d := _load(world(cube()))
	check_has(map_3d.warnings, "is a link that leads out")
	map_3d.map.set(&"_baked_light", PackedByteArray([1]))
	check_eq(map_3d.save_lighting(), ERR_FILE_NO_PERMISSION)
	map_3d.map.set(&"_baked_light", PackedByteArray())
	var path := _root.path_join("download/level.hmap")
	check_eq(map_3d.save_map(path), OK)
	check_has(map_3d.warnings, "its cache could not be written")
	expect_error("is a link that leads out")
	check_eq(HammeriteDataFile.write(map_3d.map, path, false, true), ERR_FILE_NO_PERMISSION)
	check_eq(FileAccess.get_file_as_string(_root.path_join("private/notes.txt")), "as it was")


func test_a_save_elsewhere_copies_nothing_through_one() -> void:
	_link("download/wall.png", "private/wall.png")
	_link("download/notes.txt", "private/notes.txt")
	write_file("download/more/own.png", png(Vector2i(16, 16)))
	write_file("download/code.gd", "extends Node")
	var brushes := cube() + cube(Vector3.ONE, "more/own")
	var spawner := entity_text("data_test_spawner", {"notes": "notes.txt"})
	var map_3d := _load(world(brushes, {"wad": "code.gd"}) + spawner)
	var folder := write_file("copy/level.map", "").get_base_dir()
	_link("copy/more", "private")
	check_eq(map_3d.save_map(folder.path_join("level.map")), OK, map_3d.error)
	check_eq(DirAccess.get_files_at(folder), ["level.map"])
	check(not FileAccess.file_exists(_root.path_join("private/own.png")))
