extends "res://tests/data/data_case.gd"
## A file creates only objects of allowed classes, and a bad file creates nothing.

const FORBIDDEN := "{'$class': 'DataTestForbidden'}"


func test_what_is_allowed() -> void:
	for allowed: String in ["HammeriteMap", "HammeritePrefabSet", "DataTestNote"]:
		check(HammeriteDataFile.is_allowed(allowed), allowed)
	for allowed: String in ["Image", "ImageTexture", "Curve", "Gradient"]:
		check(HammeriteDataFile.is_allowed(allowed), allowed)
	expect_error("no data file may make it")
	for code: String in ["GDScript", "PackedScene", "Expression", "Node"]:
		HammeriteDataFile.allow_class(code)
		check(not HammeriteDataFile.is_allowed(code), code)
		check_refused(file_text("{'$class': '%s'}" % code), "is not allowed")
	check_unsaved(note_of(Curve2D.new()), '"Curve2D" is not allowed')
	HammeriteDataFile.allow_class(&"Curve3D")
	var path := Curve3D.new()
	path.add_point(Vector3.ONE, Vector3.UP)
	check_survives(path)


func test_a_class_that_is_not_allowed_is_never_made() -> void:
	var made: int = Engine.get_meta(&"forbidden_made", 0)
	for text: String in [
		file_text(FORBIDDEN),
		note_text("'anything': [{'a': %s}]" % FORBIDDEN),
		note_text("'anything': {'$Dictionary': [[%s, 1]]}" % FORBIDDEN),
		note_text("'anything': {'$class': 'Lacking', 'inner': %s}" % FORBIDDEN),
		note_text("'anything': {'$class': 'DataTestForbidden', '$version': 9}"),
		note_text("'dropped': %s" % FORBIDDEN),
		note_text("'metadata/a': {'$ref': '1'}", "'1': " + FORBIDDEN),
		map_text(entity_record("worldspawn", ", ['a', '', %s]" % FORBIDDEN)),
	]:
		check_refused(text, '"DataTestForbidden" is not allowed')
	check_eq(Engine.get_meta(&"forbidden_made", 0), made)
	check_unsaved(note_of(DataTestForbidden.new()), '"DataTestForbidden" is not allowed')
	check_eq(Engine.get_meta(&"forbidden_made"), made + 1)


func test_a_file_sets_only_what_the_class_saves() -> void:
	for value: String in ["null", "'res://a.gd'", "{'$res': '%s'}" % GLASS]:
		check_refused(note_text("'script': " + value), 'may not set "script"')
	var keys := ["unsaved", "resource_path", "script/source", "metadata/_custom_type_script"]
	var report := report_of(note_text(", ".join(keys.map(func(key): return "'%s': 'a'" % key))))
	check_eq([report.resource.unsaved, report.resource.get_meta_list()], ["as made", []])
	check_eq(report.warnings.size(), keys.size())
	report = report_of(map_text(entity_record("worldspawn"), "'trusted': true, '_data': [],"))
	check_eq([report.resource.trusted, report.warnings.size()], [false, 2])


func test_a_resource_of_the_game_is_its_path() -> void:
	var glass := load(GLASS)
	check_has(HammeriteDataFile.to_text(note_of(glass)), '{"$res": "%s"}' % GLASS)
	for path: String in [GLASS, "res://tests/data/.././/textures\\\\glass.tres"]:
		check_eq(accepted(note_text("'material': {'$res': '%s'}" % path)).material, glass)


func test_a_path_never_names_a_script() -> void:
	var script := "res://tests/data/classes/forbidden"
	for ending: String in [
		".gd", ".GD", ".gd/", ".gd/.", ".gd/a/..", ".gd ", ".gd.", ".gdc", ".cs"
	]:
		check_refused(note_text("'anything': {'$res': '%s'}" % (script + ending)), "script")
	for path: String in [
		script + ".gd\\u0000.png",
		script + ".gd::$DATA",
		SCENE + "::GDScript_1",
		"res://tests/data/files/script_inside.tres",
		"res://addons/hammerite/hammerite.gdextension",
	]:
		check_refused(note_text("'anything': {'$res': '%s'}" % path), "script")
	check_unsaved(note_of(DataTestNote), "a script cannot be saved")


func test_a_path_stays_in_the_project() -> void:
	var outside := write_file("a.tres", '[gd_resource type="Resource" format=3]\n[resource]\n')
	for path: String in [outside, "user://a.tres", "uid://a", "a.tres", "res://a/../../a.tres", ""]:
		check_refused(note_text("'anything': {'$res': '%s'}" % path), "is not under res://")


func test_damage() -> void:
	var bytes := FileAccess.get_file_as_bytes(saved(read_text(world(cube()))))
	check_refused(bytes.slice(0, -9), "cut short")
	bytes[40] ^= 4
	check_refused(bytes, "checksum")
	bytes[8] = 2
	check_refused(bytes, "version 2 of the format")
	check_refused("", "empty")
	check_refused(world(), ":2: expected `:`")
	check_refused("[gd_scene format=3]", "not a Hammerite data file")
	check_refused(file_text("{'a': 1}"), "root is not a resource")
	check_refused(note_text("'other': {'$ref': '7'}"), 'the reference "7" leads to nothing')
	check_refused(note_text("'anything': " + "[".repeat(100_000)), "limit of 100 levels")


