extends "res://tests/map_case.gd"
## HammeriteMap3D and its settings, with entities that nothing defines.

const UNIT := AABB(Vector3.ZERO, Vector3.ONE)


func _listen(map_3d: HammeriteMap3D) -> Array:
	var heard := []
	map_3d.built.connect(func(): heard.append("built"))
	map_3d.build_failed.connect(func(error): heard.append(error))
	return heard


func _row(textures: Array) -> String:
	var brushes := ""
	for index in textures.size():
		brushes += cube(Vector3(index * 2, 0, 0), textures[index])
	return world(brushes)


func test_a_failed_load_leaves_the_level_standing() -> void:
	var map_3d := new_map_3d()
	var heard := _listen(map_3d)
	build_text(world(cube()), map_3d)
	var map := map_3d.map
	check_eq(map_3d.load_map(write_file("bad.map", world(cube()).left(60))), ERR_PARSE_ERROR)
	check_eq(heard, ["built", map_3d.error])
	check_eq(map_3d.load_map("res://nowhere.map"), ERR_FILE_NOT_FOUND)
	var loop := 'world { "classname" "worldspawn" } entity { "classname" "func_instance" "file" "a" }'
	check(map_3d.load_map(write_file("a.vmf", loop)) != OK)
	check_has(map_3d.error, "instance of itself")
	check_eq([heard.size(), map_3d.map], [4, map])
	check_near(drawn_area(map_3d), 6.0)


func test_a_failure_that_nobody_listens_for_is_logged() -> void:
	expect_error("there is no map to build")
	check_eq(new_map_3d().build(), ERR_UNCONFIGURED)


func test_it_builds_when_ready_and_only_once() -> void:
	var map_3d := HammeriteMap3D.new()
	var heard := _listen(map_3d)
	map_3d.map = read_text(world(cube()))
	add_child(map_3d)
	check_eq(heard, ["built"])
	await frames()
	check_eq(heard, ["built"])
	map_3d.map = read_text(world(cube() + cube(Vector3.ONE * 2)))
	await frames(1)
	check_near(drawn_area(map_3d), 12.0)
	map_3d.map = null
	await frames(1)
	check_eq(map_3d.get_child_count(), 0)


func test_clear_and_rebuild_leave_nothing_behind() -> void:
	var map_3d := build_text(world(cube()) + entity_text("odd", {"targetname": "a"}))
	map_3d.build()
	check_eq(map_3d.get_children().map(func(node): return node.name), ["worldspawn", "a"])
	map_3d.clear()
	check_eq([map_3d.get_child_count(), map_3d.find_entity_nodes("a")], [0, []])
	await physics_frames()
	check_eq(ray_down(0, 0), {})


func test_tool_textures() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.player_clip_layer = 2
	build_text(_row(["CLIP", "skip", "hint", "*lava1", "monsterclip", "trigger"]), map_3d)
	await physics_frames()
	check_eq(surfaces(map_3d).map(func(surface): return surface.name), ["*lava1"])
	check_eq([0, 2, 4, 6, 8, 10].filter(func(x): return ray_down(x, 0)), [0, 2])
	check(ray_down(0, 0, 2) and not ray_down(0, 0, 1))
	var query := PhysicsPointQueryParameters3D.new()
	query.position = Vector3(6.5, 0.5, 0.5)
	query.collide_with_areas = true
	var found := get_viewport().world_3d.direct_space_state.intersect_point(query)
	check(found.size() == 1 and found[0].collider.is_in_group("lava"))


func test_a_game_can_change_the_table_of_tool_textures() -> void:
	var rule := HammeriteTextureRule.new()
	rule.patterns = ["fog*", "[bad"]
	rule.contents = HammeriteTextureRule.CONTENTS_EMPTY
	var map_3d := new_map_3d()
	map_3d.settings.texture_rules = [rule, null]
	build_text(_row(["FOG2", "clip"]), map_3d)
	await physics_frames()
	check_near(drawn_area(map_3d), 12.0)
	check(not ray_down(0, 0) and ray_down(2, 0))
	check_has(map_3d.warnings, '"[bad"')


func test_collision_modes_and_layers() -> void:
	var shapes := {0: "", 1: "BoxShape3D", 2: "ConcavePolygonShape3D"}
	for mode in shapes:
		var map_3d := new_map_3d()
		map_3d.settings.collision = mode
		map_3d.settings.collision_layer = 4
		build_text(world(cube()) + entity_text("odd", {}, cube(Vector3(2, 0, 0))), map_3d)
		await physics_frames()
		for node in map_3d.get_children():
			check_eq(node.shapes[0].get_class() if node.shapes else "", shapes[mode])
		for x in [0, 2]:
			check_eq(
				[ray_down(x, 0, 4).is_empty(), ray_down(x, 0, 1).is_empty()], [mode == 0, true]
			)
		map_3d.free()


