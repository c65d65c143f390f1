extends "res://tests/entities/entity_case.gd"
## From a key's text to an exported variable, and which files a map may name.


func test_text_converts_as_mappers_write_it() -> void:
	for row in [
		["energy", "2.5", 2.5],
		["count", "-7", -7],
		["enabled", "0", false],
		["enabled", "false", false],
		["enabled", "TRUE", true],
		["title", " as is ", " as is "],
		["title", "", ""],
		["tag", "red", &"red"],
		["area", "3 4", Vector2(3, 4)],
		["offset", "32 64 96", Vector3(32, 64, 96)],
		["cell", "1 2 -3", Vector3i(1, 2, -3)],
		["quad", "1 2 3 4", Vector4(1, 2, 3, 4)],
		["tint", "255 128 0", Color8(255, 128, 0)],
		["tint", "1 0.5 0", Color(1, 0.5, 0)],
		["style", "4", ProbeLamp.Style.SLOW_PULSE],
		["style", "slow_pulse", ProbeLamp.Style.SLOW_PULSE],
		["stuff", "cast_iron", "Cast Iron"],
		["stuff", "1", "Cast Iron"],
		["spawnflags", "5", 5],
		["spawnflags", "starts off | hot", 5],
		["volume", "10", 10],
		["gain", "3", 3.0],
		["target", "door", "door"],
		["file", "tests/entities/probes/curve.tres", PROBES + "curve.tres"],
		["curve", PROBES + "curve.tres", load(PROBES + "curve.tres")],
		["reach", "64", 2.0],
		["goal", "32 64 96", Vector3(2, 3, 1)],
		["heading", "2 0 0", Vector3(0, 0, 2)],
		["heading", "-1", Vector3.UP],
		["energy", "", 1.5],
	]:
		var node := build_one("probe_lamp", {row[0]: row[1]})
		for value in [node.get(row[0]), node.entity.get_property(row[0])]:
			check_eq([value, typeof(value)], [row[2], typeof(row[2])], str(row))
		check_eq(node.get_map_3d().warnings, [])


func test_bad_text_gets_the_default_and_a_warning() -> void:
	var type := HammeriteEntityTypes.get_type("probe_lamp")
	var keys := {
		"energy": "nan",
		"count": "1.5",
		"enabled": "maybe",
		"offset": "1 2",
		"tint": "red-ish",
		"style": "2",
		"stuff": "Stone",
		"spawnflags": "loud",
		"curve": PROBES + "missing.tres",
		"scene": PROBES + "curve.tres",
		"goal": "1e30 0 0",
	}
	for key in keys:
		var node := build_one("probe_lamp", {"targetname": "hall", key: keys[key]})
		check_eq(node.get(key), type.get_default(key), key)
		check_has(node.get_map_3d().warnings, 'level.map:4: probe_lamp "hall": key "%s": ' % key)
		check_eq(node.entity.get_property_text(key), keys[key], "the text is kept")


func test_a_number_is_clamped_to_its_range() -> void:
	var node := build_one("probe_lamp", {"volume": "11", "gain": "-1"})
	check_eq([node.volume, node.gain], [10, 0.0])
	check_has(node.get_map_3d().warnings, 'key "volume": "11" is out of range')


func test_defaults_are_the_scripts() -> void:
	var node := build_one("probe_lamp", {"private": "5", "list": "1"})
	var fresh := ProbeLamp.new()
	for key in ["energy", "tag", "offset", "style", "stuff", "curve", "horizon", "private", "list"]:
		check_eq(node.get(key), fresh.get(key), key)
	check_eq(node.entity.get_property_text(&"reach"), "64")
	fresh.free()


func test_marked_values_are_written_in_map_units() -> void:
	var node := build_one("probe_lamp")
	for row in [
		["reach", 3.0, "96"],
		["goal", Vector3(2, 3, 1), "32 64 96"],
		["heading", Vector3.UP, "0 0 1"],
		["offset", Vector3(2, 3, 1), "2 3 1"],
		["tint", Color(1, 0.5, 0), "1 0.5 0"],
	]:
		node.entity.set_property(row[0], row[1])
		check_eq([node.get(row[0]), node.entity.get_property_text(row[0])], row.slice(1))
	expect_error('key "reach" cannot be given')
	node.entity.set_property(&"reach", Vector2.ONE)
	check_eq(node.reach, 3.0)


