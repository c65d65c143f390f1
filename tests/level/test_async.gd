extends "res://tests/level/async_case.gd"
## Background loads that run to their end.


func test_it_gives_the_same_level_and_reports_its_progress() -> void:
	var map_3d := loaded(other_path)
	map_3d.load_map_async(path)
	var results := record_results(map_3d)
	var stages := {}
	var fractions := []
	var note := func(stage: String, fraction: float) -> void:
		stages[stage] = true
		fractions.append(fraction)
	map_3d.build_progress.connect(note)
	check_same(describe(map_3d), other, "nothing happens before it returns")
	stalls = true
	await wait_for_results(results)
	check_same(describe(map_3d), expected)
	check(map_3d.is_simulating())
	check_eq(stages.keys(), ["read", "geometry", "nodes", "done"])
	check_eq([fractions[0], fractions[-1]], [0, 1])
	check(fractions.size() > 4, "the nodes report as they are made")
	for index in fractions.size() - 1:
		check(fractions[index] < fractions[index + 1], str(fractions))
	await frames(5)
	check_eq(results, ["built"])


func test_each_kind_of_file_gives_the_same_level_and_warnings() -> void:
	var saved := path.get_basename() + ".hmap"
	loaded(path).save_map(saved)
	var cases := ["vmf_turned_instance.vmf", "patch_between_brushes.map", "open_brush.map"]
	for file: String in cases.map(func(case): return CASES + case) + [saved]:
		var map_3d := new_map_3d()
		var results := record_results(map_3d)
		map_3d.load_map_async(file)
		await wait_for_results(results)
		var fresh := loaded(file)
		check_same(describe(map_3d), describe(fresh), file)
		check_eq([results, map_3d.warnings], [["built"], fresh.warnings], file)


func test_a_map_that_was_just_set_is_built_once() -> void:
	var map_3d := new_map_3d()
	var results := record_results(map_3d)
	map_3d.map = HammeriteMapFile.read(path).resource
	map_3d.build_async()
	await wait_for_results(results)
	await frames(5)
	check_eq(results, ["built"])
	check_same(describe(map_3d), expected)


func test_a_failure_keeps_the_old_level_running() -> void:
	var map_3d := loaded(path)
	var nodes := live_nodes(map_3d)
	var map := map_3d.map
	var results := record_results(map_3d)
	for bad in [path + ".gone", write_file("bad.map", "{ ( 1"), write_file("bad.hmap", "{")]:
		map_3d.load_map_async(bad)
		await wait_for_results(results)
		await frames()
		check_eq(results, [map_3d.error])
		check_has(results, bad.get_file())
		check_eq([live_nodes(map_3d), map_3d.map, map_3d.is_simulating()], [nodes, map, true])
		results.clear()
	var empty := new_map_3d()
	results = record_results(empty)
	empty.build_async()
	await wait_for_results(results)
	check_has(results, "no map")


func test_outside_the_tree_it_starts_when_it_enters() -> void:
	var map_3d := HammeriteMap3D.new()
	var results := record_results(map_3d)
	map_3d.load_map_async(path)
	await wait_for_results(results)
	check(not map_3d.is_simulating())
	add_child(map_3d)
	await frames()
	check_eq([results, map_3d.is_simulating()], [["built"], true])
	check_same(describe(map_3d), expected)


func test_it_goes_on_while_the_tree_is_paused() -> void:
	get_tree().paused = true
	var map_3d := new_map_3d()
	var results := record_results(map_3d)
	map_3d.load_map_async(path)
	await wait_for_results(results)
	check_same(describe(map_3d), expected)


func test_leaving_the_tree_at_any_frame() -> void:
	var leave := func(map_3d: HammeriteMap3D, results: Array) -> void:
		remove_child(map_3d)
		await slow_frame()
		add_child(map_3d)
		await wait_for_results(results)
		check_eq([results, map_3d.is_simulating()], [["built"], true])
		check_same(describe(map_3d), expected)
	await at_every_frame(leave)


func test_edits_at_any_frame_are_followed() -> void:
	var edit := func(map_3d: HammeriteMap3D, results: Array) -> void:
		var map := map_3d.map
		map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.UP, Vector3.ONE), "new"))
		map.entities[-1].set_property(&"origin", Vector3.ONE)
		map.remove_entity(map.entities[1])
		await wait_for_results(results)
		await frames()
		check_eq(results, ["built"])
		check_matches_fresh_build(map_3d)
	await at_every_frame(edit)


func test_the_worlds_mesh_instance_can_be_read_at_any_frame() -> void:
	var area := drawn_area(loaded(path))
	var read := func(map_3d: HammeriteMap3D, results: Array) -> void:
		if world_node(map_3d):
			world_node(map_3d).get_mesh_instance()
		await wait_for_results(results)
		check_near(world_node(map_3d).mesh_instance.get_aabb().size.x, ISLAND_SPACING + 4)
		check_near(drawn_area(map_3d), area)
	await at_every_frame(read)


func test_edits_of_the_map_that_is_being_built_again_are_followed() -> void:
	var map_3d := loaded(path)
	var results := record_results(map_3d)
	map_3d.build_async()
	var count := 0
	while results.is_empty():
		count += 1
		map_3d.map.entities[0].get_brush(0).faces[0].texture = "paint%d" % count
		await slow_frame()
	await frames()
	check(surface_named(map_3d, "paint%d" % count))
	check_matches_fresh_build(map_3d)


func test_an_editor_that_opens_or_closes_at_any_frame() -> void:
	define("HammeriteBrushEntityStaticBody3D", "var active\nfunc _set_editor_active(a): active = a")
	var toggle := func(map_3d: HammeriteMap3D, results: Array) -> void:
		stalls = true
		for active in [true, false]:
			map_3d.editor_active = active
			await slow_frame()
		stalls = false
		await wait_for_results(results)
		check_eq(map_3d.get_node("probe").active, false)
	await at_every_frame(toggle)


func test_running_stock_entities_make_way_over_frames() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = DemoOptions.new([]).texture_dirs
	var visitor: Node3D = preload("res://player/player.tscn").instantiate()
	add_child(visitor)
	map_3d.level_change_requested.connect(func(_path, _landmark, _activator): pass)
	for group_nodes in [false, true]:
		map_3d.settings.group_nodes = group_nodes
		map_3d.load_map(DemoOptions.DEMO_LEVEL)
		for entity in map_3d.map.entities:
			var node := map_3d.get_entity_node(entity)
			if node and node.can_trigger():
				node.trigger(null)
			if node is Area3D:
				visitor.global_position = node.global_position
		await physics_frames(5)
		var results := record_results(map_3d)
		map_3d.load_map_async(other_path)
		stalls = true
		await wait_for_results(results)
		stalls = false
		check_eq([results, other_warnings(map_3d.warnings)], [["built"], []])
		check_same(describe(map_3d), other)
