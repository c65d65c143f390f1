extends "res://tests/data/data_case.gd"
## The singleton's constants, reads and writes, and Godot's own loading and saving of the same
## files.


func test_constants() -> void:
	check_eq(HammeriteDataFile.MAP_EXTENSION, "hmap")
	check_eq(HammeriteDataFile.CACHE_EXTENSION, "hcache")
	check_eq(HammeriteDataFile.PREFAB_SET_EXTENSION, "hprefabs")
	check_eq(HammeriteDataFile.VERSION, 1)


func test_data_paths() -> void:
	for path: String in ["a.hmap", "res://b.c/A.HMAP", "a.hcache", "user://a.hprefabs"]:
		check(HammeriteDataFile.is_data_path(path), path)
	for path: String in ["a.tres", "a.map", "hmap", "a.hmap/b", "a.hmap.bak", "", "a.quest"]:
		check(not HammeriteDataFile.is_data_path(path), path)
	HammeriteDataFile.add_extension(".Quest")
	check(HammeriteDataFile.is_data_path("a.quest"))
	var path := write_file("a.quest", "")
	check_eq(ResourceSaver.save(note_of(5), path), OK)
	check_eq(load(path).anything, 5)


func test_each_read_is_a_new_resource_that_takes_over_the_path() -> void:
	var path := saved(note_of(1))
	var first := HammeriteDataFile.read(path)
	check_eq(first.resource_path, path)
	var second := HammeriteDataFile.read_report(path).resource
	check(first != second)
	check_eq([first.resource_path, second.resource_path], ["", path])


func test_the_last_error_and_warnings_are_those_of_the_last_call() -> void:
	check(HammeriteDataFile.from_text(note_text("'gone': 1")))
	check_has(HammeriteDataFile.last_warnings, 'does not save "gone"')
	expect_error("nowhere.hmap")
	check_eq(HammeriteDataFile.read("user://nowhere.hmap"), null)
	check_has(HammeriteDataFile.last_error, "user://nowhere.hmap:0:")
	check_eq(HammeriteDataFile.last_warnings, [])
	check_eq(report_of(note_text("'gone': 1")).warnings.size(), 1)
	check_refused("{", "cut short")
	check_has(HammeriteDataFile.last_error, "nowhere", "a report leaves it alone")
	check_eq(HammeriteDataFile.last_warnings, [])
	saved(note_of(1))
	check_eq(HammeriteDataFile.last_error, "")


func test_text_is_json_with_a_property_to_a_line() -> void:
	var note := note_of(Vector3(0.1, 2, 3))
	var text := HammeriteDataFile.to_text(note)
	check_eq(FileAccess.get_file_as_string(saved(note, true)), text)
	check_eq(JSON.parse_string(text).root["$class"], "DataTestNote")
	check_has(text, '\n\t\t"anything": {"$Vector3": [0.1, 2, 3]},\n\t\t"count": 0,\n')
	check_eq(HammeriteDataFile.to_text(HammeriteDataFile.from_text(text)), text)
	check_eq(FileAccess.get_file_as_bytes(saved(note))[0], 0x89)


func test_text_is_checked_as_a_file_is() -> void:
	expect_error("is not allowed")
	check_eq(HammeriteDataFile.to_text(note_of(Resource.new())), "")
	check_has(HammeriteDataFile.last_error, '"Resource" is not allowed')
	check_eq(HammeriteDataFile.from_text(file_text("{'$class': 'DataTestForbidden'}")), null)
	check_has(HammeriteDataFile.last_error, '"DataTestForbidden" is not allowed')


func test_edited_text_reads_the_same() -> void:
	var map := read_text(world(cube()) + entity_text("odd", {"message": "é", "out.a": "b,c"}))
	map.custom_data = {"z": Vector2.ONE, "a": {"b": "c"}}
	var text := HammeriteDataFile.to_text(map)
	var reordered := JSON.stringify(JSON.parse_string(text), "   ", true, true)
	for edited: String in [text.replace("\n", "\r\n"), text.replace("\t", ""), reordered]:
		check_eq(HammeriteDataFile.to_text(accepted(edited)), text)
		check_eq(
			HammeriteDataFile.to_text(HammeriteDataFile.from_text(char(0xFEFF) + edited)), text
		)
	var with_mark := PackedByteArray([0xEF, 0xBB, 0xBF]) + text.to_utf8_buffer()
	check_eq(HammeriteDataFile.to_text(report_of(with_mark).resource), text)


