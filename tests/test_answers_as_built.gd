extends "res://tests/map_case.gd"
## What a map's data says of how it is built.


func test_the_kind_of_collision_follows_the_type_and_the_settings() -> void:
	var text := world(cube()) + entity_text("info_target")
	for classname in ["func_detail", "func_wall", "trigger_once", "func_illusionary", "unknown"]:
		text += entity_text(classname, {}, cube())
	var level := new_map_3d()
	var kind_of := func(it: HammeriteEntity) -> int:
		return int(it.is_convex()) + 2 * int(it.is_concave())
	check_eq(build_text(text, level).map.entities.map(kind_of), [1, 0, 1, 1, 1, 0, 1])
	level.settings.collision = 2
	level.build()
	check_eq(level.map.entities.map(kind_of), [2, 0, 2, 2, 1, 0, 2])
	var wall := level.get_entity_node(level.map.entities[3])
	check(wall.collision_shapes[0].shape is ConcavePolygonShape3D)
	check_eq(wall.collision_shapes.map(func(it): return it.shape), wall.shapes)


func test_smoothing_follows_the_keys_the_world_and_the_settings() -> void:
	var text := world(cube(), {"_phong": 1, "_phong_angle": 30})
	for keys: Dictionary in [{}, {"_phong": 0}, {"_phong_angle": 100}]:
		text += entity_text("func_wall", keys, cube(Vector3.ONE * 4))
	var level := build_text(text)
	var entities := level.map.entities
	check_eq(entities.map(func(it): return it.is_smooth_shaded()), [true, true, false, true])
	check_eq(entities.map(func(it): return it.get_smoothing_angle()), [30.0, 30.0, 89.0, 100.0])
	var face := entities[3].brushes[0].faces[0]
	for corner in 4:
		check_near(face.normals[corner], (face.vertices[corner] - Vector3.ONE * 4.5).normalized())
	check_near(entities[1].brushes[0].faces[0].normals[0], face.plane.normal)
	entities[3].set_property(&"_phong_angle", 45)
	check_near(face.normals[0], face.plane.normal)
	level.settings.smoothing = false
	level.build()
	check(not entities[0].is_smooth_shaded())


func test_the_brushes_of_a_group_are_smoothed_by_its_keys_and_it_knows_its_parent() -> void:
	var keys := {
		"_tb_type": "_tb_group", "_tb_name": "a", "_tb_id": 2, "_tb_layer": 1, "_phong_angle": 100
	}
	var layer := entity_text("func_group", {"_tb_type": "_tb_layer", "_tb_name": "b", "_tb_id": 1})
	var map := read_text(world() + layer + entity_text("func_group", keys, cube()))
	check_eq(map.groups.map(func(it): return it.parent_id), [-1, 1])
	var face := map.entities[0].brushes[0].faces[0]
	check_near(face.normals[0], (face.vertices[0] - Vector3.ONE / 2).normalized())


func test_properties_has_typed_values_and_defaults() -> void:
	var entity := (
		read_text(world() + entity_text("func_door", {"speed": 64, "odd": 3}, cube())).entities[1]
	)
	check_eq(
		[entity.properties.speed, entity.properties.odd, entity.properties.locked],
		[2.0, "3", false]
	)
	check(entity.properties.is_read_only())
