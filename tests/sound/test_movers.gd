extends "res://tests/sound/sound_case.gd"
## The sounds of doors, lifts, trains, buttons, triggers and keys.

const Peer := preload("res://tests/game/peer.gd")

const QUAKE := HammeriteMapSettings.GAME_RULES_QUAKE
const SLIDE := {"travel": "0 0 32", "speed": 64, "wait": -1}
const PLAIN := [
	"door_move",
	"door_stop",
	"door_locked",
	"door_unlock",
	"lift_move",
	"lift_stop",
	"train_move",
	"train_stop",
	"button_press",
	"button_locked",
	"teleport",
	"secret",
	"message",
	"key_pickup",
]


func test_a_game_with_no_sounds_gets_no_player_and_no_warning() -> void:
	play_as(QUAKE, [_mover("func_door", {"sounds": 1}), named("ambient_drip", "")])
	map_3d.fire_input("m", "trigger")
	await seconds(0.6)
	check_eq([node("m").progress, players(), other_warnings(map_3d.warnings)], [1.0, [], []])
	check_has(map_3d.get_missing_sounds(), "door_stop")


func test_each_mover_loops_as_it_moves_and_is_heard_to_stop() -> void:
	supply(PLAIN)
	var corners := [
		named("path_corner", "a", [], {"target": "b"}),
		named("path_corner", "b", [], {"origin": "32 0 0"}),
	]
	var rows := [
		["func_door", "door", {}],
		["func_door_rotating", "door", {"speed": 180}],
		["func_door_secret", "door", {}],
		["func_platform", "lift", {}],
		["func_train", "train", {"target": "a"}],
		["func_movelinear", "lift", {"move_sound": "lift_move", "stop_sound": "lift_stop"}],
	]
	for row: Array in rows:
		play_as(0, [_mover(row[0], row[2])] + corners)
		check_eq(players(), [], row[0])
		map_3d.fire_input("m", "trigger")
		await seconds(0.2)
		var state := saved()
		check_eq(heard(), [row[1] + "_move*"], row[0])
		map_3d.stop_simulation()
		check_eq(heard(), [], row[0])
		map_3d.start_simulation()
		await seconds(0.5)
		check_eq(heard(), [row[1] + "_stop"], row[0])
		check_eq([map_3d.load_state(state), heard()], [OK, [row[1] + "_move*"]], row[0])
		map_3d.reset_simulation()
		check_eq(heard(), [], row[0])


func test_a_games_own_name_comes_first_then_the_plain_one_and_a_key_overrides_both() -> void:
	supply(PLAIN + ["doors/hydro1", "doors/dr1_strt", "doors/dr1_mid", "doors/doormove10", "own"])
	supply(
		["movers/plats/pt1_strt", "plats/medplat1", "buttons/lever1", "Buttons.snd3", "fans/fan2"]
	)
	var quake_2 := HammeriteMapSettings.GAME_RULES_QUAKE_2
	var quake_3 := HammeriteMapSettings.GAME_RULES_QUAKE_3
	var half_life := HammeriteMapSettings.GAME_RULES_HALF_LIFE
	var source := HammeriteMapSettings.GAME_RULES_SOURCE
	var rows := [
		[QUAKE, "func_door", {"sounds": 2}, ["doors/hydro1*"]],
		[QUAKE, "func_door", {"sounds": 3}, ["door_move*"]],
		[QUAKE, "func_door", {}, []],
		[QUAKE, "func_door", {"sounds": 2, "move_sound": "own"}, ["own*"]],
		[QUAKE, "func_door", {"sounds": 2, "move_sound": "none"}, []],
		[QUAKE, "func_plat", {}, ["plats/medplat1*"]],
		[quake_2, "func_door", {}, ["doors/dr1_mid*", "doors/dr1_strt"]],
		[quake_2, "func_door", {"sounds": 1}, []],
		[quake_3, "func_plat", {"noise": "sound/own.wav"}, ["movers/plats/pt1_strt", "own*"]],
		[half_life, "func_door", {"movesnd": 10}, ["doors/doormove10*"]],
		[half_life, "func_button", {"sounds": 21}, ["buttons/lever1"]],
		[half_life, "func_button", {"locked": 1, "locked_sound": 21}, ["buttons/lever1"]],
		[half_life, "func_rotating", {"sounds": 2}, ["fans/fan2*"]],
		[source, "func_door", {"noise1": "own.wav", "loopmovesound": 1}, ["own*"]],
		[source, "func_button", {"sounds": 3}, ["Buttons.snd3"]],
		[0, "func_button", {}, ["button_press"]],
		[0, "func_button", {"locked": 1}, ["button_locked"]],
		[0, "func_door", {"locked": 1}, ["door_locked"]],
	]
	for row: Array in rows:
		play_as(row[0], [_mover(row[1], row[2])])
		map_3d.fire_input("m", "trigger")
		await physics_frames(3)
		check_eq(heard(), row[3], str(row))


