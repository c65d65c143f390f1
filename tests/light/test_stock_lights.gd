extends "res://tests/light/light_case.gd"
## Switching, fades and flickers, which are the same whether or not the light is baked.

const LETTER := 22.0 / 256


func _both(keys: Dictionary, classname := "light") -> Array:
	return [unbaked(lit_room(keys, classname)), baked(lit_room(keys, classname))]


func _dimming(map_3d: HammeriteMap3D) -> float:
	if map_3d.has_baked_light():
		return map_3d.get_baked_light(map_3d.map.entities[1]).modulation
	var light: Light3D = lamp_of(map_3d).get_component("light.visual").light
	return light.light_energy if light.visible else 0.0


func _check_dimming(levels: Array, expected: float, tolerance := 0.001) -> void:
	for map_3d in levels:
		check_near(_dimming(map_3d), expected, tolerance, "baked: %s" % map_3d.has_baked_light())


static func _is_busy(map_3d: HammeriteMap3D) -> bool:
	var nodes := lamp_of(map_3d).find_children("*", "", true, false) + [lamp_of(map_3d)]
	return nodes.any(func(node): return node.is_physics_processing() or node.is_processing())


func test_a_baked_light_has_no_node_until_the_bake_is_cleared() -> void:
	var map_3d := baked(lit_room({"start_on": 0}))
	check_eq([live_nodes(map_3d, "Light3D"), brightness(map_3d)], [[], 0.0])
	map_3d.build()
	check_eq([live_nodes(map_3d, "Light3D"), brightness(map_3d)], [[], 0.0])
	map_3d.clear_lighting()
	check_eq(live_nodes(map_3d, "Light3D").map(func(light): return light.visible), [false])


func test_real_time_keeps_a_light_that_lightmaps_ignore() -> void:
	var map_3d := baked(lit_room({"real_time": 1}))
	var light: Light3D = live_nodes(map_3d, "Light3D")[0]
	check_eq(light.light_bake_mode, Light3D.BAKE_STATIC)
	map_3d.clear_lighting()
	check_eq(light.light_bake_mode, Light3D.BAKE_DYNAMIC)


func test_switching() -> void:
	var levels := _both({"spawnflags": 1})
	_check_dimming(levels, 0)
	for map_3d in levels:
		lamp_of(map_3d).turn_on()
		check(not _is_busy(map_3d))
	_check_dimming(levels, 1)
	for map_3d in levels:
		map_3d.reset_simulation()
	_check_dimming(levels, 0)


func test_a_fade_pauses_and_ends() -> void:
	var levels := _both({"targetname": "lamp", "fade_time": 1})
	for map_3d in levels:
		lamp_of(map_3d).turn_off()
	await physics_frames(30)
	_check_dimming(levels, 0.5, 0.04)
	for map_3d in levels:
		map_3d.stop_simulation()
	await physics_frames(20)
	_check_dimming(levels, 0.5, 0.04)
	for map_3d in levels:
		map_3d.start_simulation()
		lamp_of(map_3d).fade_on(0.2)
	await physics_frames(10)
	_check_dimming(levels, 1)
	for map_3d in levels:
		check(not _is_busy(map_3d))
		lamp_of(map_3d).turn_off()
	await physics_frames(10)
	for map_3d in levels:
		map_3d.reset_simulation()
	_check_dimming(levels, 1)


func test_a_pattern_shows_ten_letters_a_second() -> void:
	var levels := _both({"pattern": "bzm", "style": 4})
	_check_dimming(levels, LETTER)
	await physics_frames(9)
	_check_dimming(levels, 25 * LETTER)
	for map_3d in levels:
		map_3d.reset_simulation()
	_check_dimming(levels, LETTER)
	for map_3d in levels:
		lamp_of(map_3d).turn_off()
		check(not _is_busy(map_3d))
	_check_dimming(levels, 0)


func test_set_pattern_turns_a_light_on_only_if_its_key_says_so() -> void:
	for turns_on: bool in [false, true]:
		var keys := {"targetname": "lamp", "start_on": 0, "pattern_turns_on": int(turns_on)}
		var levels := _both(keys)
		for map_3d in levels:
			map_3d.fire_input("lamp", "SetPattern", "c")
		_check_dimming(levels, 2 * LETTER if turns_on else 0.0)


func test_a_light_fades_to_a_pattern_a_letter_at_a_time() -> void:
	var keys := {"targetname": "lamp", "pattern": "k", "start_on": 0}
	var levels := _both(keys)
	for map_3d in levels:
		map_3d.fire_input("lamp", "FadeToPattern", "e")
	await physics_frames(18)
	levels.append(unbaked(lit_room(keys)))
	check_eq(levels[2].load_state(levels[0].save_state()), OK)
	_check_dimming(levels, 7 * LETTER)
	await physics_frames(30)
	_check_dimming(levels, 4 * LETTER)
	check(not levels.any(_is_busy))