func test_brushes_of_one_form_share_a_shape_and_each_is_solid_in_its_place() -> void:
	var wedges := ""
	for index in 3:
		var y := index * 64
		var slope := "( 0 0 0 ) ( 0 8 0 ) ( 8 0 %d ) wall 0 0 0 1 1\n}" % (4 if index == 2 else 8)
		wedges += box(Vector3(0, y, 0), Vector3(32, y + 32, 32)).replace("}", slope)
	var shapes: Array = build_one("func_wall", {}, wedges).shapes
	check(shapes[0] is ConvexPolygonShape3D and shapes[0] == shapes[1] and shapes[0] != shapes[2])
	await physics_frames()
	for index in 3:
		check_near(ray_down(index * 2, 0).position.y, 0.25 if index == 2 else 0.5, 0.01)


func test_no_body_has_more_than_256_shapes() -> void:
	var brushes := ""
	for index in 600:
		brushes += cube(Vector3(index * 2, 0, 0))
	var bodies := build_text(world(brushes)).find_children("*", "StaticBody3D", true, false)
	var counts := bodies.map(func(body): return body.get_shape_owners().size())
	check(counts.max() <= 256)
	check_eq(counts.reduce(func(a, b): return a + b), 600)


func test_fallbacks() -> void:
	var text := world()
	var classnames := ["odd_wall", "trigger_odd", "func_detail", "func_detail_illusionary"]
	for index in classnames.size():
		text += entity_text(classnames[index], {}, cube(Vector3(index * 2, 0, 0)))
	var map_3d := build_text(text + entity_text("odd_point"))
	var nodes := map_3d.map.entities.map(map_3d.get_entity_node)
	check(nodes[1] is HammeriteBrushEntityStaticBody3D and nodes[2] is HammeriteBrushEntityArea3D)
	check(nodes[3] == null and nodes[4] == null and nodes[5] is HammeritePointEntityNode3D)
	check_near(nodes[1].position, Vector3.ONE / 2)
	check(nodes[1].mesh_instance and not nodes[2].mesh_instance and nodes[2].shapes.size() == 1)
	await physics_frames()
	check_eq([0, 2, 4, 6].filter(func(x): return ray_down(x, 0)), [0, 4])
	check_near(drawn_area(map_3d), 18.0)


func test_tangents_are_those_that_godot_would_make() -> void:
	for file in ["valve220_uv.map", "standard_uv_rotation_and_scale.map", "brushdef_uv.map"]:
		var map_3d := new_map_3d()
		map_3d.load_map(CASES + file)
		var surface: Dictionary = surfaces(map_3d)[0]
		var tool := SurfaceTool.new()
		tool.create_from(surface.instance.mesh, 0)
		tool.generate_tangents()
		var theirs: PackedFloat32Array = tool.commit_to_arrays()[Mesh.ARRAY_TANGENT]
		for at in theirs.size():
			check_near(surface.arrays[Mesh.ARRAY_TANGENT][at], theirs[at], 0.01, file)


func test_smoothing_follows_the_key_and_the_setting() -> void:
	for smoothing in [true, false]:
		var map_3d := new_map_3d()
		map_3d.settings.smoothing = smoothing
		map_3d.settings.smoothing_key = "round"
		build_text(world(cube(), {"round": 1, "_phong_angle": 100}), map_3d)
		var normal: Vector3 = surfaces(map_3d)[0].arrays[Mesh.ARRAY_NORMAL][0]
		check_near(normal.abs()[normal.abs().max_axis_index()], sqrt(1 / 3.0) if smoothing else 1.0)


func test_mesh_settings() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.units_per_meter = 8
	map_3d.settings.occluders = true
	map_3d.settings.render_layers = 6
	map_3d.settings.cast_shadows = false
	map_3d.settings.node_groups = ["level"]
	var node: Node = build_text(world(cube()), map_3d).get_child(0)
	check_near(drawn_bounds(map_3d), AABB(Vector3.ZERO, Vector3.ONE * 4))
	check_eq([node.mesh_instance.layers, node.mesh_instance.cast_shadow], [6, 0])
	check_eq(node.occluder.occluder.indices.size(), 36)
	check(node.is_in_group("level"))
	map_3d.settings.units_per_meter = 16
	map_3d.build()
	check_near(drawn_bounds(map_3d).size, Vector3.ONE * 2)


func test_unwrapping() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.unwrap_uv2 = true
	var surface: Dictionary = surfaces(build_text(world(cube()), map_3d))[0]
	check(
		surface.arrays[Mesh.ARRAY_TEX_UV2] != null and surface.name == "wall" and surface.material
	)