func test_a_key_can_set_a_variable_of_another_name() -> void:
	var node := build_one("probe_lamp", {"position": "5", "height": "6"})
	check_eq([node.height, node.position], [5.0, Vector3.ZERO])
	var type := node.entity.get_type().derive("probe_derived") as HammeriteEntityType
	type.map_key(&"target", &"count")
	expect_error('"count" cannot have the key "target"')
	check_eq(type.get_default(&"count"), 3)


func test_a_key_that_a_hook_adds_is_not_overwritten_by_its_default() -> void:
	var node := build_one("probe_relabeller") as ProbeRelabeller
	check_eq([node.second, node.seconds_heard], [7, [7, 7]])


func test_a_key_never_sets_what_is_not_exported() -> void:
	var keys := {"script": PROBES + "non_entity.gd", "visible": "0", "process_mode": "4"}
	var node := build_one("probe_lamp", keys)
	node.entity.set_property(&"visible", false)
	check(node is ProbeLamp and node.visible and node.process_mode == PROCESS_MODE_INHERIT)


func test_an_untrusted_map_gets_no_script_and_no_unshared_scene() -> void:
	var paths := [write_file("own.tres", FileAccess.get_file_as_string(PROBES + "curve.tres"))]
	paths.append_array([write_file("own.gd", "extends Node"), "own.tres", "res://../outside.png"])
	for file in ["crate.gd", "x/../crate.gd", "hidden_script.tres", "crate.tscn", "model.gltf"]:
		paths.append(PROBES + file)
	paths.append(PROBES + "crate.tscn::1")
	paths.append(ResourceUID.id_to_text(ResourceLoader.get_resource_uid(PROBES + "crate.gd")))
	for path in paths:
		var keys := {"file": path, "anything": path, "scene": path, "glow_file": path}
		var node := build_one("probe_lamp", keys.merged({"components": "probe.glow"}))
		check_eq(node.get_map_3d().warnings.size(), 4, path)
		var component: ProbeGlow = node.get_component(&"probe.glow")
		for _pass in 2:
			check_eq(
				[node.file, node.anything, node.scene, component.glow_file], ["", null, null, ""]
			)
			for key in keys:
				node.entity.erase_property(key)
				node.entity.set_property(key, path)


func test_a_scene_needs_a_shared_folder_or_trust() -> void:
	var keys := {"scene": PROBES + "crate.tscn", "anything": PROBES + "crate.gd"}
	var map_3d := new_map_3d()
	map_3d.settings.shared_dirs = [PROBES]
	build_text(world() + entity_text("probe_lamp", keys), map_3d)
	var node: ProbeLamp = map_3d.get_entity_node(map_3d.map.entities[1])
	check(node.scene is PackedScene and node.anything == null)
	map_3d.settings.shared_dirs = []
	map_3d.map.trusted = true
	map_3d.build()
	node = map_3d.get_entity_node(map_3d.map.entities[1])
	check(node.scene is PackedScene and node.anything is Script)


func test_every_kind_of_file_property_is_checked() -> void:
	var annotations := ["@export_file", "@export_global_file", "@export_dir", "@export_global_dir"]
	if Engine.get_version_info().hex >= 0x040500:
		annotations.append("@export_file_path")
	for annotation in annotations:
		define(BASES[0], annotation + ' var path := ""')
		check_eq(build_probe(BASES[0], {"path": PROBES + "crate.gd"}).path, "", annotation)


func test_a_file_beside_the_map_is_found_though_an_export_has_converted_it() -> void:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(PROBES + "beside.map"), OK)
	var node: ProbeLamp = map_3d.get_entity_node(map_3d.map.entities[1])
	check_eq([node.scene, node.curve], [load(PROBES + "model.gltf"), load(PROBES + "curve.tres")])


func test_numbers_with_bare_commas_mean_the_same_everywhere() -> void:
	var node := build_one("light", {"origin": "32,64,96", "_color": "(255,0,255)"})
	check_eq(
		[node.position, node.entity.get_aabb().get_center()], [Vector3(2, 3, 1), node.position]
	)
	check_eq([node.light_color, node.get_map_3d().warnings], [Color.MAGENTA, []])