func test_style_12_is_half_lifes_underwater_light() -> void:
	_check_dimming(_both({"style": 12}), 12 * LETTER)


func test_a_lights_flags_and_patterns_follow_its_game() -> void:
	var named := {"targetname": "lamp"}
	var cases := [
		["quake", {"spawnflags": 1}, 1.0],
		["quake", named.merged({"spawnflags": 1}), 0.0],
		["quake2", named.merged({"style": 2}), 1.0],
		["quake3", named.merged({"spawnflags": 1}), 1.0],
		["halflife", {"spawnflags": 1, "pattern": "c"}, 1.0],
		["halflife", named.merged({"pattern": "c"}), 2 * LETTER],
		["source", named.merged({"style": 2}), 0.0],
	]
	for case: Array in cases:
		var lamp := entity_text("light", case[1].merged(LAMP))
		var map_3d := unbaked(world("", {"_game_rules": case[0]}) + lamp)
		check_near(_dimming(map_3d), case[2], 0.001, str(case))
	var off := entity_text("light", named.merged({"spawnflags": 1}))
	var source := unbaked(world("", {"_game_rules": "source"}) + off)
	source.fire_input("lamp", "SetPattern", "c")
	_check_dimming([source], 2 * LETTER)


func test_a_spark_flickers_by_default() -> void:
	var levels := _both({}, "light_fluorospark")
	_check_dimming(levels, 12 * LETTER)
	await physics_frames(15)
	_check_dimming(levels, 0)


func test_quakes_other_lights_switch() -> void:
	var flames := ["flame_large_yellow", "flame_small_yellow", "flame_small_white"]
	for kind in flames + ["fluoro", "globe", "torch_small_walltorch"]:
		var map_3d := unbaked(lit_room({}, "light_" + kind))
		lamp_of(map_3d).turn_off()
		_check_dimming([map_3d], 0)


func test_a_script_that_extends_a_light_keeps_its_names() -> void:
	define("HammeriteLight", "@export var style := 'old'\n@export var fade_time := 2")
	var map_3d := baked(lit_room({}, "probe"))
	check(brightness(map_3d) > 0.1)
	lamp_of(map_3d).turn_off()
	await relit(map_3d)
	check_eq([lamp_of(map_3d).style, brightness(map_3d)], ["old", 0.0])


func test_props_are_lit_by_probes() -> void:
	var meshes := live_nodes(build_one("prop_physics"), "MeshInstance3D")
	check_eq(meshes.map(func(mesh): return mesh.gi_mode), [GeometryInstance3D.GI_MODE_DYNAMIC])


func test_a_mixed_light_shines_in_real_time_and_has_only_its_bounce_baked() -> void:
	var map_3d := baked(lit_room({"mixed": 1, "targetname": "lamp"}))
	var light: Light3D = live_nodes(map_3d, "Light3D")[0]
	check_eq([light.light_bake_mode, light.shadow_enabled], [Light3D.BAKE_DYNAMIC, true])
	check(brightness(map_3d) > 0 and brightness(map_3d) < brightness(baked(lit_room())) / 2)
	lamp_of(map_3d).turn_off()
	check_eq([light.visible, brightness(map_3d)], [false, 0.0])


func test_a_sun_with_no_keys_lights_the_floor() -> void:
	var floor_text := world(box(Vector3(0, 0, -8), Vector3(128, 128, 0)))
	var map_3d := baked(floor_text + entity_text("light_environment", {"origin": "0 0 128"}))
	check_near(brightness(map_3d), sin(PI / 3), 0.02)
	check(lamp_of(map_3d).basis.z.y > 0.8)


func test_quake_3s_first_flag_leaves_a_light_on() -> void:
	var lamp := entity_text("light", {"origin": "64 64 64", "spawnflags": 1})
	var map_3d := baked("// Game: Quake 3\n// Format: Quake3 (legacy)\n" + world(walls()) + lamp)
	check_eq([map_3d.map.get_dialect(), lamp_of(map_3d).is_on], ["quake3", true])
	check(brightness(map_3d) > 1)


func test_a_cubemap_places_a_reflection_probe() -> void:
	var node := build_one("env_cubemap", {"size": "64 128 32", "intensity": 0.5})
	check_eq([node.probe.size, node.probe.intensity], [Vector3(4, 1, 2), 0.5])
	node.entity.set_property("box_projection", true)
	check(node.probe.box_projection and node.probe.is_inside_tree())
