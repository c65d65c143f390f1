extends "res://tests/io/io_case.gd"
## The stock brush entities that move. Each is a cube of one metre at the origin.

const MIDDLE := Vector3.ONE / 2


func _mover(classname: String, keys := {}, outputs := [], title := "m") -> String:
	var wires := outputs.map(func(output): return "%s:log,note,%s" % [output, output])
	return named(classname, title, wires, keys, cube()) + probe("log")


func _offset() -> Vector3:
	return map_3d.get_child(1).position - MIDDLE


func _rider() -> Visitor:
	var body := visitor(Vector3(0.5, 1.21, 0.5))
	body.falls = true
	return body


func test_a_door_slides_by_quakes_keys_waits_and_returns() -> void:
	var outputs := ["OnOpen", "opened", "started_closing", "OnFullyClosed"]
	play([_mover("func_door", {"angle": 90, "lip": 8, "speed": 48, "wait": 0.5}, outputs)])
	map_3d.fire_input("m", "Open")
	await seconds(0.6)
	check_near(_offset(), Vector3(0.75, 0, 0))
	check_eq(take_calls(), outputs.slice(0, 2))
	await seconds(1)
	check_near(_offset(), Vector3.ZERO)
	check_eq(take_calls(), outputs.slice(2))


func test_a_door_stops_with_the_world_and_resets() -> void:
	play([_mover("func_door", {"travel": "0 0 64", "speed": 64, "wait": -1})])
	node("m").open()
	await seconds(0.5)
	map_3d.stop_simulation()
	var halfway := _offset()
	await seconds(0.3)
	check(_offset() == halfway and absf(halfway.y - 1.0) < 0.1)
	map_3d.start_simulation()
	await seconds(2)
	check_near(_offset(), Vector3(0, 2, 0))
	check_eq(node("m").get_runtime_property("progress"), 1.0)
	map_3d.reset_simulation()
	await seconds(0.1)
	check_near(_offset(), Vector3.ZERO)
	node("m").move_editor_handle("travel", MIDDLE + Vector3.RIGHT)
	check_eq(node("m").entity.get_property_text("travel"), "0 32 0")


func test_locks_toggles_and_doors_that_start_open() -> void:
	var keys := {"angle": -1, "lip": 0, "speed": 1000, "spawnflags": 33, "locked": 1}
	play([_mover("func_door", keys, ["locked_use"])])
	check_near(_offset(), Vector3.UP)
	for step in [["use", 1], ["unlock", 1], ["trigger", 0], ["trigger", 1]]:
		map_3d.fire_input("m", step[0])
		await seconds(0.1)
		check_near(_offset().y, step[1], 0.001, step[0])
	check_eq(take_calls(), ["locked_use"])


func test_doors_with_no_name_open_together_for_a_body_and_stay_open_for_it() -> void:
	var keys := {"angle": -1, "speed": 1000, "wait": 0.1}
	var leaves := [0, 1, 2, 3, 9].map(
		func(x): return entity_text("func_door", keys, cube(Vector3(x, 0, 0)))
	)
	play(leaves)
	var body := visitor(Vector3(-1.5, 0.5, 0.5))
	await seconds(0.6)
	var places := func():
		return map_3d.get_children().slice(1).map(func(door): return door.progress)
	check_eq(places.call(), [1, 1, 1, 1, 0])
	body.position.x = -9
	await seconds(0.4)
	check_eq(places.call(), [0, 0, 0, 0, 0])
	check(not map_3d.get_child(1).is_physics_processing())


func test_a_rotating_door_swings_away_about_its_hinge() -> void:
	var keys := {"hinge": "0 -16 0", "open_away": 1, "speed": 900, "wait": -1}
	play([_mover("func_door_rotating", keys)])
	for side in [1, -1]:
		map_3d.reset_simulation()
		node("m").open(visitor(MIDDLE + Vector3(0, 0, 3 * side)))
		await seconds(0.2)
		check_near(_offset(), Vector3(-0.5, 0, -0.5 * side))


func test_a_button_is_pressed_by_touch_and_fires_its_targets() -> void:
	var keys := {"angle": -2, "lip": 24, "wait": 0.2, "target": "log", "delay": 0.1}
	keys.killtarget = "victim"
	play([_mover("func_button", keys, ["OnPressed", "released"]), probe("victim")])
	var body := visitor(Vector3(0.5, 1.22, 0.5))
	await physics_frames(4)
	body.position.y = 9
	check_eq(take_calls(), ["OnPressed"])
	await seconds(0.25)
	check_near(_offset(), Vector3(0, -0.25, 0))
	check_eq([take_calls(), map_3d.find_entity_nodes("victim")], [[["trigger", null]], []])
	await seconds(0.6)
	check_eq([take_calls(), _offset()], [["released"], Vector3.ZERO])


