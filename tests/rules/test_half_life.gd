extends "res://tests/rules/rules_case.gd"


func _ready() -> void:
	rules = "halflife"


func test_the_flags_are_half_lifes() -> void:
	play_case("halflife_flags.map")
	var player := visitor(Vector3.ONE)
	await seconds(0.2)
	check_eq([node("d").is_locked, node("d").collision_layer], [false, 0])
	check_eq([count(), player.calls], [1, []])
	check_near(node("tr").position, Vector3(-8, 2, 0), 0.001)
	check_near(player.position.x, 12.5, 0.001, "the named teleporter works")


func test_a_push_is_a_current_that_a_player_can_walk_against() -> void:
	var volume := box(Vector3(-320, -32, 0), Vector3(320, 32, 64))
	play([named("trigger_push", "", [], {"speed": 100}, volume)])
	var player := visitor(Vector3.UP)
	await seconds(0.1)
	check_near(player.velocity, Vector3.BACK * 100 / 32, 0.001)
	for walking in [0.0, -320.0]:
		var start := player.position.z
		for _frame in 30:
			player.velocity = Vector3.BACK * walking / 32
			player.move_and_slide()
			await physics_frames(1)
		check_near((player.position.z - start) * 32 * 2, 100 + walking, 5.0)


func test_a_door_opens_by_touch_and_fires_at_either_end() -> void:
	var keys := {"angle": -1, "speed": 320, "wait": 0.5, "target": "n", "netname": "shut"}
	play([brush("func_door", "", keys), counter(), counter("shut")])
	var player := visitor(Vector3(0.5, 0.5, 2))
	await seconds(0.3)
	check_eq(count(), 0, "it has no sensor around it")
	player.position.z = 1.22
	await seconds(0.3)
	player.position = FAR_AWAY
	check_eq([count(), count("shut")], [1, 0])
	await seconds(0.7)
	check_eq([count(), count("shut")], [2, 1])


func test_a_multisource_is_on_while_all_its_buttons_are_in() -> void:
	var keys := {"target": "both", "spawnflags": 1, "wait": 1}
	play(
		[
			brush("func_button", "a", keys),
			brush("func_button", "b", keys, Vector3.RIGHT * 3),
			named("multisource", "both", [], {"target": "n"}),
			brush("func_door", "d", {"master": "both"}, Vector3.RIGHT * 6),
			counter(),
		]
	)
	var player := visitor()
	for title in ["a", "b"]:
		trigger("d")
		await seconds(0.1)
		check_eq([node("d").progress, count()], [0.0, 0])
		map_3d.fire_input(title, "use", null, player)
		await seconds(0.1)
	trigger("d")
	await seconds(1.2)
	check_eq([node("d").progress, count(), node("both").is_on], [1.0, 1, false])


func test_a_multisource_counts_the_sources_that_are_built_even_once_they_are_freed() -> void:
	play(
		[
			named("multisource", "all"),
			named("trigger_relay", "relay", [], {"target": "all", "delay": 0.1}),
			named("multi_manager", "manager", [], {"ALL#1": 0.1}),
			named("trigger_relay", "solo", [], {"target": "all", "spawnflags": 2048}),
		]
	)
	map_3d.settings.game_mode = 2
	map_3d.build()
	for title in ["relay", "manager"]:
		check(not node("all").is_on, title)
		trigger(title)
		map_3d.fire_input(title, "kill")
		await seconds(0.2)
	check(node("all").is_on)


func test_a_multi_manager_fires_each_key_after_its_delay_and_can_loop() -> void:
	play([named("multi_manager", "m", [], {"n": 0, "n#1": 0.3, "m": 0.5}), counter()])
	trigger("m")
	await seconds(0.2)
	trigger("m")
	check_eq(count(), 1)
	await seconds(0.2)
	check_eq(count(), 2, "it is not triggered again while it runs")
	await seconds(1.0)
	check_eq([count(), other_warnings(map_3d.warnings)], [6, []])


func test_a_relay_turns_things_off_on_or_over() -> void:
	var relays := [0, 1, 2].map(
		func(it): return named("trigger_relay", str(it), [], {"triggerstate": it, "target": "w"})
	)
	play(relays + [brush("func_wall_toggle", "w", {"spawnflags": 1})])
	for step in [["0", false], ["1", true], ["1", true], ["2", false], ["2", true], ["0", false]]:
		trigger(step[0])
		check_eq([node("w").visible, node("w").collision_layer != 0], [step[1], step[1]], step[0])


func test_a_conveyor_carries_and_a_trigger_reverses_it() -> void:
	var belt := box(Vector3(-320, -32, -16), Vector3(320, 32, 0))
	play([named("func_conveyor", "belt", [], {"speed": 64}, belt)])
	var player := visitor(Vector3.UP * 0.21)
	player.falls = true
	for expected in [2.0, -2.0]:
		await seconds(0.3)
		var start := player.position.z
		await seconds(1.0)
		check_near(player.position.z - start, expected, 0.1)
		trigger("belt")
	map_3d.stop_simulation()
	await seconds(0.1)
	var stopped_at := player.position
	await seconds(0.5)
	check_near(player.position, stopped_at, 0.01)


func test_a_floor_breaks_underfoot_and_a_hurt_is_by_the_second() -> void:
	var hurt := named("trigger_hurt", "", [], {"dmg": 10}, cube(Vector3.UP))
	play([brush("func_breakable", "floor", {"spawnflags": 4}), hurt])
	var player := visitor(Vector3(0.5, 1.21, 0.5))
	await seconds(0.9)
	check_eq([node("floor").is_broken, player.calls], [true, [5.0, 5.0]])


func test_the_skin_of_a_func_water_is_its_liquid() -> void:
	play([brush("func_water", ""), brush("func_water", "", {"skin": -5}, Vector3.RIGHT * 3)])
	check_eq(map_3d.get_contents_at(INSIDE), &"water")
	check_eq(map_3d.get_contents_at(INSIDE + Vector3.RIGHT * 3), &"lava")
