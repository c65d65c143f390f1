extends "res://tests/editor/editor_case.gd"
## An untrusted map does not become trusted by being saved under `res://`.

const KEY := &"_untrusted_map"
const ITEM := "res://tests/data/files/item.tres"

var _project := "res://saved_%d_%d/" % [OS.get_process_id(), Time.get_ticks_usec()]


func _exit_tree() -> void:
	if DirAccess.dir_exists_absolute(_project):
		for file in DirAccess.get_files_at(_project):
			DirAccess.remove_absolute(_project + file)
		DirAccess.remove_absolute(_project)


func _can_write() -> bool:
	if OS.has_feature("template"):
		skip("an exported game cannot write under res://")
		return false
	return DirAccess.make_dir_absolute(_project) == OK


func _read(file: String) -> HammeriteMap:
	return ResourceLoader.load(_project + file, "", ResourceLoader.CACHE_MODE_IGNORE)


func test_no_way_of_saving_gives_trust() -> void:
	if not _can_write():
		return
	edit(world(cube()))
	var before := document()
	check_eq(level.save_map(_project + "a.hmap"), OK)
	check_has(level.warnings, KEY)
	check_eq(level.save_map(_project + "b.map"), OK)
	check_has(level.warnings, KEY)
	check_eq(HammeriteMapFile.write(level.map, _project + "c.map").error, "")
	check_eq(HammeriteDataFile.write(level.map, _project + "d.hmap", true), OK)
	check_eq(ResourceSaver.save(level.map.duplicate(), _project + "e.hmap"), OK)
	check_eq(ResourceSaver.save(level.map, _project + "f.tres"), OK)
	check(editor.save_map(ProjectSettings.globalize_path(_project + "g.hmap")))
	check_eq([document(), editor.is_modified()], [before, false])
	for file: String in ["a.hmap", "b.map", "c.map", "d.hmap", "e.hmap", "f.tres", "g.hmap"]:
		var map := _read(file)
		check(not map.trusted and not map.duplicate().trusted, file)
		for again: String in ["again.hmap", "again.map"]:
			level.map = map
			check_eq(level.save_map(_project + again, true), OK)
			check(not _read(again).trusted, file)


func test_nor_does_a_scene() -> void:
	if not _can_write():
		return
	var scene := PackedScene.new()
	scene.pack(build_text(world(cube())))
	check_eq(ResourceSaver.save(scene, _project + "a.tscn"), OK)
	var node: HammeriteMap3D = load(_project + "a.tscn").instantiate()
	check(not node.map.trusted)
	node.free()


func test_its_resources_and_its_instances_stay_untrusted() -> void:
	if not _can_write():
		return
	write_file("room.map", "// {\n" + world(cube()))
	level = build_text(world() + entity_text("func_instance", {"file": "room.map"}))
	level.map.custom_data.item = load(ITEM)
	check_eq(level.save_map(_project + "a.hmap"), OK)
	check(_read("a.hmap").custom_data.item is HammeriteUnknownData)
	check_eq([_read("room.map").trusted, _read("room.map").entities[0].brushes.size()], [false, 1])


func test_an_author_can_vouch_for_it() -> void:
	if not _can_write():
		return
	edit(world(cube()))
	editor.save_map(_project + "a.hmap")
	for file: String in ["erased.hmap", "erased.map", "set.hmap", "set.map"]:
		editor.open_map(_project + "a.hmap")
		if file.begins_with("erased"):
			level.map.entities[0].erase_property(KEY)
		else:
			level.map.trusted = true
		check_eq(level.save_map(_project + file), OK)
		check(_read(file).trusted, file)


func test_a_new_map_is_trusted_and_what_was_pasted_into_it_is_checked() -> void:
	if not _can_write():
		return
	edit()
	var keys := {"scene": "res://tests/data/files/scene.tscn", "out.a": "!player,give_admin"}
	var pasted := read_text(world() + entity_text("data_test_spawner", keys)).entities[1]
	for file: String in ["a.hmap", "a.map"]:
		editor.new_map()
		level.map.add_entity(pasted.duplicate())
		check(editor.save_map(_project + file))
		check(_read(file).trusted, file)
		check_eq(_read(file).entities[1].get_property_keys(), ["classname", "_untrusted"], file)


func test_a_recovered_autosave_is_as_trusted_as_it_was() -> void:
	if not _can_write():
		return
	edit()
	var starts := {
		"download.hmap": func() -> void: pass,
		"new.hmap": editor.new_map,
		"own.hmap": editor.open_map.bind(_project + "new.hmap"),
		"forged.hmap": editor.open_map.bind(_project + "new.hmap"),
	}
	for file: String in starts:
		starts[file].call()
		editor.create_brush(METRE, "wall")
		var autosave := editor.write_autosave()
		if file == "forged.hmap":
			HammeriteDataFile.write(HammeriteMap.new(), autosave)
		check(editor.recover_autosave(autosave), file)
		check(editor.save_map(_project + file), file)
		check_eq(_read(file).trusted, file in ["new.hmap", "own.hmap"], file)