func test_too_many_collections() -> void:
	var arrays := "[],".repeat(2_000_000)
	check_refused(note_text("'anything': [%s []]" % arrays), "limit of 2000000 arrays")


func test_wrong_types() -> void:
	var causes := {
		"'count': 'a'": 'DataTestNote.count: expected int, found "String"',
		"'count': 1.5": "expected int",
		"'title': null": "expected String",
		"'other': {'$class': 'Gradient'}": 'expected DataTestNote, found "Gradient"',
		"'others': [{'$class': 'Gradient'}]": "expected DataTestBase",
		"'numbers': {'$of': 'String', '$Array': ['a']}": "expected int",
		"'by_name': {'$Dictionary': [[1, null]]}": "expected StringName",
		"'anything': {'$of': 'int', '$Array': [[]]}": "expected int",
		"'anything': {'$Vector3': [1, 2]}": "anything: $Vector3: expected 3 numbers",
		"'anything': {'$Vector2i': [1, 4294967296]}": "in range",
		"'anything': {'$PackedByteArray': '!'}": "expected base64",
		"'anything': {'$NodePath': 'a::b'}": "empty subname",
		"'anything': {'$Callable': 'free'}": "no mark of the format",
		"'anything': {'$Color': [1, 1, 1, 1], 'a': 1}": "other keys beside it",
		"'anything': {'$Dictionary': [[1]]}": "a key and its value",
		"'anything': {'$class': 1}": "expected text",
		"'$version': 0": "no version",
		"'$verison': 2": "has no place in a record",
	}
	for fields: String in causes:
		check_refused(note_text(fields), causes[fields])


func test_odd_text_is_read_without_a_word_in_the_log() -> void:
	var fields := "'a\\u0000b': 1, 'metadata/\\u0000': 1, 'metadata/': 1, 'anything': [%s]"
	var odd := "{'$StringName': 'a\\u0000'}, {'$class': ''}, {'$class': 'Image\\u0000'}, "
	odd += "{'$of': '\\u0000', '$Array': []}, {'$res': 'res://'}, {'$NodePath': '/:'}"
	check_eq(accepted(note_text(fields % odd)).anything.size(), 6)
	check_has(
		report_of(note_text("'anything': {'$Dictionary': [[1, 1], [1, 2]]}")).warnings, "twice"
	)


func test_the_engines_classes_are_checked() -> void:
	var image := "{'$class': 'Image', 'size': %s, 'format': %s, 'mipmaps': %s, 'data': %s}"
	var bytes := "{'$PackedByteArray': 'AAAAAA=='}"
	var curve := "{'$class': 'Curve', 'limits': [0, 1, 0, 1], 'bake_resolution': %s, 'points': %s}"
	var causes := {
		image % [[16384, 16384], 11, true, bytes]: "does not have 4 bytes",
		image % [[2, 2], 0, true, bytes]: "does not have 4 bytes",
		image % [[1, 1], 0, false, bytes]: "does not have 4 bytes",
		image % [[0, 4], 0, false, bytes]: "does not have 4 bytes",
		image % [[16385, 1], 0, false, bytes]: "limit of 16384",
		image % [[2, 2], 999, false, bytes]: "no image format 999",
		curve % [2_000_000_000, []]: "out of range",
		curve % [9, [[0, 0, 0, 0, 7, 0]]]: "out of range",
		"{'$class': 'Gradient', 'offsets': {'$PackedFloat32Array': ['nan']}}": "offset is NaN",
		"{'$class': 'ImageTexture', 'size': [1, 1], 'image': 1}": "expected an Image",
	}
	for record: String in causes:
		check_refused(file_text(record), causes[record])
	var texture := "{'$class': 'ImageTexture', 'size': [2, 2], 'image': {'$ref': '1'}}"
	var shared := "'1': " + image % [[2, 2], 0, false, bytes]
	check_refused(note_text("'anything': [%s, %s]" % [texture, texture], shared), "one image")


func test_sharing_cannot_multiply_a_small_file() -> void:
	check_refused(note_text("'anything': [{'$ref': '1'}]", "'1': 'long'"), "no record, array or")
	var as_key := "'anything': {'$Dictionary': [[[{'$ref': '1'}], 0]]}"
	check_refused(note_text(as_key, "'1': []"), "key refers to a shared collection")
	var users := "{'$class': 'DataTestNote', 'numbers': {'$ref': '1'}},".repeat(200)
	var numbers := "'1': [%s 0]" % "0,".repeat(10_000)
	check_refused(note_text("'others': [%s null]" % users, numbers), "copied from shared")


func test_a_refused_file_leaves_no_cycle_behind() -> void:
	var loop := "{'$ref': '1'}"
	var records := [
		"{'$class': 'DataTestNote', 'anything': %s, 'count': 'bad'}" % loop,
		"{'$class': 'DataTestNote', 'others': [%s], 'material': 'bad'}" % loop,
		"{'$class': 'DataTestNote', 'metadata/a': %s, 'metadata/b': {'$bad': 0}}" % loop,
		"{'$class': 'Lacking', 'a': [{'b': %s}], 'z': {'$bad': 0}}" % loop,
		entity_record("odd", ", ['a', '', %s], ['b', '', {'$bad': 0}]" % loop),
	]
	check_refused(file_text(loop, "'1': " + records[0]), "expected int")
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for record: String in records:
		check_refused(file_text(loop, "'1': " + record), ": ")
	check_eq(Performance.get_monitor(Performance.OBJECT_COUNT), objects)
