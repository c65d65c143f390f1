extends "res://tests/map_case.gd"
## The document's classes, with nothing built.

const UNIT := AABB(Vector3.ZERO, Vector3.ONE)


func _group(map: HammeriteMap, title: String) -> HammeriteGroup:
	return map.groups.filter(func(group): return group.name == title)[0]


func test_a_face_is_in_godots_axes_and_metres() -> void:
	var map := read_text(world(box(Vector3(0, 32, 64), Vector3(16, 96, 160), "Brick")))
	var brush := map.entities[0].get_brush(0)
	check_near(brush.get_aabb(), AABB(Vector3(1, 2, 0), Vector3(2, 3, 0.5)))
	var top: HammeriteFace = brush.faces.filter(func(face): return face.plane.normal.y > 0.9)[0]
	check_near(top.plane, Plane(Vector3.UP, 5))
	check(top.plane in brush.planes)
	check_eq(top.texture, "Brick")
	check_near(top.get_centroid(), Vector3(2, 5, 0.25))
	check_near(top.get_basis().length(), 1.0)
	check_near(top.get_basis().y, 0.0)
	check_eq([top.vertices.size(), top.indices.size(), top.tangents.size()], [4, 6, 16])
	check_eq(top.normals, [Vector3.UP, Vector3.UP, Vector3.UP, Vector3.UP])
	check_near(Plane(top.vertices[0], top.vertices[1], top.vertices[2]), top.plane)
	check_eq([top.uv, top.uv_axes, top.displacement], [Transform2D.IDENTITY, [], null])


func test_valve_faces_have_axes_and_displacements_have_points() -> void:
	var map: HammeriteMap = HammeriteMapFile.read(CASES + "vmf_displacement.vmf").resource
	var faces := map.entities[0].get_brush(0).faces
	check_eq(faces[0].uv_axes.size(), 2)
	var raised: Array = faces.filter(func(face): return face.displacement != null)
	check_eq(raised.size(), 1)
	var side: int = (1 << raised[0].displacement.power) + 1
	check_eq(raised[0].displacement.offsets.size(), side * side)
	check(Array(raised[0].displacement.offsets).any(func(offset): return offset.y > 0))


func test_handles_are_made_on_demand_and_once() -> void:
	var text := world(cube().repeat(500))
	var before := Performance.get_monitor(Performance.OBJECT_COUNT)
	var entity := read_text(text).entities[0]
	check(Performance.get_monitor(Performance.OBJECT_COUNT) - before < 20)
	check_eq(entity.get_brush_count(), 500)
	check(entity.get_brush(7) == entity.brushes[7] and entity.get_brush(7) != entity.get_brush(8))
	check_eq(entity.get_brush(7).faces[2], entity.brushes[7].faces[2])
	check(is_same(entity.brushes, entity.brushes) and entity.brushes.is_read_only())
	check_eq([entity.get_brush(500), entity.get_brush(-1)], [null, null])


func test_a_handle_follows_its_brush_through_edits() -> void:
	var entity := read_text(world(cube(Vector3.ZERO, "a") + cube(Vector3.ONE, "b"))).entities[0]
	var first := entity.get_brush(0)
	var second := entity.get_brush(1)
	entity.remove_brush(first)
	second.faces[0].texture = "changed"
	entity.add_brush(first)
	check_eq(entity.brushes, [second, first])
	var other := HammeriteEntity.new()
	other.add_brush(second)
	check_eq([entity.brushes, second.get_entity()], [[first], other])
	check_eq([first.faces[0].texture, other.get_brush(0).faces[0].texture], ["a", "changed"])


func test_parts_outlive_what_held_them() -> void:
	var face := HammeriteBrush.box(UNIT, "lone").faces[0]
	check_eq([face.texture, face.vertices.size()], ["lone", 4])
	var path := CASES + "omitted_layer_and_nested_groups.map"
	var entities: Array = HammeriteMapFile.read(path).resource.entities
	check(entities[0].brushes.any(func(brush): return brush.group != null))