func test_a_property_takes_what_a_person_would_write_for_it() -> void:
	var note: DataTestNote = accepted(note_text("'ratio': 2, 'count': 3.0, 'numbers': [4]"))
	check_eq(
		exact_text([note.ratio, note.count, note.numbers]), exact_text([2.0, 3, [4] as Array[int]])
	)


func test_a_backup_is_the_file_that_was_replaced() -> void:
	var path := write_file("a", "").get_base_dir().path_join("new.hmap")
	for value in 3:
		check_eq(HammeriteDataFile.write(note_of(value), path, false, true), OK)
		check_eq(FileAccess.file_exists(path + ".bak"), value > 0)
	check_eq(HammeriteDataFile.write(note_of(3), path), OK)
	check_eq(HammeriteDataFile.read(path + ".bak").anything, 1)
	check_eq(DirAccess.get_files_at(path.get_base_dir()), ["a", "new.hmap", "new.hmap.bak"])


func test_a_write_that_fails_says_why() -> void:
	var paths := [write_file("file", "") + "/a.hmap", write_file("folder/a", "").get_base_dir(), ""]
	if OS.has_feature("template"):
		paths.append("res://a.hmap")
	expect_error("cannot be written")
	for path: String in paths:
		check_eq(HammeriteDataFile.write(note_of(1), path), ERR_FILE_CANT_WRITE)
		check_has(HammeriteDataFile.last_error, path + ":0: cannot be written")


func test_load_reads_the_games_own_map_as_trusted() -> void:
	for file: String in ["text.hmap", "binary.hmap"]:
		var map: HammeriteMap = load("res://tests/data/version_1/" + file)
		check(map.trusted)
		check(not load(saved(map, false, file)).trusted, "trust is not saved")
		check(map.duplicate().trusted)
		map.trusted = false
		check(not map.duplicate().trusted)
	check(load("res://tests/data/version_1/binary.hprefabs") is HammeritePrefabSet)


func test_resource_saver_keeps_a_files_encoding() -> void:
	var map := read_text(world(cube()))
	for as_text: bool in [true, false]:
		var path := saved(HammeriteMap.new(), as_text, "%s.hmap" % as_text)
		check_eq(ResourceSaver.save(map, path), OK)
		check_eq(FileAccess.get_file_as_bytes(path)[0] == "{".unicode_at(0), as_text)
		ResourceLoader.load_threaded_request(path)
		check_eq(ResourceLoader.load_threaded_get(path).entities[0].get_brush_count(), 1)


func test_load_refuses_what_read_does() -> void:
	expect_error("bad.hmap")
	check_eq(load(write_file("bad.hmap", file_text("{'$class': 'DataTestForbidden'}"))), null)


func test_eight_threads_get_their_own_results() -> void:
	var threads: Array[Thread] = []
	var common := saved(read_text(world(cube().repeat(50))), false, "common.hmap")
	var paths := []
	for number in 8:
		var map := read_text(world(cube().repeat(number)) + entity_text("odd").repeat(30))
		var typed: Array[DataTestNote] = [note_of(number), note_of(load(GLASS))]
		map.custom_data = {"typed": typed, "image": Image.create_empty(4, 4, false, 0)}
		var lacking := write_file("lacking%d.hmap" % number, note_text("'gone%d': 1" % number))
		var bad := write_file("bad%d.hmap" % number, note_text("'count': 'is %d'" % number))
		paths.append([common, saved(map, number % 2 == 0, "%d.hmap" % number), lacking, bad])
	for number in 8:
		threads.append(Thread.new())
		threads[-1].start(_count_right_results.bind(number, paths[number]))
	check_eq(threads.map(func(it): return it.wait_to_finish()), [25, 25, 25, 25, 25, 25, 25, 25])


static func _count_right_results(number: int, paths: Array) -> int:
	var right := 0
	for _round in 25:
		var reports := paths.map(HammeriteDataFile.read_report)
		var own: HammeriteMap = reports[1].resource
		var answers := [
			reports[0].resource.entities[0].get_brush_count() == 50,
			own.entities[0].get_brush_count() == number,
			own.custom_data.typed[0].anything == number,
			reports[2].warnings.size() == 1 and reports[2].warnings[0].contains("gone%d" % number),
			reports[3].error.contains("bad%d.hmap" % number),
		]
		right += 0 if false in answers else 1
	return right
