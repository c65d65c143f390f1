extends "res://tests/entities/entity_case.gd"
## A brush type's options, and how a map follows edits and moves.


func test_the_parts_are_there_before_the_first_hook() -> void:
	var body := "var seen\nfunc set_map_3d(_map): seen = [mesh_instance != null, shapes.size()]"
	for base in BRUSH_BASES:
		define(base, body)
		var node := build_probe(base)
		check_eq([node.seen, node.occluder], [[not node is Area3D, 1], null], base)


func test_collision() -> void:
	var classes := [[], ["BoxShape3D"], ["ConcavePolygonShape3D"]]
	for base in BRUSH_BASES:
		for collision in 3:
			define(base).collision = collision
			var node := build_probe(base)
			var convex_only := node is Area3D or node is RigidBody3D
			var found: Array = Array(node.shapes).map(func(shape): return shape.get_class())
			check_eq(found, classes[mini(collision, 1) if convex_only else collision], base)


func test_pivots() -> void:
	var pivots := {
		HammeriteEntityType.PIVOT_AUTOMATIC: Vector3(0, 4, 0),
		HammeriteEntityType.PIVOT_CENTER: Vector3(1, 2, 3),
		HammeriteEntityType.PIVOT_MIN: Vector3(0.5, 1.5, 2.5),
		HammeriteEntityType.PIVOT_MAX: Vector3(1.5, 2.5, 3.5),
		HammeriteEntityType.PIVOT_AVERAGE: Vector3(1, 2, 3),
		HammeriteEntityType.PIVOT_ORIGIN_KEY: Vector3(0, 4, 0),
		HammeriteEntityType.PIVOT_RELATIVE: Vector3(1, 6, 3),
		HammeriteEntityType.PIVOT_MAP_ORIGIN: Vector3.ZERO,
	}
	for pivot in pivots:
		define(BRUSH_BASES[0]).pivot = pivot
		var map_3d := build_text(probe_text(BRUSH_BASES[0]))
		# In a Quake map's text, this key would move the brushes too.
		map_3d.map.entities[1].set_property(&"origin", "0 0 128")
		map_3d.build()
		var node := map_3d.get_entity_node(map_3d.map.entities[1])
		check_eq(node.position, pivots[pivot], str(pivot))
		check_near(drawn_bounds(node).get_center(), Vector3(1, 2, 3), 0.001, str(pivot))


func test_a_new_origin_leaves_the_brushes_where_they_are() -> void:
	for pivot in [HammeriteEntityType.PIVOT_AUTOMATIC, HammeriteEntityType.PIVOT_CENTER]:
		define(BRUSH_BASES[0]).pivot = pivot
		var node := build_probe(BRUSH_BASES[0])
		node.entity.set_property(&"origin", Vector3.UP)
		await frames(1)
		check_near(drawn_bounds(node).get_center(), Vector3(1, 2, 3))
		check_eq(node.position, Vector3(1, 2, 3) if pivot else Vector3.UP)


func test_a_turned_node_keeps_its_brushes_as_drawn() -> void:
	var type := define(BRUSH_BASES[1])
	type.turns = true
	type.pivot = HammeriteEntityType.PIVOT_MIN
	var node := build_probe(BRUSH_BASES[1], {"angle": "30"})
	check(not node.basis.is_equal_approx(Basis()))
	check_near(drawn_bounds(node), AABB(Vector3(0.5, 1.5, 2.5), Vector3.ONE))


func test_shadows_occluder_and_layers() -> void:
	for base in BRUSH_BASES:
		var type := define(base)
		type.drawn = true
		type.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		type.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
		type.occluder = true
		type.render_layers = 4
		type.collision_layer = 8
		type.collision_mask = 16
		type.collision_priority = 2
		type.collision_margin = 0.125
		var node := build_one("probe", {}, box(Vector3.ZERO, Vector3.ONE * 256))
		var mesh: MeshInstance3D = node.mesh_instance
		check_eq([mesh.cast_shadow, mesh.gi_mode, mesh.layers], [0, 0, 4], base)
		check_eq([node.collision_layer, node.collision_mask, node.collision_priority], [8, 16, 2])
		check_eq(node.shapes[0].margin, 0.125)
		check(node.occluder is OccluderInstance3D, base)


