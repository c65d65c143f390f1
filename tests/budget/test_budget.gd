extends "res://tests/light/light_case.gd"
## An untrusted map is refused if it would cost more than the settings allow.

const CRATE := "res://tests/budget/crate.tscn"
const PATCH := """{
patchDef3
{
wall
( 3 3 8 8 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 64 60 0 0 ) ( 0 128 0 0 0 ) )
( ( 64 0 0 0 0 ) ( 64 64 60 0 0 ) ( 64 128 0 0 0 ) )
( ( 128 0 0 0 0 ) ( 128 64 60 0 0 ) ( 128 128 0 0 0 ) )
)
}
}
"""


## Returns a map with some of everything that the budget counts.
func _rich_map() -> String:
	write_file("wall.png", png(Vector2i(16, 8)))
	write_file("level.wad", wad({"crate": 1}))
	write_file("part.map", world(cube(Vector3.ONE * 9)) + entity_text("light"))
	var text := world(walls() + PATCH + PATCH)
	text += entity_text("light", LAMP.merged({"out.switched": "gate,open"}))
	text += entity_text("func_door", {"targetname": "gate"}, cube() + cube(Vector3.UP, "crate"))
	text += entity_text("prop_physics", {"origin": "64 64 8"})
	text += entity_text("info_spawner", {"scene": CRATE, "max_alive": 3, "origin": "96 96 96"})
	return text + entity_text("func_instance", {"file": "part.map"})


func _new_level() -> HammeriteMap3D:
	var map_3d := new_map_3d()
	map_3d.settings.shared_dirs = [CRATE.get_base_dir()]
	map_3d.settings.luxel_size = 4.0
	return map_3d


func _check_refused(text: String, limit: String) -> void:
	var map_3d := _new_level()
	var results := record_results(map_3d)
	map_3d.load_map_async(write_file("level.map", text))
	await wait_for_results(results)
	check_has(results, "(%s)" % limit)
	check_eq(map_3d.get_child_count(), 0, limit)


func test_each_limit_holds_to_the_last_unit_and_names_itself() -> void:
	var map_3d := build_text(_rich_map(), _new_level())
	var results := record_results(map_3d)
	map_3d.bake_lighting()
	var path := write_file("level.hmap", "")
	map_3d.save_map(path)
	check_eq(map_3d.load_map(path), OK)
	var costs := map_3d.get_build_costs()
	check_eq([costs.max_pixels, costs.max_image_side], [16 * 8 + 16 * 16, 16])
	check_eq([costs.max_triangles, costs.max_rigid_bodies, costs.max_lights], [256, 4, 2])
	for limit: String in costs:
		var standing_map := map_3d.map
		var usual: int = map_3d.settings.get(limit)
		map_3d.settings.set(limit, costs[limit] - 1)
		check(costs[limit] > 0 and map_3d.load_map(path) != OK, limit)
		check_has(map_3d.error, "over its budget of %d " % (costs[limit] - 1))
		check_has(map_3d.error, "(%s)" % limit)
		check(map_3d.map == standing_map and world_node(map_3d) != null, limit)
		map_3d.settings.set(limit, usual if limit == "max_file_bytes" else costs[limit])
		check_eq(map_3d.load_map(path), OK, limit + map_3d.error)
	check_eq(results.size(), 2 * costs.size() + 1)


func test_a_trusted_map_and_one_made_in_code_have_no_budget() -> void:
	var map_3d := _new_level()
	map_3d.settings.max_entities = 0
	map_3d.map = read_text(_rich_map())
	map_3d.map.trusted = true
	check_eq([map_3d.build(), map_3d.get_build_costs()], [OK, {}])
	map_3d.map = HammeriteMap.new()
	check_eq(map_3d.build(), OK)


func test_piles_are_refused_by_default() -> void:
	for classname in ["func_door", "trigger_multiple"]:
		await _check_refused(
			world() + entity_text(classname, {}, cube()).repeat(300), "max_overlaps"
		)
	await _check_refused(world() + entity_text("prop_physics").repeat(100), "max_overlaps")
	await _check_refused(world(cube(Vector3.ZERO, "*water").repeat(300)), "max_overlaps")
	var spawner := entity_text("info_spawner", {"scene": CRATE, "max_alive": 200})
	await _check_refused(world() + spawner.repeat(2), "max_rigid_bodies")
	var trains := ""
	for index in 300:
		trains += entity_text("func_train", {}, cube(Vector3.RIGHT * index * 8))
	await _check_refused(world() + trains, "max_overlaps")
	var huge := ""
	for index in 100:
		huge += entity_text("prop_physics", {"origin": "%d 0 0" % (index * 64), "size": "9999 1 1"})
	await _check_refused(world() + huge, "max_overlaps")


func test_an_image_is_refused_by_its_header() -> void:
	var header := png(Vector2i(4, 4)).slice(0, 33)
	header[18] = 0x18
	write_file("wall.png", header)
	await _check_refused(world(cube()), "max_image_side")


func test_shared_arrays_are_never_spelled_out_in_full() -> void:
	var nested := [1]
	for _level in 40:
		nested = [nested, nested, nested]
	var map := read_text(world() + entity_text("logic_auto"))
	map.entities[1].set_property(&"target2", nested)
	check_eq(map.entities[1].get_property_text(&"target2"), "[...]")
	var path := write_file("nested.hmap", "")
	HammeriteDataFile.write(map, path)
	var map_3d := _new_level()
	var results := record_results(map_3d)
	map_3d.load_map(path)
	check_has(results, "(max_value_bytes)")
	map_3d.map = HammeriteDataFile.read(path)
	map_3d.map.trusted = true
	map_3d.build()
	await physics_frames(2)
	check_has(map_3d.warnings, 'the target "[...]" finds nothing')


func test_a_label_shows_only_the_start_of_a_huge_text() -> void:
	var label := build_one("game_text")
	label.set_text("a ".repeat(100_000))
	check_eq(label.find_children("*", "Label", false, false)[0].text.length(), 2000)


func test_more_bodies_than_jolt_holds_are_warned_of() -> void:
	const SETTING := "physics/jolt_physics_3d/limits/max_bodies"
	var usual: int = ProjectSettings.get_setting(SETTING)
	ProjectSettings.set_setting(SETTING, 2)
	var map_3d := build_text(world(cube()) + entity_text("func_wall", {}, cube()).repeat(3))
	ProjectSettings.set_setting(SETTING, usual)
	var is_jolt: bool = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"
	var warnings := other_warnings(map_3d.warnings)
	check_eq(warnings.size(), int(is_jolt))
	check(warnings.all(func(line): return "has 5 physics bodies" in line), str(warnings))
