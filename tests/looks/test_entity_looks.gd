extends "res://tests/looks/looks_case.gd"
## `alpha` and the render modes, on brushes and on props.

const OFF := GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _wall(keys: Dictionary, world_keys := {}, classname := "func_wall") -> Node3D:
	var wall := entity_text(classname, keys.merged({"targetname": "it"}), cube())
	return named(build_text(world(cube(Vector3.DOWN), world_keys) + wall), "it")


func test_alpha_changes_only_its_own_entity_and_follows_edits() -> void:
	var wall := _wall({"alpha": 0.3})
	var mesh: MeshInstance3D = wall.mesh_instance
	check_near(opacity_of(wall), 0.3, 0.01)
	check_eq([material_of(wall).transparency, mesh.cast_shadow], [1, OFF])
	check_eq(opacity_of(world_node(wall.get_map_3d())), 1.0)
	for alpha in [0.6, 0.0000001, 0.0, 0.2]:
		wall.entity.set_property("alpha", alpha)
		await frames()
		check_near(opacity_of(wall), alpha if alpha else 1.0, 0.01)
	wall.entity.set_property("alpha", 1)
	check_eq(material_of(wall), material_of(world_node(wall.get_map_3d())))
	check(mesh.cast_shadow != OFF)


func test_the_render_modes_follow_the_game() -> void:
	var keys := {"rendermode": 1, "renderamt": 51, "rendercolor": "255 0 0"}
	var filled: BaseMaterial3D = material_of(_wall(keys, HALF_LIFE))
	check_eq([filled.albedo_color, filled.albedo_texture], [Color(1, 0, 0, 0.2), null])
	var tinted: BaseMaterial3D = material_of(_wall(keys, SOURCE))
	check(tinted.albedo_color == Color(1, 0, 0, 0.2) and tinted.albedo_texture != null)
	check_eq(material_of(_wall({"rendermode": 5})).blend_mode, BaseMaterial3D.BLEND_MODE_ADD)
	check_eq(material_of(_wall({"rendermode": 10}, SOURCE)), null)


func test_an_invisible_wall_still_collides() -> void:
	var wall := _wall({"rendermode": 2, "renderamt": 0})
	await physics_frames()
	check_eq([material_of(wall), ray_down(0, 0).collider], [null, wall])


func test_a_see_through_entity_does_not_occlude() -> void:
	var slab := box(Vector3.ZERO, Vector3.ONE * 256)
	var map_3d := build_text(world() + entity_text("func_geo", {}, slab))
	check_eq(live_nodes(map_3d, "OccluderInstance3D").size(), 1)
	map_3d.map.entities[1].set_property("alpha", 0.5)
	await frames()
	check_eq(live_nodes(map_3d, "OccluderInstance3D"), [])
	check_near(opacity_of(map_3d), 0.5, 0.01)


func test_a_see_through_door_lets_baked_light_through() -> void:
	var lid := box(Vector3(0, 0, 40), Vector3(128, 128, 48))
	var map_3d := baked(lit_room() + entity_text("func_door", {"targetname": "lid"}, lid))
	var shaded := brightness(map_3d)
	map_3d.map.entities[2].set_property("alpha", 0.5)
	await relit(map_3d)
	await frames()
	check(brightness(map_3d) > shaded + 0.2, str([shaded, brightness(map_3d)]))
	check_near(opacity_of(named(map_3d, "lid")), 0.5, 0.01)


func test_a_prop_gets_a_look_and_its_mesh_does_not() -> void:
	for classname in ["prop_model", "prop_physics"]:
		var map_3d := new_map_3d()
		map_3d.settings.shared_dirs = ["res://tests/looks"]
		var keys := {"model": "res://tests/looks/crate.tscn", "alpha": 0.4, "targetname": "it"}
		var prop := named(build_text(world() + entity_text(classname, keys), map_3d), "it")
		var mesh: MeshInstance3D = live_nodes(prop, "MeshInstance3D")[0]
		check_near(opacity_of(prop), 0.4, 0.01, classname)
		check_eq([mesh.cast_shadow, mesh.mesh.material.albedo_color.a], [OFF, 1.0])
		prop.entity.set_property("alpha", 0.001)
		check_eq(material_of(prop), null)
		prop.entity.set_property("alpha", 1)
		check(material_of(prop) == mesh.mesh.material and mesh.cast_shadow != OFF)


func test_a_spawned_prop_gets_a_look() -> void:
	var prop := build_text(world()).spawn_entity("prop_physics", {"alpha": 0.5})
	check_near(opacity_of(prop), 0.5, 0.01)


func test_a_type_that_declares_the_key_keeps_it_to_itself() -> void:
	define("HammeriteBrushEntityStaticBody3D", "@export var alpha := 0.0")
	var wall := _wall({"alpha": 0.5}, {}, "probe")
	check_eq([wall.alpha, opacity_of(wall)], [0.5, 1.0])


func test_alternate_textures() -> void:
	var colors := {"+0button": Color.RED, "+abutton": Color.GREEN, "+0lamp": Color.BLUE}
	for texture: String in colors:
		write_file(texture + ".png", png(Vector2i(4, 4), colors[texture]))
	var text := world()
	for title in ["pressed", "other"]:
		var brushes := cube(Vector3.ZERO, "+0button") + cube(Vector3.UP * 2, "+0lamp")
		text += entity_text("func_illusionary", {"targetname": title, "alpha": 0.5}, brushes)
	var map_3d := build_text(text)
	var seen := func(title: String, texture: String) -> Color:
		return color_of(material_of(named(map_3d, title), texture).albedo_texture)
	HammeriteMap3D.show_alternate_textures(named(map_3d, "pressed"), true)
	check_eq(map_3d.warnings, PackedStringArray())
	check_eq(seen.call("pressed", "+0button"), Color.GREEN)
	check_eq(
		[seen.call("pressed", "+0lamp"), seen.call("other", "+0button")], [Color.BLUE, Color.RED]
	)
	check_near(opacity_of(named(map_3d, "pressed")), 0.5, 0.01)
	check_eq(map_3d.bake_lighting(), OK)
	check_eq(seen.call("pressed", "+0button"), Color.GREEN, "a bake makes new meshes")
	HammeriteMap3D.show_alternate_textures(named(map_3d, "pressed"), false)
	check_eq(seen.call("pressed", "+0button"), Color.RED)
	for other: Node in [null, self]:
		HammeriteMap3D.show_alternate_textures(other, true)


