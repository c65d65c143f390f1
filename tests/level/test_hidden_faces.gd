extends "res://tests/level/level_case.gd"
## What is drawn, and in which nodes.

## Square metres of the room's walls: their inside, their outside, and all of their faces.
const INSIDE := 96.0
const OUTSIDE := 150.0
const WHOLE := 360.0


func test_each_mode_draws_less_and_collides_the_same() -> void:
	var areas := {KEEP: WHOLE, COVERED: INSIDE + OUTSIDE, UNREACHABLE: INSIDE}
	for mode: int in areas:
		var map_3d := build_text(room_text(), with_faces(mode))
		check_near(drawn_area(map_3d), areas[mode], 0.01, "mode %d" % mode)
		check_eq([other_warnings(map_3d.warnings), map_3d.get_leak_path()], [[], []])
		check_eq(world_node(map_3d).shapes.size(), 6)
		check(map_3d.get_surface_at(Vector3(2, 4.5, 2), Vector3.UP), "the roof is still known")
	check_eq(HammeriteMapSettings.new().hidden_faces, COVERED)


func test_a_leak_keeps_the_outside_and_is_shown() -> void:
	var map_3d := build_text(room_text(false), with_faces(UNREACHABLE))
	check_near(drawn_area(map_3d), drawn_area(build_text(room_text(false))))
	check_eq(other_warnings(map_3d.warnings).size(), 1)
	check_has(map_3d.warnings, "level.map:%d: " % (room_text(false).split("\n").rfind("{") + 1))
	check_has(map_3d.warnings, "the map leaks")
	var path := map_3d.get_leak_path()
	check_near(path[0], Vector3(2, 3, 1), 0.001, "it starts at the entity")
	check(not drawn_bounds(map_3d).has_point(path[-1]), "it ends outside")
	await physics_frames()
	for index in path.size() - 1:
		check_eq(ray(path[index], path[index + 1]), {}, "it passes through no wall")
	map_3d.position.x = 9
	check_eq(map_3d.get_leak_path(), path, "it is in the node's own space")

	var ceiling := HammeriteBrush.box(AABB(Vector3(0, 4, 0), Vector3(4, 1, 4)), "wall")
	map_3d.map.entities[0].add_brush(ceiling)
	map_3d.build()
	check_eq([other_warnings(map_3d.warnings), map_3d.get_leak_path()], [[], []])
	check_near(drawn_area(map_3d), INSIDE, 0.01)


func test_there_is_no_leak_without_a_search_or_a_level() -> void:
	check_eq(build_text(room_text(false)).get_leak_path(), [])
	var map_3d := build_text(room_text(false), with_faces(UNREACHABLE))
	map_3d.clear()
	check_eq(map_3d.get_leak_path(), [])
	build_text(world(cube()), map_3d)
	check_has(map_3d.warnings, "no point entity")
	check_near(drawn_area(map_3d), 6.0)


func test_far_brushes_are_in_meshes_of_their_own() -> void:
	var map_3d := build_text(world(islands()))
	var corners := []
	for instance: MeshInstance3D in live_nodes(map_3d, "MeshInstance3D"):
		check_eq(instance.mesh.get_surface_count(), 1)
		if instance.mesh.surface_get_name(0) == "floor":
			check_near(instance.get_aabb().size, Vector3(4, 1, 4))
			corners.append(instance.get_aabb().position)
	corners.sort()
	check_eq(corners, [0, 1, 2].map(func(index): return Vector3(index * ISLAND_SPACING, -1, 0)))
	var floors := surfaces(map_3d).filter(func(surface): return surface.name == "floor")
	check(floors[0].material != null and floors[0].material == floors[2].material)


func test_the_occluder_has_only_large_opaque_faces() -> void:
	var fence := box(Vector3(0, 0, 256), Vector3(128, 128, 288), "{fence")
	var slab := box(Vector3(0, 0, -32), Vector3(128, 128, 0))
	var map_3d := build_text(world(slab + fence + cube(Vector3(0, 4, 0))))
	var points: PackedVector3Array = world_node(map_3d).occluder.occluder.get_vertices()
	var bounds := AABB(points[0], Vector3.ZERO)
	for point in points:
		bounds = bounds.expand(point)
	check_near(bounds, AABB(Vector3.DOWN, Vector3(4, 1, 4)))
	map_3d.map.entities[0].get_brush(0).omit = true
	await frames()
	check_eq(live_nodes(map_3d, "OccluderInstance3D"), [])
	map_3d.settings.occluders = false
	check_eq(world_node(build_text(world(slab), map_3d)).occluder, null)


func test_the_worlds_mesh_instance_has_all_of_its_walls() -> void:
	var map_3d := build_text(world(islands()))
	var area := drawn_area(map_3d)
	var before := describe(map_3d)
	var whole: MeshInstance3D = world_node(map_3d).mesh_instance
	check_same(describe(map_3d), before, "reading it changes nothing")
	check_eq([whole.get_aabb().size.x, whole.mesh.get_surface_count()], [2 * ISLAND_SPACING + 4, 2])
	check_eq(world_node(map_3d).mesh_instance, whole)
	check_near(drawn_area(map_3d), area)

	map_3d.map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.UP * 99, Vector3.ONE), "new"))
	await frames()
	check_eq(world_node(map_3d).mesh_instance.mesh.get_surface_count(), 3)
	check_matches_fresh_build(map_3d)


func test_a_script_gets_all_of_the_walls_while_the_level_is_built() -> void:
	var note := 'Engine.get_meta("probe_test").calls.append(%s.mesh_instance.get_aabb().size.x)'
	for hook in ["set_map_3d(_map)", "_enter_tree()", "_ready()", "_start_simulation()"]:
		var body := "func _can_simulate(): return true\nfunc %s: %s" % [hook, note % "self"]
		var script := compile("extends HammeriteBrushEntityStaticBody3D\n" + body)
		register("worldspawn", HammeriteEntityType.from_script(script))
		var map_3d := build_text(world(islands()))
		check_eq(live_nodes(map_3d, "MeshInstance3D").size(), 6, hook)
		var results := record_results(map_3d)
		map_3d.build_async()
		await wait_for_results(results)
		check_eq(calls, [2 * ISLAND_SPACING + 4, 2 * ISLAND_SPACING + 4], hook)
		calls.clear()
		HammeriteEntityTypes.unregister("worldspawn")
	define(POINT_BASES[0], "func _ready(): " + note % 'get_node("../worldspawn")')
	build_text(world(islands()) + entity_text("probe"))
	check_eq(calls, [2 * ISLAND_SPACING + 4])


func test_the_worlds_mesh_instance_can_be_read_as_the_level_leaves_the_tree() -> void:
	var map_3d := build_text(world(islands()))
	var node := world_node(map_3d)
	var area := drawn_area(map_3d)
	node.tree_exiting.connect(func(): calls.append(node.mesh_instance != null), CONNECT_ONE_SHOT)
	remove_child(map_3d)
	add_child(map_3d)
	await frames()
	check_eq(calls, [true])
	check_near(drawn_area(map_3d), area)