func test_a_player_hears_messages_secrets_teleporters_keys_and_locks() -> void:
	supply(PLAIN + ["doors/basetry", "doors/baseuse", "misc/basekey"])
	var entities := [
		named("trigger_multiple", "", [], {"message": "Hello", "wait": 9}, cube()),
		named("trigger_secret", "", [], {}, cube(Vector3.RIGHT * 10)),
		named("trigger_teleport", "", [], {"target": "pad"}, cube(Vector3.RIGHT * 20)),
		named("info_teleport_destination", "pad", [], {"origin": "0 0 640"}),
		named("func_door", "", [], {"spawnflags": 16}, cube(Vector3.RIGHT * 30)),
		named("item_key1", "", [], {"origin": "16 1296 16"}),
		named("func_wall", "", [], {}, cube(Vector3(40, -1.25, 0))),
	]
	var plain := [["message"], ["secret"], ["teleport", "teleport"]]
	var rows := [
		[0, plain + [["door_locked", "message"], ["key_pickup"], ["door_move*", "door_unlock"]]],
		[QUAKE, plain + [["doors/basetry"], ["misc/basekey"], ["doors/baseuse"]]],
	]
	for row: Array in rows:
		play_as(row[0], entities, {"worldtype": 2})
		var player := visitor()
		var sounds := []
		for x: int in [0, 10, 20, 30, 40, 30]:
			player.position = Vector3(x + 0.5, 0.5, 0.5)
			await physics_frames(5)
			sounds.append(take_heard())
			player.position.y = 50
			await physics_frames(3)
		check_eq(sounds, row[1])
		player.free()


func test_quakes_teleporter_hums_unless_silent_and_plays_one_of_five_sounds() -> void:
	var names := range(1, 6).map(func(number): return "misc/r_tele%d" % number)
	supply(names + ["ambience/hum1"])
	var silent := named("trigger_teleport", "", [], {"spawnflags": 2}, cube())
	play_as(QUAKE, [named("trigger_teleport", "t", [], {}, cube()), silent])
	check_eq([map_3d.load_state(saved()), heard()], [OK, ["ambience/hum1*"]])
	check_near(players()[0].global_position, Vector3.ONE / 2, 0.001)
	var played := {}
	for _turn in 200:
		HammeriteEntitySounds.play(node("t"), &"teleport_sound")
		played[take_heard()[-1]] = true
	check(played.has_all(names))


func test_sources_door_has_other_sounds_for_closing() -> void:
	supply(["up", "top", "down", "shut"])
	var keys := {"noise1": "up", "noise2": "top", "startclosesound": "down", "closesound": "shut"}
	for loops: int in [0, 1]:
		keys.loopmovesound = loops
		play_as(HammeriteMapSettings.GAME_RULES_SOURCE, [_mover("func_door", keys)])
		for row: Array in [["Open", "up", "top"], ["Close", "down", "shut"]]:
			map_3d.fire_input("m", row[0])
			await seconds(0.1)
			if loops:
				map_3d.load_state(saved())
			check_eq(take_heard(), [row[1] + "*".repeat(loops)])
			await seconds(0.6)
			check_eq(take_heard(), [row[2]])


func test_a_sound_script_gives_a_name_its_files() -> void:
	supply(["buttons/button3", "b", "c"])
	var script := '''// Buttons
		"Buttons.snd3" { "channel" CHAN_VOICE "wave" ")buttons/button3.wav" [$WIN32]
		}
		Choice { rndwave { "wave" "b.wav" "wave" "c.wav" } }
		"Broken" {'''
	write_file("scripts/game_sounds_world.txt", script)
	play_as(HammeriteMapSettings.GAME_RULES_SOURCE, [_mover("func_button", {"sounds": 3})])
	map_3d.fire_input("m", "Press")
	check_eq(take_heard(), ["buttons/button3"])
	var streams := {}
	for _turn in 40:
		streams[map_3d.find_sound("choice")] = true
	check_eq([streams.size(), null in streams], [2, false])


func test_a_client_hears_what_the_host_does_and_a_late_one_only_the_loops() -> void:
	supply(PLAIN + ["wind"])
	var entities := [
		_mover("func_door", {"speed": 0.1, "closing_move_sound": "lift_move"}),
		named("func_button", "button", [], {}, cube(Vector3.RIGHT * 10)),
		named("ambient_generic", "wind", [], {"sound": "wind", "start_on": 0}),
	]
	var path := write_file("level.map", world() + "".join(entities))
	var host := _add_peer(path, 0)
	var early := _add_peer(path, host.get_port())
	await _until(early.synchronizer.has_joined)
	for title: String in ["m", "button", "wind"]:
		host.map_3d.fire_input(title, "trigger")
	var late := _add_peer(path, host.get_port())
	await _until(func(): return heard(early.map_3d) == ["button_press", "door_move*", "wind*"])
	await _until(func(): return heard(late.map_3d) == ["door_move*", "wind*"])
	take_heard(early.map_3d)
	host.node("m").speed = 9.0
	host.node("wind").stop()
	await _until(func(): return heard(early.map_3d) == ["door_stop"])
	take_heard(early.map_3d)
	host.node("m").speed = 0.003
	host.node("m").close()
	await _until(func(): return heard(early.map_3d) == ["lift_move*"])


func _mover(classname: String, keys := {}) -> String:
	return named(classname, "m", [], keys.merged(SLIDE), cube())


func _add_peer(path: String, port: int) -> Peer:
	var peer := Peer.new()
	add_child(peer)
	peer.begin(path, port)
	return peer


func _until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 20_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	check(condition.call())
