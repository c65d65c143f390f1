extends "res://tests/rules/rules_case.gd"


func test_quake_2_flags_are_not_quakes() -> void:
	rules = "quake2"
	var team := {"team": "pair", "angle": -1, "spawnflags": 8, "wait": -1}
	var doors := [brush("func_door", "", team), brush("func_door", "", team, Vector3.RIGHT * 9)]
	doors.append(brush("func_door", "alone", {}, Vector3.RIGHT))
	var for_monsters := brush("trigger_multiple", "", {"spawnflags": 1, "wait": -1, "target": "n"})
	play(doors + [for_monsters, counter()])
	var progress := func():
		return map_3d.find_entity_nodes("@hammerite_doors").map(func(it): return it.progress)
	var body := monster(INSIDE)
	await seconds(0.5)
	check_eq([count(), progress.call()], [1, [0.0, 0.0, 0.0]])
	body.add_to_group(&"player")
	body.position = FAR_AWAY
	await seconds(0.1)
	body.position = Vector3(0.5, 0.5, 2)
	await seconds(0.5)
	check_eq(progress.call(), [1.0, 1.0, 0.0])


func test_quake_2_triggers_and_walls_wait_for_a_trigger() -> void:
	rules = "quake2"
	var wall := brush("func_wall", "all", {"spawnflags": 1}, Vector3.RIGHT * 9)
	var hurt := brush("trigger_hurt", "all", {"spawnflags": 3})
	play([brush("trigger_once", "all", {"spawnflags": 4, "target": "n"}), hurt, wall, counter()])
	var player := visitor(INSIDE)
	await seconds(0.3)
	check_eq([count(), player.calls, ray_down(9, 0)], [0, [], {}])
	trigger("all")
	await seconds(0.5)
	check_eq([count(), player.calls.size(), ray_down(9, 0).is_empty()], [1, 5, false])
	trigger("all")
	await seconds(0.3)
	check_eq([count(), player.calls.size()], [1, 5])


func test_quake_2_water_rises_and_a_corner_fires_its_pathtarget() -> void:
	rules = "quake2"
	var water := named(
		"func_water", "w", [], {"angle": -1, "speed": 64}, cube(Vector3.ZERO, "*water")
	)
	var first := named("path_corner", "a", [], {"origin": "320 0 0", "target": "b"})
	var last := named("path_corner", "b", [], {"origin": "330 0 0", "pathtarget": "w"})
	play([water, first, last, brush("func_train", "t", {"target": "a", "spawnflags": 1})])
	check_eq(map_3d.get_contents_at(INSIDE + Vector3.UP), &"air")
	await seconds(5.0)
	check_eq(map_3d.get_contents_at(INSIDE + Vector3.UP), &"water")


func test_quake_2_movers_speed_up_and_slow_down() -> void:
	rules = "quake2"
	var keys := {"angle": -1, "lip": -168, "wait": -1, "speed": 20, "accel": 5, "decel": 5}
	var plat := brush("func_plat", "plat", {"height": 200})
	var steady := brush("func_door", "steady", keys.merged({"accel": 20, "decel": 20}, true))
	play([plat, brush("func_door", "door", keys), brush("func_button", "button", keys), steady])
	for title in ["plat", "door", "button", "steady"]:
		trigger(title)
	# Each gains 500 units per second in a second, up to 200, and so needs 1.4 seconds.
	for step in [[0.4, 40.0], [0.6, 160.0], [0.2, 190.0], [0.25, 200.0]]:
		await seconds(step[0])
		for title in ["plat", "door", "button"]:
			check_near(absf(moved(title).y), step[1], 5.0, title)
		var state := map_3d.save_state()
		map_3d.reset_simulation()
		check_eq(map_3d.load_state(state), OK)
	check_eq([node("plat").progress, node("door").progress], [0.0, 1.0])
	check_near(moved("steady").y, 29.0, 1.0)


func test_quake_2_doors_of_a_team_arrive_together() -> void:
	rules = "quake2"
	var team := {"team": "t", "angle": -1, "wait": -1}
	var long := brush("func_door", "long", team.merged({"lip": -168}))
	var short := brush("func_door", "short", team.merged({"lip": -18, "speed": 10}))
	play([long, short, brush("func_door_rotating", "swing", team)])
	trigger("long")
	await seconds(0.25)
	for title in ["long", "short", "swing"]:
		check_near(node(title).progress, 0.5, 0.04, title)


func test_quake_2_trigger_key_uses_up_a_key_once() -> void:
	rules = "quake2"
	var entities := [counter()]
	for title in ["first", "second"]:
		entities.append(named("trigger_key", title, [], {"item": "key_blue_key", "target": "n"}))
	play(entities + [named("key_blue_key", "blue"), named("key_red_key", "red")])
	var player := visitor()
	map_3d.fire_input("red", "pick_up")
	trigger("first", player)
	trigger("first", player)
	check_eq([count(), texts()], [0, ["You have the red key.", "You need the blue key."]])
	player.position = Vector3.ZERO
	await seconds(0.1)
	trigger("first", monster(FAR_AWAY))
	check_eq([count(), node("blue").is_held], [0, true])
	for title in ["first", "first", "second"]:
		trigger(title, player)
	check_eq([count(), node("blue").is_held, node("red").is_held], [1, false, true])