func test_a_button_says_when_it_is_in() -> void:
	play([_mover("func_button", {"speed": 1000, "wait": -1}, ["OnIn"])])
	node("m").press()
	check_eq(take_calls(), [])
	await seconds(0.1)
	check_eq(take_calls(), ["OnIn"])


func test_a_platform_carries_what_stands_on_it() -> void:
	var outputs := ["started", "reached_end", "reached_start"]
	play([_mover("func_platform", {"travel": "64 0 32", "speed": 64}, outputs)])
	var body := _rider()
	await seconds(0.2)
	node("m").start()
	await seconds(0.4)
	node("m").stop()
	await seconds(0.2)
	check(node("m").progress < 0.5)
	node("m").start()
	await seconds(1)
	check_near(body.position, Vector3(0.5, 2.2, 2.5), 0.1)
	check_eq(take_calls(), ["started", "started", "reached_end"])


func test_a_platform_goes_to_and_fro() -> void:
	var keys := {"travel": "0 0 32", "speed": 320, "wait": 0.1, "mode": "ping_pong", "start_on": 1}
	play([_mover("func_platform", keys, ["reached_end", "reached_start"])])
	await seconds(0.6)
	check_eq(take_calls(), ["reached_end", "reached_start", "reached_end"])


func test_quakes_plat_waits_below_and_lifts_whoever_steps_on() -> void:
	play([_mover("func_plat", {"height": 64, "wait": 0.2}, [], "")])
	await seconds(0.2)
	check_near(_offset(), Vector3(0, -2, 0))
	var body := _rider()
	body.position.y -= 2
	await seconds(1.2)
	check_near(body.position.y, 1.2, 0.05)
	body.free()
	await seconds(1)
	check_near(_offset(), Vector3(0, -2, 0))


func test_a_train_follows_its_corners_and_carries() -> void:
	var train := _mover("func_train", {"target": "p1", "speed": 64}, ["finished"])
	var first := named("path_corner", "p1", [], {"target": "p2"})
	var keys := {"origin": "32 0 0", "target": "p3", "wait": 0.3}
	var second := named("path_corner", "p2", ["reached:log,who"], keys)
	play([train, first, second, named("path_corner", "p3", [], {"origin": "32 32 0"})])
	var body := _rider()
	await seconds(0.2)
	check_near(_offset(), Vector3.ZERO)
	map_3d.fire_input("m", "trigger")
	await seconds(0.7)
	check_near(_offset(), Vector3(0, 0, 1))
	await seconds(0.8)
	check_near(body.position, Vector3(1.5, 1.2, 1.5), 0.1)
	check_eq(take_calls(), [node("m"), "finished"])
	map_3d.reset_simulation()
	check_eq([_offset(), node("m").is_moving], [Vector3.ZERO, false])


func test_a_rotating_brush_spins_and_carries() -> void:
	play([_mover("func_rotating", {"speed": 90})])
	var body := _rider()
	body.position.x += 0.25
	await seconds(0.2)
	map_3d.fire_input("m", "Start")
	await seconds(1)
	map_3d.fire_input("m", "Stop")
	check_near(node("m").rotation_degrees.y, 90, 2)
	check_near(body.position, Vector3(0.5, 1.2, 0.25), 0.05)
	map_3d.reset_simulation()
	check_near(node("m").basis, Basis.IDENTITY)


func test_walls() -> void:
	play([_mover("func_wall"), named("func_illusionary", "", [], {}, cube(Vector3(2, 0, 0)))])
	await physics_frames()
	check(ray_down(0, 0) and not ray_down(2, 0) and is_equal_approx(drawn_area(map_3d), 12))
	map_3d.fire_input("m", "Disable")
	await physics_frames()
	check(not ray_down(0, 0))


func test_a_breakable_breaks_and_is_restored_by_a_reset() -> void:
	play([_mover("func_breakable", {"health": 10, "target": "log", "delay": 0.05}, ["OnBreak"])])
	node("m").take_damage(6)
	check_eq(take_calls(), [])
	node("m").take_damage(6)
	await seconds(0.1)
	check_eq(
		[take_calls(), ray_down(0, 0), node("m").visible],
		[["OnBreak", ["trigger", null]], {}, false]
	)
	map_3d.reset_simulation()
	await physics_frames()
	check(ray_down(0, 0) and node("m").visible and node("m").health_left == 10)


func test_an_input_turns_the_way_that_a_door_or_a_button_slides() -> void:
	for classname in ["func_door", "func_button"]:
		play([_mover(classname, {"angle": 90, "lip": 0})])
		for row in [["180", Vector3.FORWARD], ["-1", Vector3.UP], ["90", Vector3.RIGHT]]:
			map_3d.fire_input("m", "SetAngle", row[0])
			node("m").set_runtime_property("progress", 1.0)
			check_near(_offset(), row[1], 0.001, classname)
		map_3d.free()
