extends "res://tests/game/game_case.gd"
## What a saved game holds.


func test_a_door_goes_on_from_where_it_was() -> void:
	var entities := [door("d", Vector3.ZERO, {"out.opened": "log,note"}), probe("log")]
	play(entities)
	map_3d.fire_input("d", "open")
	await seconds(0.5)
	var at: Vector3 = node("d").position
	load_into(entities, saved())
	check_eq(node("d").position, at)
	await seconds(0.6)
	check_eq([node("d").progress, take_calls()], [1.0, ["log"]])


func test_a_games_entity_is_saved_with_no_code() -> void:
	var entities := [named("probe_grunt", "g"), named("probe_grunt", "dead"), probe("box")]
	play(entities)
	await physics_frames(10)
	node("g").take_damage(10)
	node("g").loot.append("key")
	node("g").sound = load("res://tests/data/files/beep.wav")
	node("g").secret = 2
	node("dead").take_damage(99)
	map_3d.fire_input("box", "SetGain", "4")
	map_3d.fire_input("box", "hide")
	var place: Transform3D = node("g").transform
	load_into(entities, saved())
	var grunt := node("g")
	check_eq([grunt.transform, grunt.velocity], [place, Vector3.RIGHT])
	check_eq([grunt.health, grunt.loot, grunt.secret, count("dead")], [20, ["key"], 1, 0])
	check(grunt.sound is AudioStreamWAV)
	check_eq([node("box").gain, node("box").visible, node("box").can_process()], [4, false, false])
	map_3d.reset_simulation()
	check_eq([node("box").gain, node("box").visible, map_3d.warnings], [1, true, []])


func test_a_load_takes_back_all_that_has_happened_since() -> void:
	play([named("probe_grunt", "g"), named("probe_grunt", "victim"), probe("box")])
	var state := saved()
	var grunt := node("g")
	grunt.take_damage(10)
	node("victim").free()
	node("box").gain = 5.0
	node("box").reparent(grunt)
	map_3d.spawn_entity("probe_grunt", {"targetname": "late"})
	map_3d.fire_input("box", "note", null, null, 0.05)
	check_eq(map_3d.load_state(state), OK)
	await seconds(0.1)
	check_eq([grunt.health, count("victim"), count("late"), take_calls()], [30, 1, 0, []])
	check_eq([node("box").gain, node("box").get_parent()], [1, map_3d])


func test_hooks_save_values_of_every_kind() -> void:
	var entities := [named("probe_keeper", "k"), named("probe_grunt", "g")]
	var player := visitor()
	play(entities)
	var random := RandomNumberGenerator.new()
	random.randi()
	var plain := [null, true, 1 << 60, 0.1, INF, "é", &"name", Color.RED, PackedByteArray([1])]
	var typed: Dictionary[String, Vector3] = {"up": Vector3.UP}
	var nodes := [node("g"), node("g").get_node("Hull"), player, self]
	node("k").kept = {"plain": plain, "typed": typed, "nodes": nodes, "random": random}
	node("k").mood = 3
	load_into(entities, saved())
	var kept: Dictionary = node("k").kept
	check_eq(var_to_bytes([kept.plain, kept.typed]), var_to_bytes([plain, typed]))
	check_eq(kept.nodes, [node("g"), node("g").get_node("Hull"), player, self])
	check_eq([kept.random.randi(), node("k").mood], [random.randi(), 3])


func test_what_is_not_data_is_reported() -> void:
	play([named("probe_keeper", "k")])
	var cycle := []
	cycle.append_array([cycle, cycle])
	for row in [[RefCounted.new(), "RefCounted"], [count, "Callable"], [cycle, "nested"]]:
		node("k").kept = {"it": row[0]}
		check_eq(map_3d.load_state(saved()), OK)
		check_has(map_3d.warnings[-1], row[1])
	cycle.clear()


func test_spawned_things_come_back_and_their_spawner_knows_them() -> void:
	var keys := {"scene": BALL, "max_alive": 2, "count": 2}
	var entities := [named("info_spawner", "s", ["all_dead:log,note"], keys), probe("log")]
	play(entities, true)
	node("s").spawn()
	node("s").get_child(1).position = Vector3.UP
	map_3d.spawn_entity("probe_grunt", {"targetname": "g", "health": 8}).take_damage(3)
	map_3d.spawn_entity("prop_physics", {"targetname": "p", "model": load(BALL)})
	map_3d.spawn_entity("probe_grunt", {"targetname": "gone"}).free()
	load_into(entities, saved(), true)
	node("s").spawn()
	check_eq([node("s").get_child_count(), node("s").get_child(1).position], [2, Vector3.UP])
	check_eq([node("g").health, count("gone"), node("p").model], [5, 0, load(BALL)])
	node("s").kill_all()
	await frames()
	check_eq([take_calls(), map_3d.warnings], [["log"], []])


