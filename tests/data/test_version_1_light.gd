extends "res://tests/light/light_case.gd"
## This bake must open in every later release. It is never written again.


func test_the_bake_opens_lit_whole_and_up_to_date() -> void:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map("res://tests/data/version_1/baked.hmap"), OK, map_3d.error)
	check_eq(other_warnings(map_3d.warnings), [])
	# The bake would also be out of date if a polygon could not find its light.
	check_eq([map_3d.has_baked_light(), map_3d.is_light_out_of_date()], [true, false])
	check_eq(live_nodes(map_3d, "Light3D"), [])
	var both := map_3d.sample_light(SPOT, Vector3.UP)
	check(both.r > 0.1 and both.g > 0.1, str(both))
	map_3d.get_light_group("red").modulation = 0
	check_near(map_3d.sample_light(SPOT, Vector3.UP), Color(0, both.g, 0), 0.01)


func test_an_edit_turns_it_into_a_bake_of_this_version() -> void:
	var map_3d := new_map_3d()
	map_3d.load_map("res://tests/data/version_1/baked.hmap")
	var before := map_3d.sample_light(SPOT, Vector3.UP)
	map_3d.get_light_group("red").modulation = 0
	check_eq(map_3d.map.get("_baked_light")[0], 1)
	map_3d.map.entities[0].brushes[0].translate(Vector3.DOWN * 0.01)
	await relit(map_3d)
	check_near(map_3d.sample_light(SPOT, Vector3.UP), Color(0, before.g, 0), before.g * 0.1)
	check_eq(map_3d.map.get("_baked_light")[0], 2)
