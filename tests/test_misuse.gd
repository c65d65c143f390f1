extends "res://tests/light/light_case.gd"
## Mistakes in a game's scripts give errors, and never end the game.


func test_a_typed_dictionary_in_place_of_any_argument_is_an_error() -> void:
	var typed: Dictionary[String, int] = {"next": 1}
	var map_3d := build_text(world(cube()))
	var objects := [
		map_3d,
		map_3d.map,
		map_3d.settings,
		map_3d.map.entities[0],
		world_node(map_3d),
		HammeriteDataFile
	]
	var calls_made := 0
	expect_error("argument")
	if not OS.is_debug_build():
		expect_error("has the wrong type")
	for object: Object in objects:
		for method in ClassDB.class_get_method_list(object.get_class(), true):
			var takes: int = method.args[0].type if method.args else TYPE_NIL
			if takes in [TYPE_NIL, TYPE_DICTIONARY] or method.flags & METHOD_FLAG_VIRTUAL:
				continue
			var wrong_values := [typed] if takes >= TYPE_ARRAY else [typed, [typed]]
			for wrong in wrong_values:
				object.callv(method.name, method.args.map(func(_it): return wrong))
				calls_made += 1
	map_3d.set(&"map", typed)
	check(calls_made > 100 and map_3d.map != null)


func test_a_typed_dictionary_within_an_argument_is_harmless() -> void:
	var typed: Dictionary[String, int] = {"next": 1}
	var settings := HammeriteMapSettings.new()
	settings.set(&"texture_rules", [typed])
	settings.set(&"texture_dirs", [typed])
	check_eq([settings.texture_rules.size(), settings.texture_dirs.size()], [0, 1])


func test_a_stock_entity_with_no_entity_survives_every_call() -> void:
	var gizmos := HammeriteGizmoBuffer.new()
	gizmos.picked = true
	for type in HammeriteEntityTypes.get_types():
		if (
			not type.entity_script
			or not type.entity_script.resource_path.begins_with("res://addons/")
		):
			continue
		var built := build_one(type.classname, {}, cube() if type.is_brush() else "")
		built.set_entity(null)
		var by_hand: Node3D = type.entity_script.new()
		add_child(by_hand)
		for node: Node3D in [built, by_hand]:
			for key in type.get_property_keys():
				node.apply_entity_property(key, type.get_default(key))
			for call in [
				"update_properties", "get_aabb", "start_simulation", "get_runtime_properties"
			]:
				node.call(call)
			node.draw_editor_gizmos(gizmos)
			for handle in node.get_editor_handles():
				node.move_editor_handle(handle.id, Vector3.ONE)
			node.trigger(null)
			var inputs := type.get_inputs()
			for method in type.entity_script.get_script_method_list():
				if method.name in inputs and method.args.size() == method.default_args.size():
					node.call(method.name)
			node.reset_simulation()
			node.stop_simulation()
		check(built.entity == null, type.classname)
		await physics_frames(1)
		by_hand.free()
		built.get_map_3d().free()


func test_a_level_goes_on_after_any_of_its_nodes_is_freed() -> void:
	var group := {"_tb_type": "_tb_group", "_tb_id": 1, "_tb_name": "crates"}
	var text := lit_room() + entity_text("func_wall", {}, cube(Vector3.ONE))
	text += entity_text("func_group", group, cube(Vector3(0, 0, 3)))
	var map_3d := unbaked(text)
	map_3d.settings.group_nodes = true
	map_3d.settings.luxel_size = 4.0
	var ends := []
	map_3d.baked.connect(ends.append.bind("baked"))
	map_3d.build()
	for index in live_nodes(map_3d).size():
		build_text(text, map_3d)
		var node: Node = live_nodes(map_3d)[index]
		var what := str(map_3d.get_path_to(node))
		node.free()
		ends.clear()
		check_eq([map_3d.bake_lighting(), ends], [OK, ["baked"]], what)
		for entity in map_3d.map.entities.filter(func(it): return it.get_brush_count() > 0):
			entity.add_brush(HammeriteBrush.box(AABB(Vector3(2, 2, 2), Vector3.ONE), "new"))
		await frames(1)
		map_3d.get_surface_at(Vector3.ZERO, Vector3.UP)
		map_3d.clear_lighting()
		map_3d.reset_simulation()


func test_a_level_is_refused_to_other_threads() -> void:
	var map_3d := baked(lit_room({"targetname": "lamp"}))
	var lamp := map_3d.get_baked_light(map_3d.map.entities[1])
	var ask := func() -> Array:
		lamp.modulation = 0.0
		return [
			map_3d.get_surface_at(Vector3(1, 0, 1), Vector3.UP),
			map_3d.sample_light(SPOT, Vector3.UP)
		]
	expect_error("on the main thread")
	var thread := Thread.new()
	thread.start(ask)
	check_eq([thread.wait_to_finish(), lamp.modulation], [[null, Color.BLACK], 1.0])


func test_a_thread_saves_a_map_while_it_is_edited() -> void:
	var map_3d := build_text(lit_room())
	var map := map_3d.map
	var paths := [write_file("a.hmap", ""), write_file("a.map", "")]
	var save := func() -> Array:
		var errors := []
		for _turn in 40:
			errors.append(HammeriteDataFile.write(map, paths[0]))
			errors.append(HammeriteMapFile.write(map, paths[1]).error)
		return errors.filter(func(error): return error)
	var thread := Thread.new()
	thread.start(save)
	var edits := 0
	while thread.is_alive():
		var entity := HammeriteEntity.new()
		map.add_entity(entity)
		map.entities[1].set_property(&"count", edits)
		map.remove_entity(entity)
		edits += 1
		if edits % 200 == 0:
			await frames(1)
	check_eq(thread.wait_to_finish(), [])
	check(edits > 0 and HammeriteDataFile.read(paths[0]).entities.size() in [2, 3])
