extends "res://tests/navigation/navigation_case.gd"
## Where the navigation mesh is, and when it is made.

const CacheFile := preload("res://tests/level/cache_file.gd")


func test_a_level_has_none_unless_it_is_asked_for() -> void:
	await build(two_rooms(), null)
	await frames(3)
	check_eq(level.get_navigation_region(), null)


func test_paths_are_found_as_soon_as_the_signal_says_so() -> void:
	var mesh := agent()
	build_text(two_rooms(), new_level(mesh))
	check_eq(level.get_navigation_region(), null, "the load does not wait")
	check(level.is_navigation_out_of_date())
	var found := []
	level.navigation_updated.connect(func() -> void: found.append(connects()))
	await updated()
	check_eq(found, [true])
	check(not level.is_navigation_out_of_date())
	check_eq(mesh.get_polygon_count(), 0, "the game's resource is not changed")
	check_eq(level.get_child_count(), 2)
	for vertex in mesh_vertices():
		check_near(vertex.y, 0.0, 0.001, "it lies on the floor, and not on the roof")


func test_no_island_is_inside_a_solid() -> void:
	var pillar := box(Vector3(-240, -112, 0), Vector3(-112, 16, 128))
	var wall := entity_text("func_wall", {}, box(Vector3(112, -112, 0), Vector3(240, 16, 128)))
	await build(two_rooms(pillar) + wall)
	for x: int in [-176, 176]:
		check(not is_on_mesh(Vector3(x, -48, 0)))
		check(is_on_mesh(Vector3(x, -48, 128)))


func test_clip_brushes_stop_agents() -> void:
	for texture: String in ["monsterclip", "clip"]:
		await build(two_rooms(doorway(texture)))
		check(not connects(), texture)
	level.settings.player_clip_layer = 2
	level.settings.navigation_mesh.geometry_collision_mask = 1
	level.build()
	await settle()
	check(connects(), "the agent does not scan the layer of player clip")


func test_agents_wade_through_water_and_keep_out_of_lava() -> void:
	for texture: String in ["*water", "*lava", "*slime"]:
		await build(two_rooms(box(Vector3(32, -128, 0), Vector3(96, 128, 4), texture)))
		check_eq(connects(), texture == "*water", texture)
		check(is_on_mesh(EAST))


func test_it_follows_edits_and_the_level_s_node() -> void:
	await build(two_rooms())
	var wall := HammeriteBrush.box(AABB(Vector3(-2, 0, 0), Vector3(4, 4, 0.25)), "wall")
	level.map.entities[0].add_brush(wall)
	await updated()
	check(not connects())
	level.map.entities[0].remove_brush(wall)
	level.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(100, 7, -30))
	await updated()
	check(connects())


func test_stairs_across_tiles_connect_at_any_cell_size() -> void:
	var stairs := ""
	for step in 6:
		stairs += box(Vector3(step * 20 - 70, -128, 0), Vector3(256, 128, step * 16 + 16))
	for cells: Vector2 in [Vector2(0.25, 0.25), Vector2(0.1, 0.07), Vector2(0.33, 0.1)]:
		var mesh := agent()
		mesh.cell_size = cells.x
		mesh.cell_height = cells.y
		mesh.agent_max_climb = 0.6
		await build(two_rooms(stairs), mesh)
		check(connects(Vector3(-200, -90, 0), Vector3(200, 90, 96)), str(cells))
	check_eq(NavigationServer3D.map_get_cell_size(navigation_map()), 0.25)


func test_a_baking_box_limits_it() -> void:
	var mesh := agent()
	mesh.filter_baking_aabb = AABB(Vector3(-10, -1, -10), Vector3(20, 5, 10))
	await build(two_rooms(), mesh)
	check(is_on_mesh(WEST) and not is_on_mesh(EAST))


func test_a_huge_map_and_a_bad_parameter_give_a_warning() -> void:
	await build(world(box(Vector3(-1e5, -1e5, -16), Vector3(1e5, 1e5, 0))))
	check_has(level.warnings, "max_navigation_cells")
	check_eq(level.get_navigation_region(), null)
	var mesh := agent()
	mesh.agent_radius = 1000.0
	await build(two_rooms(), mesh)
	await frames()
	check_has(level.warnings, "its agent_radius must be from 0 to 25")


func test_a_level_may_end_at_any_moment() -> void:
	for delay in 4:
		build_text(two_rooms(), new_level())
		await frames(delay)
	level.navigation_updated.connect(level.clear)
	await updated()
	await frames()
	check_eq(level.get_child_count(true), 0)


func test_the_cache_holds_it_and_a_stale_one_is_ignored() -> void:
	var file := write_file("level.txt", "").get_basename() + ".hmap"
	var cache := file.get_basename() + ".hcache"
	build_text(two_rooms(), new_level(null)).save_map(file)
	var plain_size := FileAccess.get_file_as_bytes(cache).size()
	check_eq(build_text(two_rooms(), new_level()).save_map(file, true), OK)
	var saved := FileAccess.get_file_as_bytes(cache)
	check(saved.size() > plain_size + 100)
	await settle()
	var vertices := mesh_vertices()
	check_eq(new_level().load_map(file), OK)
	await settle()
	check_eq(mesh_vertices(), vertices)

	build_text(two_rooms(doorway()), new_level(null)).save_map(file, true)
	for bytes: PackedByteArray in [saved, saved.slice(0, -20)]:
		write_file("level.hcache", bytes)
		check_eq(new_level().load_map(file), OK)
		await settle()
		check(is_on_mesh(WEST) and not connects())


func test_a_load_takes_its_tiles_from_the_cache() -> void:
	var file := write_file("level.txt", "").get_basename() + ".hmap"
	check_eq(build_text(two_rooms(), new_level()).save_map(file), OK)
	await settle()
	var baked := mesh_vertices()
	# The tiles come last, and end with whether their last triangle is kept.
	var payload := CacheFile.payload(file.get_basename() + ".hcache")
	payload[-4] ^= 1
	write_file("level.hcache", CacheFile.with_payload(payload))
	var triangle_count := level.get_navigation_region().navigation_mesh.get_polygon_count()
	check_eq(new_level().load_map(file), OK)
	await settle()
	check_eq(mesh_vertices(), baked, "an untrusted map ignores forged tiles")
	level.map.trusted = true
	level.build()
	await settle()
	check(level.get_navigation_region().navigation_mesh.get_polygon_count() != triangle_count)
