extends "res://tests/light/light_case.gd"

const SHELF := [Vector3(8, 8, 40), Vector3(120, 120, 48)]


func test_a_bake_lights_the_room_until_it_is_cleared() -> void:
	var map_3d := unbaked(lit_room({"light_color": "255 0 0"}))
	check_eq(
		[map_3d.has_baked_light(), map_3d.sample_light(SPOT, Vector3.UP)], [false, Color.BLACK]
	)
	check_eq(map_3d.bake_lighting(), OK)
	var light := map_3d.sample_light(SPOT, Vector3.UP)
	check(light.r > 0.1 and light.g == 0, str(light))
	check(map_3d.sample_light(SPOT, Vector3.DOWN).r < light.r / 2)
	map_3d.clear_lighting()
	check_eq([map_3d.has_baked_light(), map_3d.map.get("_baked_light").size()], [false, 0])


func test_there_must_be_a_level() -> void:
	expect_error("no level to bake")
	check_eq(new_map_3d().bake_lighting(), ERR_UNCONFIGURED)


func test_too_large_a_bake_names_a_size_that_fits() -> void:
	var map_3d := unbaked(world(box(Vector3.ZERO, Vector3(8, 8192, 8))))
	map_3d.settings.luxel_size = 0.03
	expect_error("would fit")
	check_eq(map_3d.bake_lighting(), ERR_OUT_OF_MEMORY)
	check(not map_3d.has_baked_light())
	map_3d.settings.luxel_size = map_3d.error.get_slice("luxel_size of ", 1).to_float()
	check_eq(map_3d.bake_lighting(), OK, map_3d.error)


func test_modulation_scales_a_switchable_and_a_steady_light() -> void:
	for keys in [{"switchable": 1}, {}]:
		var map_3d := baked(lit_room(keys))
		var full := brightness(map_3d)
		check(full > 0.1)
		lamp_of(map_3d).set_light_modulation(0.5)
		# Only a steady light has to be traced again, which is done in the background.
		check_eq(map_3d.is_light_out_of_date(), keys.is_empty())
		await relit(map_3d)
		check_near(brightness(map_3d), full / 2, full / 50)
		var handle := map_3d.get_baked_light(map_3d.map.entities[1])
		check_eq(handle.modulation, 0.5)
		handle.modulation = 0
		check_near(brightness(map_3d), 0.0, full / 50)
		map_3d.reset_simulation()
		check_near(brightness(map_3d), full, full / 50)


func test_a_group_is_modulated_as_one() -> void:
	var other := entity_text("light", {"origin": "32 32 64", "light_group": "Hall", "range": 256})
	var map_3d := baked(lit_room({"light_group": "hall"}) + other)
	check_eq(map_3d.get_light_group("hall"), map_3d.get_baked_light(map_3d.map.entities[2]))
	check_eq(map_3d.get_light_group("cellar"), null)
	check(brightness(map_3d) > 0.1)
	map_3d.get_light_group("hall").modulation = 0
	check_eq(brightness(map_3d), 0.0)


func test_the_bake_is_saved_and_copied() -> void:
	var map_3d := baked(lit_room())
	var copies := [new_map_3d()]
	copies[0].map = map_3d.map.duplicate()
	copies[0].build()
	for is_text in [false, true]:
		var path := write_file("%s.hmap" % is_text, "")
		check_eq(HammeriteDataFile.write(map_3d.map, path, is_text), OK)
		copies.append(new_map_3d())
		check_eq(copies[-1].load_map(path), OK)
	for copy in copies:
		check_eq([copy.has_baked_light(), copy.is_light_out_of_date()], [true, false])
		check_near(brightness(copy), brightness(map_3d), 0.001)
		check_eq(live_nodes(copy, "Light3D"), [])


func test_damaged_light_leaves_the_level_unlit() -> void:
	var map_3d := baked(lit_room())
	var bytes: PackedByteArray = map_3d.map.get("_baked_light")
	for damaged in [bytes.slice(0, bytes.size() >> 1), PackedByteArray([1, 2, 3])]:
		map_3d.map.set("_baked_light", damaged)
		check_eq(map_3d.build(), OK)
		check_has(map_3d.warnings, "the baked light is not used")
		check_eq([map_3d.has_baked_light(), live_nodes(map_3d, "Light3D").size()], [false, 1])


func test_an_edit_of_a_light_makes_the_bake_out_of_date() -> void:
	var map_3d := baked(lit_room())
	map_3d.map.entities[1].set_property("comment", "bright")
	check(not map_3d.is_light_out_of_date())
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	check(map_3d.is_light_out_of_date())
	map_3d.bake_lighting()
	check(not map_3d.is_light_out_of_date())


