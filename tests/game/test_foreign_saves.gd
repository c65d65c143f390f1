extends "res://tests/game/game_case.gd"
## Saves of another version of the map or of the format, and damaged and forged ones.

const FIXTURE := "res://tests/data/version_1/saved_game"


func test_a_save_outlives_a_patch() -> void:
	var grunt := func(x): return entity_text("probe_grunt", {"origin": "%d 0 320" % x, "speed": 0})
	var wires := ["bare:box,note,once,0,1", "fired:box,who,,0.1"]
	var old := [door("d", Vector3.ZERO), grunt.call(0), grunt.call(320), probe("box", wires)]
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
		door("d", Vector3.RIGHT * 9, {"lip": 16}),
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


func test_a_patch_changes_whatever_the_game_had_left_alone() -> void:
	var rows := [
		["func_door", {"locked": 1}, {"start_open": 1}],
		["func_breakable", {"health": 1000}, {"health": 10}],
		["trigger_once", {"start_disabled": 1}, {}],
		["light", {"start_on": 0, "style": 4}, {"style": 4}],
		["trigger_counter", {"count": 9}, {"count": 2}],
		["game_text", {"text": "Helo"}, {"text": "Hello", "start_on": 1}],
	]
	for row in rows:
		var brushes := cube() if HammeriteEntityTypes.get_type(row[0]).is_brush() else ""
		play([named(row[0], "it", [], row[1], brushes)])
		var state := saved()
		map_3d.free()
		play([named(row[0], "it", [], row[2], brushes)])
		var patched: Dictionary = node("it").get_runtime_properties()
		check_eq(map_3d.load_state(state), OK)
		await physics_frames(2)
		check_eq(node("it").get_runtime_properties(), patched, row[0])


func test_a_resource_that_is_refused_costs_nothing_else() -> void:
	var weapon := "res://tests/game/probes/weapon.tres"
	play([named("probe_keeper", "k")])
	node("k").kept = {"ammo": 42, "weapon": load(weapon)}
	var state := saved()
	check_has(map_3d.warnings, 'weapon.tres" has a script, so a co-op client')
	map_3d.load_state(state)
	check_eq(node("k").kept, {"ammo": 42, "weapon": load(weapon)})
	map_3d.load_state(forged(state, "probes/weapon.tres", "../..////main.tscn"))
	check_eq(node("k").kept, {"ammo": 42, "weapon": null})


func test_a_model_is_loaded_from_any_folder() -> void:
	play([])
	for model in [BALL, "res://tests/entities/probes/model.gltf"]:
		map_3d.spawn_entity("prop_model", {"targetname": "p", "model": load(model)})
	check_eq([map_3d.load_state(saved()), map_3d.warnings], [OK, []])
	check(map_3d.find_entity_nodes("p").all(func(it): return it.instance != null))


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
		check_eq(HammeriteMap3D.check_state(damaged) == "", damaged == bad[-1])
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
	state = forged(state, BALL, "res://tests/io/../..//main.tscn")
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
