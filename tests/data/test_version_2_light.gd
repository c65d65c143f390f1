extends "res://tests/light/light_case.gd"
## This bake must open in every later release. It is never written again.
##
## Its room has a red lamp in a group above a hatch, and a green lamp below that.


func test_the_bake_opens_with_its_switch_and_its_door() -> void:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map("res://tests/data/version_2/baked.hmap"), OK, map_3d.error)
	check_eq(other_warnings(map_3d.warnings), [])
	check_eq([map_3d.has_baked_light(), map_3d.is_light_out_of_date()], [true, false])
	check_eq(live_nodes(map_3d, "Light3D"), [])
	var shut := map_3d.sample_light(SPOT, Vector3.UP)
	check(shut.r < 0.01 and shut.g > 0.1, str(shut))
	map_3d.find_entity_nodes("hatch")[0].position.x += 4
	await frames(2)
	check(map_3d.sample_light(SPOT, Vector3.UP).r > 0.1)
	map_3d.get_light_group("red").modulation = 0
	check(map_3d.sample_light(SPOT, Vector3.UP).r < 0.01)