func test_validity_and_origin_brushes() -> void:
	check(HammeriteBrush.box(UNIT, "wall").is_valid())
	check(HammeriteBrush.box(AABB(Vector3.ONE, -Vector3.ONE), "wall").is_valid())
	check(not HammeriteBrush.box(AABB(Vector3.ZERO, Vector3(1, 0, 1)), "wall").is_valid())
	var absurd := HammeriteBrush.box(AABB(Vector3.ONE * NAN, Vector3.INF), "wall")
	check(not absurd.is_valid() and absurd.faces[0].vertices.is_empty())
	check(HammeriteBrush.box(UNIT, "common/ORIGIN").is_origin)
	check(not HammeriteBrush.box(UNIT, "wall").is_origin)


func test_keys() -> void:
	var entity := (
		read_text(world() + entity_text("odd", {"origin": "32 64 96", "Hp": "5"})).entities[1]
	)
	var heard := []
	entity.property_changed.connect(func(key, value): heard.append([key, value]))
	check_eq(entity.get_property_keys(), ["classname", "origin", "Hp"])
	check_eq([entity.get_property("origin"), entity.get_property("hp")], [Vector3(2, 3, 1), "5"])
	check_eq([entity.get_property("none"), entity.get_property("none", 4)], [null, 4])
	entity.set_property("origin", Vector3(0.1, 0, 1))
	entity.set_property("origin", Vector3(0.1, 0, 1))
	entity.set_property("tint", Color.RED)
	entity.erase_property("HP")
	check_eq(heard, [["origin", Vector3(0.1, 0, 1)], ["tint", Color.RED], ["HP", null]])
	check_eq(entity.get_property_text("origin"), "32 3.2 0")
	check_eq(
		[entity.get_property("tint"), entity.get_property_text("tint")], [Color.RED, "255 0 0"]
	)
	check(not entity.has_property("hp"))
	check_has(entity.get_location(), "level.map:4")


func test_facing_writes_the_key_that_the_entity_uses() -> void:
	var entity := read_text(world() + entity_text("odd", {"angle": "0"})).entities[1]
	entity.facing = Basis.looking_at(Vector3.RIGHT)
	check_eq(entity.get_property_text("angle"), "90")
	check_near(-entity.facing.z, Vector3.RIGHT)


func test_things_keep_their_metres_in_a_map_of_another_scale() -> void:
	var map := HammeriteMap.new()
	map.units_per_meter = 64
	var entity := HammeriteEntity.new()
	entity.set_property("origin", Vector3(1, 2, 3))
	var brush := HammeriteBrush.box(UNIT, "wall")
	entity.add_brush(brush)
	map.add_entity(entity)
	check_eq(entity.get_property_text("origin"), "192 64 128")
	check_near(brush.get_aabb(), UNIT)
	map.units_per_meter = 32
	check_near(brush.get_aabb(), AABB(Vector3.ZERO, Vector3.ONE * 2))


func test_adding_and_removing_entities() -> void:
	var map := HammeriteMap.new()
	var other := HammeriteMap.new()
	var own_world := HammeriteEntity.new()
	own_world.classname = "worldspawn"
	var entity := HammeriteEntity.new()
	for added in [entity, own_world, entity]:
		map.add_entity(added)
	check_eq(map.entities, [own_world, entity])
	other.add_entity(entity)
	check_eq([map.entities.size(), other.entities[1]], [1, entity])
	expect_error("worldspawn cannot be taken")
	map.remove_entity(own_world)
	expect_error("null entity")
	map.add_entity(null)
	check_eq(map.entities, [own_world])


func test_groups() -> void:
	var map := read_text(world(cube()))
	var brush := map.entities[0].get_brush(0)
	for title in ["outer", "inner"]:
		var group := HammeriteGroup.new()
		group.name = title
		map.add_group(group)
	var outer := _group(map, "outer")
	var inner := _group(map, "inner")
	outer.type = HammeriteGroup.TYPE_LAYER
	inner.parent = outer
	brush.group = inner
	expect_error("within itself")
	outer.parent = inner
	expect_error("not one of this map's")
	brush.group = HammeriteGroup.new()
	var path := write_file("groups.map", "")
	check_eq(HammeriteMapFile.write(map, path).error, "")
	var again: HammeriteMap = HammeriteMapFile.read(path).resource
	check_eq(again.entities[0].get_brush(0).group, _group(again, "inner"))
	check_eq(_group(again, "inner").parent.type, HammeriteGroup.TYPE_LAYER)
	map.remove_group(inner)
	check_eq([brush.group, map.groups], [outer, [outer]])