func test_a_rigid_body_keeps_its_speed_even_through_a_pause() -> void:
	for pauses in [false, true]:
		var entities := [named("prop_physics", "p", [], {"origin": "0 0 640"})]
		play(entities)
		await seconds(0.3)
		var before := [node("p").position, node("p").linear_velocity]
		if pauses:
			map_3d.stop_simulation()
		load_into(entities, saved())
		check_eq([node("p").position, node("p").linear_velocity], before)
		await physics_frames(3)
		check(node("p").linear_velocity.y < before[1].y and node("p").position.y < before[0].y)
		map_3d.free()


func test_light_is_saved_with_its_modulation_and_its_fade() -> void:
	var walls := "".join(room(Vector3.ONE * -64, Vector3.ONE * 64))
	var text := world(walls) + named("light", "a") + named("light", "b")
	map_3d = build_text(text)
	map_3d.settings.luxel_size = 1.0
	check_eq(map_3d.bake_lighting(), OK)
	var lights := ["a", "b"].map(func(title): return map_3d.get_baked_light(node(title).entity))
	lights[0].modulation = 0.25
	node("b").fade_off(1.0)
	await seconds(0.5)
	var state := saved()
	var fade: float = lights[1].modulation
	map_3d.reset_simulation()
	check_eq([map_3d.load_state(state), lights[0].modulation], [OK, 0.25])
	check(fade > 0.4 and fade < 0.6 and lights[1].modulation == fade)
	await seconds(0.6)
	check_eq(lights[1].modulation, 0.0)


func test_the_player_is_put_back_and_sets_off_nothing() -> void:
	var wires := ["entered:log,note,in", "exited:log,note,out"]
	var later := named("trigger_once", "", ["entered:log,note,later"], {}, cube(Vector3.UP * 5))
	play([named("trigger_multiple", "", wires, {}, cube()), later, probe("log")])
	var player := visitor(Vector3.ONE / 2)
	await physics_frames(5)
	var state := saved()
	player.position.y += 5
	await physics_frames(5)
	check_eq(take_calls(), ["in", "out", "later"])
	check_eq([map_3d.load_state(state), player.position], [OK, Vector3.ONE / 2])
	await physics_frames(5)
	check_eq(take_calls(), [])


func test_a_load_and_a_reset_take_back_a_death_that_is_under_way() -> void:
	play([named("probe_orc", "orc")])
	var state := saved()
	for undo: Callable in [map_3d.load_state.bind(state), map_3d.reset_simulation]:
		node("orc").die()
		undo.call()
		await seconds(0.2)
		check_eq([count("orc"), node("orc").collision_layer, node("orc").strength], [1, 1, 2])


func test_setters_and_stats_of_its_own_are_saved() -> void:
	var entities := [named("probe_orc", "a"), named("probe_orc", "b")]
	play(entities)
	node("a").max_health = 20
	node("a").health = 10
	node("a").stats.armour = 8
	node("a").collision_mask = 6
	load_into(entities, saved())
	check_eq([node("a").max_health, node("a").health, node("a").collision_mask], [20, 10, 6])
	check_eq([node("a").stats.armour, node("b").stats.armour, map_3d.warnings], [8, 1, []])


func test_what_an_entity_spawns_as_it_is_built_is_there_once() -> void:
	play([named("probe_orc", "orc", [], {"escorts": 1})])
	map_3d.spawn_entity("probe_orc", {"escorts": 2})
	var state := saved()
	node("orc").free()
	check_eq([map_3d.load_state(state), count("escort")], [OK, 3])
	map_3d.reset_simulation()
	check_eq(count("escort"), 1)


func test_a_load_from_a_physics_signal_throws_nothing_aside() -> void:
	play([named("trigger_multiple", "t", [], {}, cube(Vector3.UP * 9))])
	map_3d.spawn_entity("probe_grunt", {"targetname": "g", "speed": 0})
	var state := saved()
	node("t").body_entered.connect(func(_body): calls.append(map_3d.load_state(state)))
	visitor(Vector3(0.5, 9.5, 0.5))
	await physics_frames(6)
	check_eq([calls.slice(0, 1), node("g").position], [[OK], Vector3.ZERO])
