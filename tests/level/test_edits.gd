extends "res://tests/level/level_case.gd"
## After any edit a level is what a full build would give, and the rest of it is left alone.

const ROUNDS := 40

var _random := RandomNumberGenerator.new()


func test_far_chunks_keep_their_very_nodes() -> void:
	var map_3d := build_text(world(islands()) + entity_text("odd", {}, cube(Vector3.ONE * 9)))
	var before := live_nodes(map_3d)
	var meshes := surfaces(map_3d).map(func(surface): return surface.instance.mesh)
	map_3d.map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.ZERO, Vector3.ONE), "new"))
	await physics_frames()
	var made := live_nodes(map_3d).filter(func(node): return node not in before)
	check_eq(made.map(func(node): return str(node.name)).slice(0, 3), ["Mesh", "Mesh_2", "Mesh_3"])
	check_eq([made.size(), live_nodes(map_3d).size()], [4, before.size() + 1])
	for surface in surfaces(map_3d):
		check_eq(surface.instance.mesh in meshes, surface.instance not in made)
	check_near(ray_down(0, 0).position.y, 1.0)
	check_matches_fresh_build(map_3d)


func test_a_new_texture_leaves_the_bodies_alone() -> void:
	var map_3d := build_text(world(islands()))
	var bodies := live_nodes(map_3d, "StaticBody3D")
	for face in map_3d.map.entities[0].get_brush(1).faces:
		face.texture = "new"
	await frames()
	check_eq(live_nodes(map_3d, "StaticBody3D"), bodies)
	check_eq(map_3d.get_surface_at(Vector3(1.5, 1, 1.5), Vector3.UP).texture, "new")
	check_matches_fresh_build(map_3d)


func test_edits_of_brushes_alone_reach_each_of_their_entities() -> void:
	var detail := entity_text("func_detail", {}, cube(Vector3(2, 0, 1)))
	var map_3d := build_text(world(islands()) + detail + entity_text("odd", {}, cube(Vector3.UP)))
	for indices: Array in [[0], [1], [2], [2, 1, 2, 0]]:
		for index: int in indices:
			map_3d.map.entities[index].get_brush(0).translate(Vector3(0.25, 0.5, 0))
		await frames()
		check_matches_fresh_build(map_3d)


func test_another_edit_among_those_of_brushes_is_not_lost() -> void:
	var map_3d := build_text(world(islands()) + entity_text("a"))
	var brush := map_3d.map.entities[0].get_brush(0)
	for is_last in [false, true]:
		brush.translate(Vector3.UP)
		map_3d.map.entities[1].omit = not is_last
		if not is_last:
			brush.translate(Vector3.UP)
		await frames()
		check_matches_fresh_build(map_3d)


func test_a_world_that_is_emptied_and_filled() -> void:
	var map_3d := build_text(world(islands()))
	var full := describe(map_3d)
	for omit in [true, false]:
		for brush in map_3d.map.entities[0].brushes:
			brush.omit = omit
		await frames()
		check_eq(live_nodes(map_3d).size() == 1, omit)
	check_same(describe(map_3d), full)


func test_an_entity_that_comes_back_takes_its_place() -> void:
	var map_3d := build_text(world(cube()) + entity_text("a") + entity_text("b") + entity_text("c"))
	for omit in [true, false]:
		map_3d.map.entities[1].omit = omit
		map_3d.map.entities[2].omit = omit
		await frames()
		check_matches_fresh_build(map_3d)


func test_an_edit_of_a_sealed_map_loses_nothing_within_it() -> void:
	var map_3d := build_text(room_text(), with_faces(UNREACHABLE))
	var crate := HammeriteBrush.box(AABB(Vector3(2, 0, 2), Vector3.ONE), "crate")
	map_3d.map.entities[0].add_brush(crate)
	await frames()
	check(drawn_area(map_3d) >= 100.0 and surface_named(map_3d, "crate"))
	map_3d.build()
	check_near(drawn_area(map_3d), 100.0, 0.01)


func test_random_edits() -> void:
	await _edit_at_random(new_map_3d(), 1)


func test_random_edits_with_concave_collision() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.collision = HammeriteMapSettings.COLLISION_CONCAVE
	await _edit_at_random(map_3d, 2)


func test_random_edits_with_group_nodes() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.group_nodes = true
	await _edit_at_random(map_3d, 3)


func test_random_edits_in_an_editor() -> void:
	for group_nodes in [false, true]:
		var map_3d := new_map_3d()
		map_3d.settings.group_nodes = group_nodes
		map_3d.editor_active = true
		await _edit_at_random(map_3d, 4)


func _edit_at_random(map_3d: HammeriteMap3D, start: int) -> void:
	_random.seed = start
	var detail := entity_text("func_detail", {}, cube(Vector3(2, 0, 1)))
	build_text(world(islands()) + detail + entity_text("odd", {}, cube(Vector3(0, 2, 0))), map_3d)
	for _group in 2:
		map_3d.map.add_group(HammeriteGroup.new())
	for turn in ROUNDS:
		var what := "round %d: %s, %s" % [turn, _edit(map_3d.map), _edit(map_3d.map)]
		await frames()
		var fresh := fresh_build_of(map_3d)
		check_same(describe(map_3d), describe(fresh), what)
		check_eq(_tops(map_3d), _tops(fresh), what)
		fresh.free()
		if _failed:
			return


## Makes a random edit, and returns a description of it.
func _edit(map: HammeriteMap) -> String:
	var entity: HammeriteEntity = _pick(map.entities + [map.entities[0]])
	var brush: HammeriteBrush = _pick(entity.brushes)
	var group: HammeriteGroup = _pick(map.groups)
	var action: String = _pick(
		["add", "add", "remove", "paint", "omit", "hide", "join", "move", "group"]
	)
	match action if brush else "add":
		"add":
			var corner := Vector3(_pick([0, 1, 2, 5]) * ISLAND_SPACING, -1, 0) + _steps(0, 3)
			var texture: String = _pick(["floor", "crate", "*water", "clip", "{fence", "skip"])
			entity.add_brush(HammeriteBrush.box(AABB(corner, _steps(1, 3)), texture))
		"remove":
			entity.remove_brush(brush)
		"paint":
			_pick(brush.faces).texture = _pick(["floor", "other", "skip"])
		"omit":
			brush.omit = not brush.omit
		"hide":
			brush.visible = not brush.visible
		"join":
			brush.group = group
		"move":
			_pick(map.entities).add_brush(brush)
		"group":
			action += _edit_group(map, group)
	return action


func _edit_group(map: HammeriteMap, group: HammeriteGroup) -> String:
	var action: String = _pick([" added", " hidden", " omitted", " removed"]) if group else " added"
	match action:
		" added":
			map.add_group(HammeriteGroup.new())
			map.groups[-1].parent = group if _random.randf() < 0.5 else null
		" hidden":
			group.visible = not group.visible
		" omitted":
			group.omit = not group.omit
		" removed":
			map.remove_group(group)
	return action


## What get_surface_at() finds on top of each brush.
static func _tops(map_3d: HammeriteMap3D) -> Array:
	var found := []
	for entity in map_3d.map.entities:
		for brush in entity.brushes:
			var top := brush.get_aabb().get_center() + Vector3.UP * brush.get_aabb().size.y / 2
			var surface := map_3d.get_surface_at(top, Vector3.UP)
			found.append([surface.texture, surface.entity, surface.face] if surface else [])
	return found


func _pick(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()] if choices else null


func _steps(least: int, most: int) -> Vector3:
	var step := _random.randi_range.bind(least, most)
	return Vector3(step.call(), step.call(), step.call())
