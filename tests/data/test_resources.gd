extends "res://tests/data/data_case.gd"
## An untrusted file loads only the resources that it is allowed, so no other resource's script
## runs.

const FILES := "res://tests/data/files/"
const ITEMS: Array[String] = ["item.tres", "item_by_hand.tres", "item_compressed.res"]
## Loading any of these runs a script that counts in `forbidden_made`.
const SCRIPTED: Array[String] = [
	"item.tres",
	"item_by_hand.tres",
	"item_compressed.res",
	"built_in_script.tres",
	"built_in_script_compressed.res",
	"material_with_item.tres",
	"scene_with_item.tscn",
]


func _ready() -> void:
	HammeriteDataFile.allow_class(&"DataTestInventory")
	Engine.set_meta(&"forbidden_made", 0)


func _exit_tree() -> void:
	Engine.remove_meta(&"forbidden_made")


func _scripts_run() -> int:
	return Engine.get_meta(&"forbidden_made")


static func _mark(file: String) -> String:
	return "{'$res': '%s'}" % (FILES + file)


func test_a_key_loads_no_resource_of_another_type() -> void:
	for file in SCRIPTED:
		var node := build_one("env_sound", {"sound": FILES + file})
		check_eq([node.sound, node.get_map_3d().warnings.size()], [null, 1], file)
		build_one("data_test_spawner", {"notes": FILES + file, "scene": FILES + file})
		check_eq(build_one("data_test_shelf", {"anything": FILES + file}).anything, null, file)
		check_eq(_scripts_run(), 0, file)


func test_a_key_gets_a_resource_of_its_own_type() -> void:
	check(build_one("env_sound", {"sound": FILES + "beep.wav"}).sound is AudioStreamWAV)
	for file: String in ["material_with_item.tres", "plain_compressed.material"]:
		check(build_one("data_test_spawner", {"skin": FILES + file}).skin is Material, file)
	for file in ITEMS:
		check(build_one("data_test_shelf", {"item": FILES + file}).item is DataTestItem, file)
	check_eq(build_one("data_test_shelf", {"item": FILES + "note.tres"}).item, null)
	check(build_one("data_test_shelf", {"anything": GLASS}).anything is Material)


func test_a_textures_name_loads_only_a_material() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = [FILES]
	build_text(world(cube(Vector3.ZERO, "item") + cube(Vector3.ONE, "built_in_script")), map_3d)
	check_has(map_3d.warnings, "is not a material")
	check_eq(_scripts_run(), 0)


func test_what_is_not_loaded_is_carried_and_saved_whole() -> void:
	for file in SCRIPTED:
		var mark := _mark(file)
		var keys := ", ['sound', '%s', %s], ['a', 'b', [%s]]" % [FILES + file, mark, mark]
		var entities := (
			entity_record("worldspawn", "", "'metadata/a': %s," % mark)
			+ ","
			+ entity_record("env_sound", keys)
		)
		var more := "'custom_data': {'a': %s}, 'metadata/a': [%s]," % [mark, mark]
		var map_3d := new_map_3d()
		check_eq(map_3d.load_map(write_file("a.hmap", map_text(entities, more))), OK, file)
		check_has(map_3d.warnings, "only its path is carried")
		check_eq(map_3d.map.custom_data.a.missing_path, FILES + file)
		for copy: HammeriteMap in copies(map_3d.map):
			check_eq(HammeriteDataFile.to_text(copy).count(mark.replace("'", '"')), 5, file)
		check_eq(_scripts_run(), 0, file)


func test_a_resource_with_no_script_or_an_allowed_one_is_loaded() -> void:
	var paths := [GLASS, "res://tests/textures/tile.png", "res://tests/packed/level.map"]
	paths += [FILES + "beep.wav", FILES + "note.tres", FILES + "plain_compressed.material"]
	paths.append("res://tests/data/version_1/binary.hprefabs")
	for path: String in paths:
		var report := report_of(note_text("'anything': {'$res': '%s'}" % path))
		check_eq([report.resource.anything, report.warnings], [load(path), []], path)


func test_a_typed_property_gets_its_own_type_but_no_scene() -> void:
	var fields := "'held': %s, 'stored': {'$of': 'DataTestItem', '$Array': [%s]}, 'scene': %s"
	fields %= [_mark("item.tres"), _mark("item_compressed.res"), _mark("scene.tscn")]
	var save: DataTestInventory = accepted(
		file_text("{'$class': 'DataTestInventory', %s}" % fields)
	)
	check(save.held is DataTestItem and save.stored[0] is DataTestItem)
	check_eq(save.scene, null)
	check_has(HammeriteDataFile.to_text(save), SCENE)


func test_a_file_cannot_declare_a_type_for_itself() -> void:
	var typed := "{'$of': 'DataTestItem', '$Array': [%s]}" % _mark("item.tres")
	var fields := "'anything': %s, 'material': %s" % [typed, _mark("item.tres")]
	check_eq(accepted(note_text(fields)).material, null)
	check_eq(_scripts_run(), 0)


func test_an_upgrade_loads_no_more_than_the_read() -> void:
	var seen := []
	var look := func(values: Dictionary) -> Dictionary:
		seen.append(HammeriteDataFile.upgrade_get(values, "anything"))
		return values
	HammeriteDataFile.add_upgrade(&"DataTestNote", look)
	accepted(note_text("'anything': " + _mark("item.tres")))
	HammeriteDataFile.clear_upgrades()
	check(seen[0] is HammeriteUnknownData)
	check_eq(_scripts_run(), 0)


func test_shared_dirs_or_the_trusted_argument_give_the_rest() -> void:
	var more := "'custom_data': {'a': %s, 'b': %s}," % [_mark("item.tres"), _mark("scene.tscn")]
	var path := write_file("a.hmap", map_text(entity_record("worldspawn"), more))
	var map_3d := new_map_3d()
	map_3d.settings.shared_dirs = [FILES]
	map_3d.load_map(path)
	var vouched: HammeriteMap = HammeriteDataFile.read(path, true)
	check_eq([map_3d.map.trusted, vouched.trusted], [false, true])
	for map: HammeriteMap in [map_3d.map, vouched]:
		check(map.custom_data.a is DataTestItem and map.custom_data.b is PackedScene)
