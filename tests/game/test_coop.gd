extends "res://tests/game/game_case.gd"
## A host and its clients over ENet on the loopback address.

const Peer := preload("res://tests/game/peer.gd")

const BEEP := "res://tests/data/files/beep.wav"
const TIMEOUT_MSEC := 20_000

var _text: String
var _path: String
var _host: Peer
var _processes: Array[int] = []


func _ready() -> void:
	var door := {"travel": "0 0 64", "speed": 64, "wait": -1}
	var button := {"touch": 0, "travel": "0 0 0.1", "wait": -1}
	var far := {"origin": "0 0 3200"}
	var entities := [
		named("func_door", "door", ["opened:log,note"], door, cube()),
		named("func_button", "button", ["pressed:door,open"], button, cube(Vector3.RIGHT * 10)),
		named("light", "lamp"),
		named("light", "", [], {"style": 4}),
		named("logic_timer", "", [], {"interval": 0.2}),
		named("game_text", "text", [], {"duration": 0}),
		named("env_sound", "sound", [], {"sound": BEEP, "loop": 1}),
		named("probe_grunt", "guard", [], far.merged({"speed": 0})),
		named("trigger_teleport", "", [], {"destination": "pad"}, cube(Vector3.LEFT * 10)),
		named("info_target", "pad", [], {"origin": "640 0 0"}),
		named("func_breakable", "wall", [], {}, cube(Vector3.RIGHT * 11)),
		probe("log"),
		named("probe_orc", "orc", [], {"escorts": 1, "origin": "0 0 -640"}),
	]
	_text = world() + "".join(entities)
	_path = write_file("maps/level.map", _text)
	_host = _add_peer(_path, 0)
	map_3d = _host.map_3d


func _exit_tree() -> void:
	super()
	for process in _processes:
		OS.kill(process)


func _add_peer(path: String, port: int) -> Peer:
	var peer := Peer.new()
	add_child(peer)
	peer.begin(path, port)
	return peer