func test_settings_are_never_null_and_can_be_the_projects() -> void:
	var map_3d := new_map_3d()
	map_3d.settings = null
	check(map_3d.settings != null and map_3d.settings != new_map_3d().settings)
	var path := write_file("settings.tres", "")
	map_3d.settings.units_per_meter = 20
	map_3d.settings.texture_rules[0].patterns = ["pivot"]
	ResourceSaver.save(map_3d.settings, path)
	ProjectSettings.set_setting("hammerite/maps/default_settings", path)
	var settings := new_map_3d().settings
	ProjectSettings.set_setting("hammerite/maps/default_settings", "")
	check_eq([settings.units_per_meter, settings.texture_rules[0].patterns], [20, ["pivot"]])
	expect_error("units_per_meter must be")
	settings.units_per_meter = 0
	check_eq(settings.units_per_meter, 20)


func test_group_nodes() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.group_nodes = true
	map_3d.load_map(CASES + "omitted_layer_and_nested_groups.map")
	var inner: HammeriteGroup = map_3d.find_entity_nodes("step")[0].entity.group
	var node := map_3d.get_group_node(inner)
	check_eq(node.name, "group_%d_%s" % [inner.id, inner.name])
	check_eq(node.get_parent(), map_3d.get_group_node(inner.parent))
	check_eq(map_3d.find_entity_nodes("step")[0].get_parent(), node)
	check(drawn_area(node) > 0)
	for omitted in map_3d.map.groups.filter(func(group): return group.omit):
		check_eq(map_3d.get_group_node(omitted), null)
	var area := drawn_area(map_3d)
	map_3d.map.remove_group(inner)
	await frames()
	check(not is_instance_valid(node) and map_3d.find_entity_nodes("step").size() == 1)
	check_near(drawn_area(map_3d), area)


func test_names_stay_names() -> void:
	var text := world()
	for title in ["../%a:b", "Door", "Door", "door_2", "other"]:
		text += entity_text("odd", {"targetname": title})
	var map_3d := build_text(text)
	var names := map_3d.get_children().map(func(node): return node.name)
	check_eq(names, ["worldspawn", "____a_b", "Door", "Door_2", "door_2", "other"])
	check_eq(
		[map_3d.find_entity_nodes("DOOR").size(), map_3d.find_entity_nodes("do*").size()], [2, 3]
	)
	map_3d.map.entities[5].set_property("targetname", "door")
	check_eq(map_3d.find_entity_nodes("door").size(), 3)


func test_the_surface_that_a_ray_hits() -> void:
	var map_3d := build_text(_row(["a", "b"]) + entity_text("odd", {}, cube(Vector3(4, 0, 0), "c")))
	map_3d.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(0, 3, 0))
	map_3d.get_child(1).position.y += 2
	await physics_frames()
	for index in 3:
		var hit := ray_down(0, -index * 2 - 1)
		var surface := map_3d.get_surface_at(hit.position, hit.normal)
		check_eq([surface.texture, surface.face.plane.normal], ["abc"[index], Vector3.UP])
		check(surface.face in surface.brush.faces and surface.brush in surface.entity.brushes)
	check_eq(map_3d.get_surface_at(Vector3(9, 9, 9), Vector3.UP), null)
	check_eq(map_3d.get_surface_at(Vector3.INF, Vector3.ONE * NAN), null)


func test_geometry_follows_edits() -> void:
	var map_3d := build_text(world(cube()) + entity_text("odd"))
	var point := map_3d.get_child(1)
	var brush := HammeriteBrush.box(AABB(Vector3(2, 0, 0), Vector3.ONE), "new")
	map_3d.map.entities[0].add_brush(brush)
	await physics_frames()
	check(ray_down(2, 0) and surface_named(map_3d, "new"))
	brush.visible = false
	await frames()
	check_near(drawn_area(map_3d), 12.0, 0.001, "hidden only from the author")
	map_3d.editor_active = true
	await frames()
	check_near(drawn_area(map_3d), 6.0)
	map_3d.editor_active = false
	brush.omit = true
	await physics_frames()
	check(not ray_down(2, 0) and is_instance_valid(point) and point.is_inside_tree())
	check_near(drawn_area(map_3d), 6.0)


func test_save_map_writes_a_map() -> void:
	var map_3d := new_map_3d()
	map_3d.load_map(CASES + "vmf_displacement.vmf")
	var path := write_file("saved.map", "")
	check_eq(map_3d.save_map(path), OK)
	check_has(map_3d.warnings, "displacement")
	check_eq(map_3d.load_map(path), OK)
	check(map_3d.save_map(path + ".txt") != OK and map_3d.error)
