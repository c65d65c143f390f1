extends "res://tests/game/game_case.gd"
## What a saved game holds, how it outlives a patch, and what it may not do.

const FIXTURE := "res://tests/data/version_1/saved_game"


static func _door(title: String, corner: Vector3, keys := {}) -> String:
	var all := keys.merged({"travel": "0 0 64", "speed": 64, "wait": -1})
	return named("func_door", title, [], all, cube(corner))


func test_a_door_goes_on_from_where_it_was() -> void:
	var entities := [_door("d", Vector3.ZERO, {"out.opened": "log,note"}), probe("log")]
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


func test_a_save_outlives_a_patch() -> void:
	var grunt := func(x): return entity_text("probe_grunt", {"origin": "%d 0 320" % x, "speed": 0})
	var wires := ["bare:box,note,once,0,1", "fired:box,who,,0.1"]
	var old := [_door("d", Vector3.ZERO), grunt.call(0), grunt.call(320), probe("box", wires)]
	play(old + [named("info_target", "cut")])
	var player := visitor()
	map_3d.fire_input("d", "open")
	await seconds(1.1)
	map_3d.get_child(3).free()
	node("box").bare.emit()
	node("box").fired.emit(player)
	var patched := [
		named("light", "new"),
		probe("box", ["valued:box,note"] + wires),
		grunt.call(336),
		grunt.call(960),
		grunt.call(0),
		_door("d", Vector3.RIGHT * 9, {"lip": 16}),
	]
	load_into(patched, saved())
	calls.clear()
	check_eq([node("d").position, node("d").lip], [Vector3(9.5, 2.5, 0.5), 0.5])
	var alive := map_3d.find_children("*", "CharacterBody3D", false, false)
	check_eq(alive.map(func(it): return it.position.z), [30, 0])
	node("box").bare.emit()
	await seconds(0.2)
	check_eq([take_calls(), other_warnings(map_3d.warnings).size()], [[player], 1])
	check_has(map_3d.warnings, 'the saved "info_target" "cut" at 0 0 0 is no longer in the map')


func test_the_io_state_outlives_a_patch_and_its_first_version_opens() -> void:
	var box := probe("a", ["fired:a,who,,0.1", "fired:a,note,once,0,1"])
	var player := visitor()
	var call := {"seconds": 0.1, "sender": 1, "output": "fired", "target": "a", "input": "who"}
	call.merge({"parameter": "", "activator": "!player", "values": []})
	play([box])
	node("a").fired.emit(player)
	var rows := [
		[map_3d.get_io_state(), [named("light", ""), box]],
		[{"version": 1, "entities": 2, "calls": [call], "fired": [[1, 1, 1]]}, [box]],
	]
	for row in rows:
		map_3d.free()
		play(row[1])
		calls.clear()
		check_eq(map_3d.set_io_state(JSON.parse_string(JSON.stringify(row[0]))), OK)
		await seconds(0.15)
		node("a").fired.emit(player)
		check_eq(take_calls(), [player])


func test_a_damaged_or_foreign_save_changes_nothing() -> void:
	play([named("probe_grunt", "g"), probe("a"), probe("b")])
	var state := saved()
	var bad := [{}, state.merged({"version": 99}, true), state.merged({"map": "other"}, true)]
	bad.append(state.merged({"data": "text"}, true))
	bad.append(state.merged({"data": state.data.slice(0, 40)}, true))
	bad.append(forged(state, "identities", "identitiez"))
	for index in range(0, state.data.size(), 37):
		bad.append(state.duplicate(true))
		bad[-1].data[index] ^= 4
	var other := new_map_3d()
	other.load_map(write_file("other.map", world() + named("light", "x") + named("light", "y")))
	bad.append(other.save_state())
	node("g").health = 1
	for damaged: Dictionary in bad:
		expect_error("the saved game is refused")
		check_eq(map_3d.load_state(damaged), ERR_INVALID_DATA)
	check_has(map_3d.error, "another map")
	check_eq([node("g").health, map_3d.warnings], [1, []])
	check_eq([map_3d.load_state(state.merged({"mine": 1})), node("g").health], [OK, 30])


func test_a_forged_save_runs_no_code() -> void:
	var player := visitor()
	var scene := {"scene": BALL}
	var entities := [named("probe_grunt", "g"), probe("a"), named("info_spawner", "s", [], scene)]
	play(entities, true)
	node("g").health = 5
	node("s").spawn()
	map_3d.fire_input("a", "take_any", "x", null, 0.05)
	map_3d.fire_input(player, "take_damage", 1, null, 0.05)
	map_3d.fire_input(player, "give_admin", null, null, 0.05)
	var state := forged(saved(), "take_any", "set_name")
	state = forged(state, "health", "secret")
	state = forged(state, BALL, "res://tests/budget/////crate.tscn".left(19) + "//crate.tscn")
	load_into(entities, state, true)
	await seconds(0.1)
	check_eq([node("a").name, node("g").secret, node("s").get_child_count()], [&"a", 1, 0])
	check_eq(player.calls, [1.0])
	for part in ["engine's methods", "exports no such", "shared_dirs", "_get_inputs()"]:
		check_has(map_3d.warnings, part)


func test_a_save_of_version_1_opens() -> void:
	var player := visitor()
	map_3d = new_map_3d()
	check_eq(map_3d.load_map(FIXTURE + ".map"), OK)
	var text: String = load(FIXTURE + ".gd").BASE64
	check_eq(map_3d.load_state(Marshalls.base64_to_variant(text.replace("\n", ""))), OK)
	check_near(node("door").progress, 0.5, 0.02)
	check_eq([node("grunt").health, count("victim"), node("late").health], [20, 0, 4])
	check_eq(node("keeper").kept, {"friend": node("grunt"), "spot": Vector3.ONE})
	await seconds(0.6)
	check_eq(
		[take_calls(), player.position, node("door").progress], [[player], Vector3(7, 8, 9), 1]
	)
