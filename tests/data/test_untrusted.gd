extends "res://tests/data/data_case.gd"
## An untrusted entity gets no more rights from a data file, or from a trusted map, than from a
## `.map`.


func _spawner(keys: String) -> String:
	return entity_record("data_test_spawner", keys)


func test_a_scene_is_not_loaded_from_the_value_beside_a_keys_text() -> void:
	var scene := "{'$res': '%s'}" % SCENE
	var keys := ", ['scene', '%s', %s], ['a', '', %s], ['b', 'text', [{'c': %s}]], ['d', '', [1]]"
	var text := map_text(
		entity_record("worldspawn") + "," + _spawner(keys % [SCENE, scene, scene, scene])
	)
	var report := report_of(text)
	var entity: HammeriteEntity = report.resource.entities[1]
	check_eq(["scene", "d"].map(entity.get_property), [null, [1]])
	check_eq(entity.get_property("a").missing_path, SCENE)
	check_eq(entity.get_property("b")[0].c.missing_path, SCENE)
	check_has(report.warnings, "only its path is carried")
	var map_3d := new_map_3d()
	map_3d.settings.shared_dirs = [SCENE.get_base_dir()]
	check_eq(map_3d.load_map(write_file("a.hmap", text)), OK)
	check_eq(map_3d.get_entity_node(map_3d.map.entities[1]).scene, load(SCENE))


func test_pasted_text_is_checked_as_it_enters_a_trusted_map() -> void:
	var keys := ", ['scene', '%s'], ['notes', '%s'], ['skin', 'tests/textures/glass.tres']"
	var text := file_text(_spawner(keys % [SCENE, write_file("secret.txt", "")]))
	var prefabs := HammeritePrefabSet.new()
	prefabs.set_prefab("a", [HammeriteDataFile.from_text(text)])
	var pasted := HammeriteDataFile.from_text(text)
	for entity: HammeriteEntity in [pasted.duplicate(), pasted, prefabs.get_prefab("a")[0]]:
		var map := HammeriteMap.new()
		map.trusted = true
		map.add_entity(entity)
		check_eq(entity.get_property_keys(), ["classname", "skin", "_untrusted"])
		check_eq(entity.get_property("skin"), load(GLASS))


func test_a_copy_from_a_map_made_in_code_is_still_untrusted() -> void:
	var between := HammeriteMap.new()
	between.add_entity(
		HammeriteDataFile.from_text(file_text(_spawner(", ['scene', '%s']" % SCENE)))
	)
	var copy: HammeriteMap = between.duplicate()
	for entity: HammeriteEntity in [between.entities[1].duplicate(), copy.entities[1]]:
		var map := HammeriteMap.new()
		map.trusted = true
		map.add_entity(entity)
		check(not entity.has_property("scene"))


func test_an_instance_does_not_bring_an_untrusted_file_into_a_trusted_map() -> void:
	write_file("room.map", world())
	var map := HammeriteMap.new()
	map.trusted = true
	map.add_entity(accepted(file_text(entity_record("func_instance", ", ['file', 'room.map']"))))
	check_eq(map.entities[1].get_property_keys(), ["classname"])


func test_a_pasted_connection_stays_untrusted() -> void:
	var entity := HammeriteEntity.new()
	entity.add_connection(HammeriteConnection.new())
	check(not entity.has_property("_untrusted"))
	var text := HammeriteDataFile.to_text(note_of(entity.connections[0]))
	entity.add_connection(HammeriteDataFile.from_text(text).anything)
	check(entity.has_property("_untrusted"))


func test_the_games_own_entity_enters_as_it_is() -> void:
	var entity := HammeriteEntity.new()
	entity.classname = "data_test_spawner"
	entity.set_property("scene", SCENE)
	var map := HammeriteMap.new()
	map.trusted = true
	map.add_entity(entity)
	check_eq(entity.get_property("scene"), load(SCENE))