func test_quake_2_power_cubes_may_wait_for_a_trigger_or_be_for_show() -> void:
	rules = "quake2"
	play([1, 3].map(func(it): return named("key_power_cube", "c%d" % it, [], {"spawnflags": it})))
	visitor(Vector3.ZERO)
	await seconds(0.1)
	check_eq([node("c1").is_held, node("c1")._look.visible], [false, false])
	trigger("c1")
	trigger("c3")
	await seconds(0.1)
	check_eq(
		[node("c1").is_held, node("c3").is_held, node("c3")._look.visible], [true, false, true]
	)


func test_quake_3_defaults() -> void:
	rules = "quake3"
	var door := brush("func_door", "d", {"angle": -1, "lip": -368, "target": "n"})
	var fan := brush("func_rotating", "fan", {}, Vector3.RIGHT * 9)
	play([door, fan, counter(), brush("func_wall", "w", {"notsingle": 1})])
	trigger("d")
	await seconds(0.5)
	check_near(moved("d").y, 200.0, 7.0)
	check_eq([count(), node("fan").is_spinning, map_3d.find_entity_nodes("w")], [0, true, []])
	await seconds(0.6)
	check_eq(count(), 1, "it fires once it is open")


func test_quake_3_brushes_bob_and_swing() -> void:
	rules = "quake3"
	var bob := brush("func_bobbing", "bob", {"height": 64, "speed": 2, "spawnflags": 1})
	# It hangs 96 units below its origin, which gives a period of 2 pi * 0.6 s.
	var swing := brush(
		"func_pendulum", "swing", {"origin": "16 304 96", "speed": 20}, Vector3.RIGHT * 9
	)
	play([bob, swing])
	await seconds(0.5)
	check_near(moved("bob"), Vector3(0, 0, 64), 0.5)
	await seconds(0.6 * TAU / 4 - 0.5)
	check_near(node("swing").rotation_degrees, Vector3(0, 0, 20), 0.1)


func test_quake_3_relays() -> void:
	rules = "quake3"
	play(
		[
			named("target_delay", "wait", [], {"delay": 0.5, "target": "all"}),
			named("target_relay", "all", [], {"spawnflags": 4, "target": "n*"}),
			named("target_print", "all", [], {"message": "Go"}),
			named("target_push", "all", [], {"angle": -1, "speed": 320}),
			named("target_kill", "all"),
			counter("n1"),
			counter("n2"),
		]
	)
	var player := visitor()
	for _time in 2:
		trigger("wait", player)
		await seconds(0.4)
	check_eq(messages, [], "the second trigger starts the wait again")
	await seconds(0.2)
	check_eq([count("n1") + count("n2"), messages, player.calls], [1, [["Go", null]], [100000.0]])
	check_near(player.velocity, Vector3.UP * 10, 0.001)


func test_quake_3_teleporters_and_timers() -> void:
	rules = "quake3"
	play(
		[
			named("target_teleporter", "tp", [], {"target": "pad"}),
			named("misc_teleporter_dest", "pad", [], {"origin": "320 0 24"}),
			named("func_timer", "timer", [], {"wait": 0.25, "random": 0, "target": "n"}),
			named("trigger_always", "", [], {"target": "timer"}),
			counter(),
		]
	)
	var player := visitor()
	trigger("tp", player)
	check_near(player.position, Vector3(0, 0.2 + 1.0 / 32, 10), 0.001)
	check_near(player.velocity, Vector3(0, 0, 12.5), 0.001)
	await seconds(0.9)
	trigger("timer")
	await seconds(0.5)
	check_eq(count(), 4)


func test_a_jump_pad_reaches_its_target_whatever_the_players_gravity() -> void:
	rules = "quake3"
	var pad := named(
		"trigger_push", "", [], {"target": "top"}, box(Vector3.ZERO, Vector3(32, 32, 8))
	)
	play([pad, named("target_position", "top", [], {"origin": "336 16 324"})])
	var player := visitor(Vector3(0.5, 0.2, 0.5))
	await physics_frames(3)
	var highest := Vector3.ZERO
	for _frame in 120:
		player.velocity.y -= 25.0 / 60
		player.move_and_slide()
		highest = player.position if player.position.y > highest.y else highest
		await physics_frames(1)
	check_near(highest * 32, Vector3(16, 324, 336), 32.0)


func test_a_door_that_a_delay_opens_just_after_a_load_is_not_a_frame_ahead() -> void:
	rules = "quake3"
	var delay := named("target_delay", "delay", [], {"wait": 0.05, "target": "d"})
	play([delay, brush("func_door", "d", {"angle": -1})])
	await physics_frames(3)
	trigger("delay")
	var states := []
	for _frame in 6:
		states.append(map_3d.save_state())
		await physics_frames(1)
	var progress: float = node("d").progress
	check(progress > 0.0 and progress < 1.0)
	for frame in 6:
		map_3d.load_state(states[frame])
		await physics_frames(6 - frame)
		check_near(node("d").progress, progress, 0.0001, str(frame))
