extends "res://tests/game/game_case.gd"

var _player: Visitor
var _hub: String


func _ready() -> void:
	var exit := {"map": "cave", "landmark": "arch"}
	var hub := [
		named("info_player_start", "", [], {"origin": "-320 0 0"}),
		named("info_landmark", "arch"),
		named("trigger_changelevel", "exit", [], exit, cube()),
		named("probe_grunt", "guard", [], {"origin": "0 0 640", "speed": 0}),
		named("logic_auto", "", ["map_spawn:log,note,began"]),
		probe("log", ["bare:log,note,late,0.5"]),
	]
	var back := {"map": "hub.map", "landmark": "arch"}
	var cave := [
		named("info_player_start", "", [], {"origin": "0 0 320", "angle": 90}),
		named("info_player_coop", "", [], {"origin": "0 0 640"}),
		named("info_landmark", "arch", [], {"origin": "0 3200 0", "angle": 90}),
		named("trigger_changelevel", "", [], back, cube(Vector3(100, 0, -1))),
		named("logic_counter", "count"),
		named("probe_orc", "", [], {"escorts": 1, "origin": "0 0 -640"}),
	]
	_hub = write_file("maps/hub.map", world() + "".join(hub))
	write_file("maps/cave.map", world() + "".join(cave))
	_player = visitor()
	map_3d = new_map_3d()
	map_3d.load_map(_hub)


func _go(path: String, landmark := "") -> void:
	check_eq(map_3d.change_level(path, landmark), OK, map_3d.error)
	await _arrival()


func _arrival() -> void:
	var has_arrived := [false]
	map_3d.level_changed.connect(func(): has_arrived[0] = true, CONNECT_ONE_SHOT)
	for _frame in 5000:
		if has_arrived[0]:
			return
		await get_tree().process_frame
	fail("the level did not change")


func test_a_level_that_is_returned_to_keeps_the_entities_of_its_skill() -> void:
	var text := world("", {"_game_rules": "quake"}) + named("info_player_start", "")
	text += named("logic_counter", "below_hard", [], {"spawnflags": 1024})
	var paths := [write_file("maps/first.map", text), write_file("maps/second.map", text)]
	map_3d.load_map(paths[0])
	node("below_hard").value = 1
	map_3d.settings.skill = 2
	await _go(paths[1])
	check(map_3d.is_left_out(map_3d.map.entities[2]))
	await _go(paths[0])
	check(not map_3d.is_left_out(map_3d.map.entities[2]))
	check_eq([node("below_hard").value, map_3d.settings.skill], [1, 2])


func test_the_players_keep_quake_2s_keys_until_they_use_them_and_lose_quakes() -> void:
	for rules in ["quake2", "quake"]:
		var text := world("", {"_game_rules": rules}) + named("info_player_start", "")
		var lock := named("trigger_key", "lock", [], {"item": "key_blue_key"})
		var first := write_file("maps/first.map", text + named("key_blue_key", "key") + lock)
		var second := write_file("maps/second.map", text + lock)
		map_3d.load_map(first)
		node("key").pick_up(_player)
		for path in [second, first, second]:
			await _go(path)
		check_eq(map_3d.load_state(map_3d.save_state()), OK)
		map_3d.fire_input("lock", "trigger", null, _player)
		check_eq(node("lock").is_unlocked, rules == "quake2")
		await _go(first)
		map_3d.fire_input("lock", "trigger", null, _player)
		check_eq(node("lock").is_unlocked, rules == "quake", "only Quake's key has stayed here")