func _until(what: String, condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	check(condition.call(), what)
	return condition.call()


func _join(path := _path) -> Peer:
	var client := _add_peer(path, _host.get_port())
	await _until("an answer", func(): return client.synchronizer.has_joined() or client.refusals)
	return client


func test_a_client_gets_the_messages_that_are_for_it() -> void:
	var client := await _join()
	var id := client.multiplayer.get_unique_id()
	var players := [
		_host.add_player(id, Vector3.UP * 9), _host.add_player(1, Vector3.UP * 12), null
	]
	var own := client.add_player(id, Vector3.UP * 9)
	var seen := []
	client.map_3d.message_shown.connect(func(text, activator): seen.append([text, activator]))
	for index in players.size():
		map_3d.fire_input("log", "show_message", ["text %d" % index], players[index])
	await _until("two messages", func(): return seen.size() >= 2)
	check_eq(seen, [["text 0", own], ["text 2", null]])


func test_a_client_takes_the_hosts_skill_and_sees_its_keys_and_walls() -> void:
	var entities := [
		named("func_wall", "hard", [], {"spawnflags": 768}, cube()),
		named("func_brush", "wall", [], {}, cube()),
		named("item_key1", "key"),
	]
	var path := write_file("maps/quake.map", "// Game: Quake\n" + world() + "".join(entities))
	map_3d.settings.skill = 2
	map_3d.load_map(path)
	var client := await _join(path)
	check_eq([client.refusals, client.map_3d.find_entity_nodes("hard").size()], [[], 1])
	map_3d.fire_input("key", "pick_up")
	map_3d.fire_input("wall", "disable")
	await _until("the key", func(): return client.node("key").is_held)
	check_eq([client.node("wall").visible, client.node("wall").collision_layer], [false, 0])


func test_a_client_sees_the_state_of_other_games_classes() -> void:
	# A class, its keys, an input, and the variable that the input changes.
	var cases := [
		["func_door_secret", {"speed": 640, "wait": -1}, "open", "position"],
		["trigger_secret", {}, "trigger", "is_found"],
		["trigger_changelevel", {}, "disable", "is_enabled"],
		["math_counter", {}, "add", "value"],
		["func_movelinear", {"speed": 640}, "open", "progress"],
		["func_water", {"speed": 640, "wait": -1, "angle": -1}, "open", "position"],
		["func_conveyor", {}, "reverse", "constant_linear_velocity"],
		["multi_manager", {"func_wall": 0}, "trigger", ""],
		["func_wall", {"on_trigger": "toggle"}, "", "visible"],
		["multisource", {}, "", "is_on"],
		["target_relay", {"target": "multisource", "once": 1}, "trigger", "is_enabled"],
		["target_delay", {"target": "path_track", "wait": 0.05}, "trigger", ""],
		["path_track", {"target": "end"}, "", "is_enabled"],
		["func_bobbing", {"start_on": 0}, "start", "position"],
		["func_pendulum", {"start_on": 0}, "start", "quaternion"],
		["func_tracktrain", {"target": "path_track"}, "start", "position"],
		["key_pass", {}, "pick_up", "is_taken"],
		["trigger_key", {"item": "key_pass"}, "trigger", "is_unlocked"],
	]
	var text := world() + named("path_track", "end", [], {"origin": "640 0 0"})
	text += named("func_conveyor", "belt", [], {}, cube(Vector3.LEFT * 9))
	for index in cases.size():
		var classname: String = cases[index][0]
		var is_brush := classname.match("func_*") or classname.match("trigger_*")
		var brushes := (
			cube(Vector3.RIGHT * 4 * index) if is_brush and classname != "trigger_key" else ""
		)
		text += named(classname, classname, [], cases[index][1], brushes)
	var path := write_file("maps/classes.map", text)
	map_3d.load_map(path)
	var client := await _join(path)
	var watched := cases.filter(func(it): return it[3] != "")
	var before := watched.map(func(it): return node(it[0]).get(it[3]))
	var player := _host.add_player(1, Vector3.UP * 99)
	for case in cases.filter(func(it): return it[2] != ""):
		map_3d.fire_input(case[0], case[2], 1 if case[2] == "add" else null, player)
	await seconds(0.3)
	for title in ["func_bobbing", "func_pendulum", "func_tracktrain"]:
		map_3d.fire_input(title, "stop")
	await seconds(1.3)
	for index in watched.size():
		var title: String = watched[index][0]
		var on_host: Variant = node(title).get(watched[index][3])
		var on_client: Variant = client.node(title).get(watched[index][3])
		check(on_host != before[index], title + " has changed")
		if on_host is Vector3:
			check_near(on_client, on_host, 0.01, title)
		elif on_host is Quaternion:
			check_near(on_client.angle_to(on_host), 0.0, 0.01, title)
		else:
			check_eq(on_client, on_host, title)
	check_eq(client.node("belt").constant_linear_velocity, node("belt").constant_linear_velocity)
	map_3d.stop_simulation()
	await _until("a pause", func(): return not client.node("belt").constant_linear_velocity)


func test_a_client_sees_a_look_that_an_input_has_changed() -> void:
	var client := await _join()
	var opacity := func():
		return client.node("wall").mesh_instance.get_active_material(0).albedo_color.a
	check_eq(opacity.call(), 1.0)
	map_3d.fire_input("wall", "alpha", 0.5)
	await _until("a see-through wall", func(): return absf(opacity.call() - 0.5) < 0.01)


func test_a_client_sees_a_door_move_smoothly_and_runs_no_logic() -> void:
	var client := await _join()
	client.map_3d.fire_input("door", "open")
	await seconds(0.3)
	check_eq([client.map_3d.is_replica(), client.node("door").position.y], [true, 0.5])
	map_3d.fire_input("door", "open")
	var heights := []
	for _frame in 90:
		await get_tree().physics_frame
		heights.append(client.node("door").position.y)
	var moving := heights.filter(func(height): return height > 0.6 and height < 2.4)
	check(moving.size() > 45, str(heights))
	for index in range(1, moving.size()):
		check_near(moving[index] - moving[index - 1], 2.0 / 60, 0.01)
	check_eq([heights[-1], client.node("door").progress, take_calls()], [2.5, 1.0, ["log"]])


func test_a_client_sees_what_changes_and_so_does_one_that_joins_late() -> void:
	var early := await _join()
	map_3d.fire_input("lamp", "turn_off")
	map_3d.fire_input("text", "set_text", "Hello")
	map_3d.fire_input("text", "trigger")
	map_3d.fire_input("sound", "play")
	map_3d.fire_input("wall", "smash")
	node("guard").free()
	node("orc").awake = true
	var grunt := map_3d.spawn_entity("probe_grunt", {"targetname": "late", "origin": "0 0 320"})
	map_3d.spawn_entity("probe_grunt", {"targetname": "brief", "origin": "0 0 640"})
	await seconds(0.5)
	check_near(early.node("late").velocity, Vector3.RIGHT, 0.2)
	check(early.node("brief") != null)
	node("brief").free()
	grunt.speed = 0.0
	grunt.health = 7
	var late := await _join()
	await seconds(0.6)
	for client: Peer in [early, late]:
		check_eq([client.node("lamp").is_on, client.node("wall").collision_layer], [false, 0])
		check_eq([client.node("text").current, client.node("text").visible], ["Hello", true])
		check_eq([client.node("guard"), client.node("brief")], [null, null])
		check_eq([client.node("late").position, client.node("late").health], [grunt.position, 7])
		check(client.node("sound").is_playing)
		check(client.node("orc").awake and not client.node("orc").is_physics_processing())
		check_eq(client.map_3d.find_entity_nodes("escort").size(), 1)
		check_eq(client.map_3d.warnings, map_3d.warnings)
	map_3d.reset_simulation()
	await _until("the reset", func(): return early.node("guard") != null)
	check_eq([early.node("late"), early.node("sound").is_playing], [null, false])


func test_an_idle_level_sends_nothing() -> void:
	var client := await _join()
	map_3d.fire_input("door", "open")
	await seconds(1.5)
	var before := [_host.synchronizer.bytes_sent, client.synchronizer.bytes_sent]
	await seconds(2)
	check_eq([_host.synchronizer.bytes_sent, client.synchronizer.bytes_sent], before)
	check(before[0] > 0)


func test_a_client_uses_only_what_is_near_its_own_player() -> void:
	var client := await _join()
	var near := Vector3(10, 0.5, 2)
	var player := _host.add_player(client.multiplayer.get_unique_id(), Vector3(10, 0.5, 9))
	_host.add_player(1, near)
	var used := []
	map_3d.input_called.connect(func(_s, _o, it, _i, _p, by): used.append([it.name, by]))
	for at: Vector3 in [player.position, near]:
		player.position = at
		for title in ["wall", "log", "button"]:
			client.synchronizer.request_use(client.node(title))
		await seconds(0.2)
	check_eq(used, [[&"button", player], [&"door", player]])


func test_a_teleporter_moves_a_player_on_its_own_client() -> void:
	var client := await _join()
	var own := client.add_player(client.multiplayer.get_unique_id(), Vector3.UP * 50)
	_host.add_player(client.multiplayer.get_unique_id(), Vector3(-9.5, 0.5, 0.5))
	await _until("the teleport", func(): return own.position == Vector3(0, 0, 20))


func test_another_version_of_the_map_is_refused_in_words() -> void:
	var told := []
	_host.synchronizer.peer_refused.connect(func(_peer, reason): told.append(reason))
	var patched := await _join(write_file("old/level.map", _text + named("light", "")))
	check_eq(patched.refusals, ['the host has another version of the map "level.map"'])
	var other := await _join(write_file("maps/other.map", world()))
	check_has(other.refusals, 'the client has another, "other.map"')
	check_eq([told, patched.synchronizer.has_joined()], [patched.refusals + other.refusals, false])
	var same := await _join(write_file("copy.map", "// A copy\r\n" + _text.replace("\n", "\r\n")))
	check_eq(same.refusals, [])


func test_clients_follow_the_host_to_the_next_level() -> void:
	write_file("maps/cave.map", world() + named("info_player_start", "") + named("light", "glow"))
	var early := await _join()
	map_3d.change_level("cave")
	await map_3d.level_changed
	node("glow").turn_off()
	var late := _add_peer(_path, _host.get_port())
	for client: Peer in [early, late]:
		await _until(
			"the cave", func(): return client.node("glow") and not client.node("glow").is_on
		)
		check_eq(client.refusals, [])


func test_what_a_client_sends_cannot_harm_the_level() -> void:
	var client := await _join()
	var other := await _join()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var messages := [null, 7, "queue_free", [1, {}], PackedByteArray(), map_3d.save_state().data]
	for size in 40:
		messages.append(PackedByteArray(range(size).map(func(_it): return random.randi())))
	map_3d.input_called.connect(func(_s, _o, it, _i, _p, _by): fail(str(it)))
	for message: Variant in messages:
		client.synchronizer.rpc(&"_receive", message)
		await physics_frames(1)
	node("lamp").turn_off()
	await _until("the lamp", func(): return not other.node("lamp").is_on)


func test_a_client_that_loses_its_host_runs_the_level_again() -> void:
	var client := await _join()
	_host.network.disconnect_peer(client.multiplayer.get_unique_id())
	await _until("the end", func(): return not client.map_3d.is_replica())
	client.map_3d.fire_input("door", "open")
	await seconds(0.2)
	check(client.node("door").progress > 0 and client.node("guard").is_physics_processing())


func test_a_host_and_two_client_processes_with_a_late_join_and_a_drop() -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game runs no other script")
	var peers := []
	_host.synchronizer.peer_joined.connect(peers.append)
	var seen := {"joined": true, "door": 0.5, "on": true, "guard": true, "late": false}
	var first := _start_client("first")
	if not await _until("the first client", func(): return _seen_by(first) == seen):
		return
	_host.add_player(peers[0], Vector3(10, 0.5, 2))
	node("guard").free()
	map_3d.spawn_entity("probe_grunt", {"targetname": "late", "speed": 0})
	seen.merge({"door": 2.5, "guard": false, "late": true}, true)
	await _until("the door that it opens", func(): return _seen_by(first) == seen)
	var second := _start_client("second")
	await _until("the late client", func(): return _seen_by(second) == seen)
	OS.kill(_processes.pop_front())
	_host.network.get_peer(peers[0]).set_timeout(1, 100, 300)
	node("lamp").turn_off()
	seen.on = false
	await _until("the drop", func(): return _host.multiplayer.get_peers().size() == 1)
	await _until("the lamp", func(): return _seen_by(second) == seen)


func _start_client(title: String) -> String:
	var file := write_file(title, "")
	var project := ProjectSettings.globalize_path("res://")
	var arguments := [
		"--headless", "--quiet", "--path", project, "-s", "res://tests/game/client.gd"
	]
	arguments.append_array(["--", _path, _host.get_port(), file])
	_processes.append(OS.create_process(OS.get_executable_path(), arguments))
	return file


static func _seen_by(file: String) -> Dictionary:
	var access := FileAccess.open(file, FileAccess.READ)
	return access.get_var() if access and access.get_length() > 0 else {}