func test_patches_and_connections_made_in_code_are_written() -> void:
	var map := HammeriteMap.new()
	var patch := HammeritePatch.new()
	patch.texture = "curve"
	patch.points = range(9).map(func(at): return Vector3(at % 3, at % 2, floorf(at / 3.0)))
	patch.uvs = range(9).map(func(at): return Vector2(at, 0.5))
	map.entities[0].add_patch(patch)
	var entity := HammeriteEntity.new()
	entity.classname = "odd"
	entity.set_property("note", 'a "quote"\n} and a line')
	map.add_entity(entity)
	var wire := HammeriteConnection.new()
	entity.add_connection(wire)
	var fields := {"output": "a", "target": "b", "input": "c", "parameter": "1,2", "delay": 0.5}
	for field in fields:
		wire.set(field, fields[field])
	map.custom_data = {"kept": "only in memory"}
	var path := write_file("made.map", "")
	check_has(HammeriteMapFile.write(map, path).warnings, "custom_data")
	var again: HammeriteMap = HammeriteMapFile.read(path).resource
	var curve := again.entities[0].patches[0]
	check_eq([curve.size, curve.points, curve.uvs], [Vector2i(3, 3), patch.points, patch.uvs])
	check_eq(again.entities[1].get_property("note"), entity.get_property("note"))
	for field in fields:
		check_eq(again.entities[1].connections[0].get(field), fields[field])


func test_a_report_names_the_file_and_the_line() -> void:
	var path := write_file("broken.map", world() + "{\nnonsense\n")
	var report := HammeriteMapFile.read(path)
	check(report.resource == null and report.error.begins_with(path + ":5: "), report.error)
	check_has(HammeriteMapFile.read("res://nowhere.map").error, "res://nowhere.map:0: no such file")
	check_has(
		HammeriteMapFile.write(HammeriteMap.new(), path + "/a.map").error, "cannot be written"
	)
	check_has(HammeriteMapFile.write(HammeriteMap.new(), path + ".vmf").error, "must end in .map")
	check_has(HammeriteMapFile.write(null, path).error, "no map")


func test_only_the_projects_own_maps_are_trusted() -> void:
	check(HammeriteMapFile.read(CASES + "thin_brushes.map").resource.trusted)
	check(not read_text(world()).trusted and not HammeriteMap.new().trusted)


func test_maps_are_read_on_many_threads_at_once() -> void:
	var path := write_file("level.map", world(cube().repeat(50)) + entity_text("odd"))
	var reports := []
	reports.resize(16)
	var read := func(index): reports[index] = HammeriteMapFile.read(path)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(read, 16))
	for report in reports:
		check_eq(report.resource.entities[0].brushes.size(), 50)
	var map_3d := new_map_3d()
	map_3d.map = reports[0].resource
	check_eq(map_3d.build(), OK)


func test_typed_collections_are_take_calls() -> void:
	var typed: Dictionary[String, int] = {"a": 1}
	var map := HammeriteMap.new()
	map.custom_data = typed
	map.custom_data["b"] = 2
	map.entities[0].set_property("table", typed)
	check_eq([map.custom_data, map.entities[0].get_property("table")], [typed, typed])
	check_eq(typed.size(), 2)


func test_a_brush_and_a_patch_are_moved() -> void:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(CASES + "patch_between_brushes.map"), OK)
	var before := drawn_bounds(map_3d)
	var worldspawn := map_3d.map.entities[0]
	for part in Array(worldspawn.brushes) + Array(worldspawn.patches):
		part.translate(Vector3(1, 2, 3))
	await frames()
	check_near(drawn_bounds(map_3d), AABB(before.position + Vector3(1, 2, 3), before.size), 0.001)
	expect_error("cannot be moved")
	worldspawn.brushes[0].translate(Vector3.INF)