func test_a_type_may_join_the_world() -> void:
	define(BRUSH_BASES[0]).joins_world = true
	var map_3d := build_text(probe_text(BRUSH_BASES[0]))
	check_eq(map_3d.get_entity_node(map_3d.map.entities[1]), null)
	check_near(drawn_area(map_3d), 6)


func test_mesh_metadata() -> void:
	define(BRUSH_BASES[0])
	var data: Dictionary = build_probe(BRUSH_BASES[0]).mesh_metadata
	check_eq([data.texture_names, data.textures.size(), data.vertices.size()], [["wall"], 12, 36])
	check_eq(data.shape_faces, [range(12)])
	for index in 12:
		check_near(data.positions[index].dot(data.normals[index]), 0.5)


func test_brush_edits_reshape_the_same_node() -> void:
	for base in BRUSH_BASES:
		var node := bare(base)
		node.set("freeze", true)
		var brush := HammeriteBrush.box(AABB(Vector3(2.5, 1.5, 2.5), Vector3.ONE), "wall")
		node.entity.add_brush(brush)
		await frames(1)
		check_eq([node.shapes.size(), node.position], [2, Vector3(2, 2, 3)], base)
		brush.omit = true
		await frames(1)
		check_eq([node.shapes.size(), node.position], [1, Vector3(1, 2, 3)], base)


func test_removed_and_omitted_entities_lose_their_nodes() -> void:
	for base in BASES:
		var node := bare(base)
		var map_3d: HammeriteMap3D = node.get_map_3d()
		var entity: HammeriteEntity = node.entity
		var edits := [
			entity.set_omit.bind(true),
			entity.set_omit.bind(false),
			map_3d.map.remove_entity.bind(entity),
			map_3d.map.add_entity.bind(entity),
		]
		for index in edits.size():
			edits[index].call()
			await frames(1)
			check_eq(map_3d.get_entity_node(entity) != null, index % 2 == 1, base)
			check_eq(map_3d.get_child_count(), 1 + index % 2)


func test_a_reset_builds_again_what_was_freed() -> void:
	var node := bare(BASES[0], {"targetname": "a"})
	var map_3d: HammeriteMap3D = node.get_map_3d()
	node.free()
	map_3d.map.rewire_objects()
	await frames()
	check_eq(map_3d.find_entity_nodes("a"), [], "an edit does not")
	map_3d.reset_simulation()
	check_eq(map_3d.find_entity_nodes("a").size(), 1)


func test_a_map_built_outside_the_tree_starts_when_it_enters() -> void:
	define_recorder(BASES[0])
	var map_3d := build_text(probe_text(BASES[0]), HammeriteMap3D.new())
	check_eq(take_hook_names()[-1], "_set_editor_active")
	add_child(map_3d)
	check_eq(calls, [["_start_simulation", true]])


func test_a_moved_map_takes_its_bodies_along() -> void:
	for base in BASES.slice(1):
		define(base, "func _init(): set('gravity_scale', 0)")
		var node := build_probe(base)
		var map_3d: HammeriteMap3D = node.get_map_3d()
		if base in POINT_BASES:
			node.add_child(CollisionShape3D.new())
			node.get_child(0).shape = BoxShape3D.new()
		for wait in [frames, physics_frames]:
			await wait.call(3)
			map_3d.position.x += 20
			map_3d.rotate_y(PI / 2)
			await physics_frames(3)
			check_near(node.transform, Transform3D(Basis(), Vector3(1, 2, 3)), 0.01, base)
			var query := PhysicsPointQueryParameters3D.new()
			query.position = map_3d.transform * Vector3(1, 2, 3)
			query.collide_with_areas = true
			var hits := node.get_world_3d().direct_space_state.intersect_point(query)
			check_eq(hits.map(func(hit): return hit.collider), [node], base)
		map_3d.free()
