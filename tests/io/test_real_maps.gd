extends "res://tests/io/io_case.gd"
## Other people's maps play on the stock entities.


func _load(file: String) -> bool:
	if corpus().is_empty():
		skip("HAMMERITE_CORPUS is not set")
		return false
	map_3d = new_map_3d()
	check_eq(map_3d.load_map(corpus().path_join("maps").path_join(file)), OK)
	return true


func _all(kind: Variant) -> Array:
	return map_3d.get_children().filter(func(child): return is_instance_of(child, kind))


func test_e1m1s_first_door_opens_for_the_player_and_its_buttons_work() -> void:
	if not _load("standard/id_e1m1.map"):
		return
	var start: Vector3 = _all(HammeriteInfoPlayerStart)[0].position
	var doors := _all(HammeriteFuncDoor)
	doors.sort_custom(
		func(a, b): return a.position.distance_to(start) < b.position.distance_to(start)
	)
	var player := visitor(start)
	await seconds(0.3)
	check_eq(doors.filter(func(door): return door.progress > 0), [])
	player.position = doors[0].position.move_toward(start, 1.5)
	await seconds(0.6)
	check_eq([doors[0].progress, doors[1].progress], [1, 1])

	var pressed := 0
	for button in _all(HammeriteFuncButton).filter(func(it): return it.health == 0):
		var movers := map_3d.find_entity_nodes(button.entity.get_property("target"))
		for mover in movers.filter(func(it): return it is HammeriteMover):
			map_3d.reset_simulation()
			var before: Vector3 = mover.position
			player.position = button.position
			await seconds(0.5)
			check(mover.position != before, button.entity.get_location())
			pressed += 1
	check(pressed >= 2)


func test_a_source_maps_connections_load_and_fire() -> void:
	if not _load("vmf/Hammerous_course_v01.vmf"):
		return
	var is_stock := func(it): return it.get_script() != null
	var traced := []
	map_3d.input_called.connect(func(a, b, c, d, _e, _f): traced.append([a, b, c, d]))
	var counts := {"loaded": 0, "fired": 0}
	for entity in map_3d.map.entities:
		var sender := map_3d.get_entity_node(entity)
		for wire in entity.connections:
			counts.loaded += 1
			for receiver in map_3d.find_entity_nodes(wire.target, sender).filter(is_stock):
				if not is_stock.call(sender):
					continue
				var line := '"%s": ' % wire.output
				var problems := Array(map_3d.check_wiring())
				check(
					not problems.any(
						func(it): return line + "the entity has no" in it and entity.classname in it
					)
				)
				map_3d.reset_simulation()
				traced.clear()
				map_3d.fire_output(sender, wire.output)
				await seconds(wire.delay + 0.04 if wire.delay else 0)
				check([sender, wire.output, receiver, wire.input] in traced, entity.get_location())
				counts.fired += 1
	check_eq(counts.loaded, 100)
	check(counts.fired >= 45, str(counts))