func test_a_stock_button_shows_its_alternate_while_it_is_in_and_a_wall_switches() -> void:
	write_file("+0button.png", png(Vector2i(4, 4), Color.RED))
	write_file("+abutton.png", png(Vector2i(4, 4), Color.GREEN))
	var brush := cube(Vector3.ZERO, "+0button")
	var button := entity_text(
		"func_button", {"targetname": "b", "target": "w", "speed": 999}, brush
	)
	var wall := entity_text("func_wall", {"targetname": "w"}, brush)
	var map_3d := build_text("// Game: Quake\n" + world() + button + wall)
	var seen := func() -> Array:
		return ["b", "w"].map(
			func(it): return color_of(material_of(named(map_3d, it)).albedo_texture)
		)
	check_eq(seen.call(), [Color.RED, Color.RED])
	map_3d.fire_input("b", "use")
	await physics_frames(10)
	var state := map_3d.save_state()
	await physics_frames(70)
	check_eq(seen.call(), [Color.RED, Color.GREEN])
	map_3d.reset_simulation()
	check_eq(seen.call(), [Color.RED, Color.RED])
	map_3d.load_state(state)
	check_eq(seen.call(), [Color.GREEN, Color.GREEN])


func test_a_quake_2_button_plays_two_of_its_four_frames() -> void:
	for frame in 4:
		var bytes := ("button%d" % frame).to_ascii_buffer()
		bytes.resize(32)
		bytes += PackedInt32Array([1, 1, 100, 100, 100, 100]).to_byte_array()
		bytes += ("button%d" % ((frame + 1) % 4)).to_ascii_buffer()
		bytes.resize(101)
		bytes[100] = frame * 50
		write_file("button%d.wal" % frame, bytes)
	var node := build_one("func_illusionary", {}, cube(Vector3.ZERO, "button0"))
	check_eq(material_of(node).albedo_texture.frames, 4)
	for is_pressed in [false, true]:
		HammeriteMap3D.show_alternate_textures(node, is_pressed)
		var texture: AnimatedTexture = material_of(node).albedo_texture
		check_eq([texture.frames, color_of(texture).r8], [2, 100 if is_pressed else 0])


func test_inputs_change_a_look_until_a_reset_and_a_save_holds_it() -> void:
	var wall := _wall({"rendermode": 1}, SOURCE, "func_brush")
	var map_3d: HammeriteMap3D = wall.get_map_3d()
	map_3d.fire_input("it", "Alpha", "51")
	map_3d.fire_input("it", "Color", "255 0 0")
	await physics_frames()
	check_eq(material_of(wall).albedo_color, Color(1, 0, 0, 0.2))
	var state := map_3d.save_state()
	map_3d.reset_simulation()
	check_eq(material_of(wall).albedo_color, Color.WHITE)
	map_3d.load_state(state)
	check_eq(material_of(wall).albedo_color, Color(1, 0, 0, 0.2))
	wall = _wall({})
	wall.get_map_3d().fire_input("it", "alpha", 0.5)
	await physics_frames()
	check_near(opacity_of(wall), 0.5, 0.01)


func test_env_render_gives_the_keys_that_its_flags_do_not_keep() -> void:
	var keys := {"targetname": "fx", "target": "it", "rendermode": 2, "renderamt": 51}
	var wall := entity_text("func_wall", {"targetname": "it", "renderamt": 153}, cube())
	for flags in [0, 2, 4]:
		var fx := entity_text("env_render", keys.merged({"spawnflags": flags}))
		var map_3d := build_text(world(cube(Vector3.DOWN), HALF_LIFE) + wall + fx)
		map_3d.fire_input("fx", "use")
		await physics_frames()
		check_near(opacity_of(named(map_3d, "it")), {0: 0.2, 2: 0.6, 4: 1.0}[flags], 0.01)


func test_a_conveyor_scrolls_its_belt_alone_and_the_way_that_it_runs() -> void:
	for texture in ["scroll_belt", "frame"]:
		write_file(texture + ".png", png(Vector2i(64, 64), Color.RED))
	var brushes := cube(Vector3.ZERO, "scroll_belt") + cube(Vector3.UP * 2, "frame")
	var text := entity_text("func_conveyor", {"targetname": "it", "speed": 128}, brushes)
	var belt := named(build_text(world() + text), "it")
	check_eq(material_of(belt, "scroll_belt").get_shader_parameter("scroll"), 2.0)
	check(material_of(belt, "frame") is BaseMaterial3D)
	belt.reverse()
	check_eq(material_of(belt, "scroll_belt").get_shader_parameter("scroll"), -2.0)
	belt.stop()
	check(material_of(belt, "scroll_belt") is BaseMaterial3D)


func test_a_quake_2_face_flows_by_its_flag() -> void:
	var brush := cube().replace(" 1 1\n", " 1 1 0 64 0\n")
	var map_3d := build_text("// Game: Quake 2\n" + world(brush))
	check_near(material_of(map_3d).get_shader_parameter("scroll"), 1.6, 0.001)