func test_a_trigger_carries_the_player_across_by_the_landmark() -> void:
	await physics_frames(6)
	var was_changing := []
	map_3d.built.connect(func(): was_changing.append(map_3d.is_changing_level()))
	_player.position = Vector3(0.5, 0.5, 0.25)
	_player.velocity = Vector3.BACK
	await _arrival()
	check_near(_player.position, Vector3(100.25, 0.5, -0.5))
	check_near(_player.velocity, Vector3.RIGHT)
	check_near(_player.basis.z, Vector3.RIGHT)
	check_eq([was_changing, map_3d.is_changing_level()], [[true], false])
	# The player has arrived in the trigger that leads back.
	await physics_frames(30)
	check_eq([count("count"), _player.can_process()], [1, true])
	_player.position.y += 5
	await physics_frames(5)
	_player.position.y -= 5
	await _arrival()
	check_near(_player.position, Vector3(0.5, 0.5, 0.25))
	await physics_frames(30)
	check_eq([count("guard"), map_3d.is_changing_level()], [1, false])


func test_with_no_landmark_each_player_gets_a_start() -> void:
	var friend := visitor()
	await _go("cave", "missing")
	check_eq([_player.position, friend.position], [Vector3.UP * 10, Vector3.UP * 20])
	check_near(-_player.basis.z, Vector3.RIGHT)
	check_has(map_3d.warnings, 'no landmark "missing"')


func test_a_level_is_found_as_it_was_left_also_through_a_save() -> void:
	await physics_frames(2)
	node("guard").free()
	map_3d.spawn_entity("probe_grunt", {"targetname": "late"})
	# The call must still be waiting when the level is left, however long the next takes to load.
	map_3d.build_progress.connect(func(_stage, _fraction): map_3d.stop_simulation())
	node("log").bare.emit()
	await _go("cave")
	node("count").add(3)
	var state := saved()
	map_3d.free()
	map_3d = new_map_3d()
	check_eq([map_3d.load_map(state.map), map_3d.load_state(state)], [OK, OK])
	check_eq(take_calls(), ["began"])
	await _go("hub")
	await seconds(0.6)
	check_eq([count("guard"), count("late"), take_calls()], [0, 1, ["late"]])
	await _go("cave")
	check_eq([node("count").value, count("escort")], [3, 1])
	map_3d.load_map(_hub)
	await _go("cave")
	check_eq(node("count").value, 0, "load_map() begins a new game")


func test_a_handler_takes_the_change_over() -> void:
	var asked := []
	map_3d.level_change_requested.connect(func(a, b, c): asked.append([a, b, c]))
	map_3d.fire_input("exit", "ChangeLevel", null, _player)
	check_eq(asked, [[_hub.replace("hub.map", "cave.map"), "arch", _player]])
	check(not map_3d.is_changing_level())


func test_a_trigger_does_not_cancel_the_games_own_load() -> void:
	map_3d.load_map_async(_hub)
	map_3d.fire_input("exit", "trigger")
	await map_3d.built
	check_eq([map_3d.get_map_path(), map_3d.error], [_hub, ""])


func test_an_untrusted_map_names_only_maps_in_its_folder() -> void:
	var outside := write_file("outside.map", world())
	map_3d.level_change_requested.connect(func(_a, _b, _c): fail("it was passed on"))
	map_3d.build_failed.connect(func(_error): pass)
	await _go(" CAVE ")
	check_eq(map_3d.get_map_path(), _hub.replace("hub.map", "cave.map"))
	for path in ["../outside", "..\\outside.map", outside, "res://level/lighthouse.map"]:
		map_3d.request_level_change(path)
		check_has(map_3d.warnings[-1], "outside its folder")
		check_eq(map_3d.change_level(path), ERR_FILE_BAD_PATH)
	map_3d.map.trusted = true
	await _go("../outside")


func test_a_map_that_cannot_be_loaded_leaves_the_level_running() -> void:
	write_file("maps/bad.map", "{ {")
	map_3d.build_failed.connect(func(error): calls.append(error))
	check_eq(map_3d.change_level("nowhere"), ERR_FILE_BAD_PATH)
	check_has(map_3d.error, "was not found")
	map_3d.change_level("bad")
	await map_3d.build_failed
	check(map_3d.is_simulating() and _player.can_process() and not map_3d.is_changing_level())
	check_eq(count("guard"), 1)