func test_an_edit_of_a_brush_leaves_far_chunks_alone() -> void:
	var map_3d := baked(world(islands(2)) + entity_text("light", LAMP))
	var before := live_nodes(map_3d, "MeshInstance3D")
	var light := brightness(map_3d, Vector3(3, 0.5, 3))
	map_3d.map.entities[0].brushes[3].translate(Vector3.RIGHT)
	check(map_3d.is_light_out_of_date())
	var is_near := func(mesh): return (mesh.global_transform * mesh.get_aabb()).position.x < 64
	var near := live_nodes(map_3d, "MeshInstance3D").filter(is_near)
	check(near.size() > 0 and near.all(func(mesh): return mesh in before))
	check(light > 0.05)
	check_eq(brightness(map_3d, Vector3(3, 0.5, 3)), light)


func test_a_bake_in_the_background_reports_progress() -> void:
	var map_3d := unbaked(lit_room())
	var reports := []
	map_3d.build_progress.connect(func(stage, fraction): reports.append([stage, fraction]))
	map_3d.bake_lighting_async()
	check(not map_3d.has_baked_light())
	await map_3d.baked
	check_eq([reports[0], reports[-1]], [["light", 0.0], ["light", 1.0]])
	check_eq(brightness(map_3d), brightness(baked(lit_room())))


func test_a_bake_is_cancelled() -> void:
	var path := write_file("other.map", world(cube()))
	for action in [["cancel_bake"], ["clear"], ["load_map", path], ["free"]]:
		for wait in 2:
			var map_3d := unbaked(lit_room())
			var map := map_3d.map
			map_3d.settings.luxel_size = 0.1
			map_3d.bake_lighting_async()
			await frames(wait)
			if action[0] == "free":
				map_3d.free()
			else:
				map_3d.callv(action[0], action.slice(1))
			for _frame in 30:
				await slow_frame()
			check_eq(map.get("_baked_light").size(), 0, action[0])


func test_a_games_entity_is_a_light() -> void:
	var type := define("HammeritePointEntityNode3D", "@export var light_color := Color.GREEN")
	type.light = HammeriteEntityType.LIGHT_POINT
	type.add_component(&"light.visual")
	var map_3d := baked(lit_room({}, "probe"))
	var light := map_3d.sample_light(SPOT, Vector3.UP)
	check(light.g > 0.1 and light.r == 0, str(light))
	check_eq(live_nodes(map_3d, "Light3D"), [])
	lamp_of(map_3d).set_light_modulation(0)
	check_eq(brightness(map_3d), 0.0)


func test_a_games_entity_casts_a_shadow() -> void:
	var type := define("HammeriteBrushEntityStaticBody3D")
	var under := func(keys: Dictionary) -> float:
		return brightness(baked(lit_room() + entity_text("probe", keys, box(SHELF[0], SHELF[1]))))
	var open: float = under.call({})
	check(under.call({"_shadow": 1}) < open / 3)
	type.casts_baked_shadow = true
	check(under.call({}) < open / 3)
	check_eq(under.call({"_shadow": -1}), open)


func test_a_cut_out_shades_only_where_it_is_solid() -> void:
	write_file("{solid.png", png(Vector2i(8, 8), Color.WHITE))
	write_file("{holes.png", png(Vector2i(8, 8), Color.TRANSPARENT))
	var under := func(texture: String) -> float:
		var shelf := box(SHELF[0], SHELF[1], texture)
		return brightness(baked(world(walls() + shelf) + entity_text("light", LAMP)))
	check(under.call("{solid") < under.call("{holes") / 3)


func test_a_glowing_material_gives_light() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/light"]
	var marker := entity_text("info_null", {"origin": "64 64 16"})
	build_text(world(walls() + box(SHELF[0], SHELF[1], "glow")) + marker, map_3d)
	map_3d.bake_lighting()
	var light := map_3d.sample_light(SPOT, Vector3.UP)
	check(light.g > 0.1 and light.r == 0, str(light))


func test_the_light_follows_the_node() -> void:
	var map_3d := baked(lit_room())
	var light := map_3d.sample_light(SPOT, Vector3.UP)
	map_3d.transform = Transform3D(Basis(Vector3.RIGHT, 2), Vector3(50, 0, 0))
	check_near(map_3d.sample_light(map_3d.to_global(SPOT), map_3d.basis.y), light, 0.001)
	map_3d.bake_lighting()
	check_near(map_3d.sample_light(map_3d.to_global(SPOT), map_3d.basis.y), light, 0.001)
