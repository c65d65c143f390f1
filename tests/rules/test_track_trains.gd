extends "res://tests/rules/rules_case.gd"
## Driving a func_tracktrain, and the switches of its path. The path runs along Godot's Z axis.


func _play_track(train_keys: Dictionary, points: Array) -> void:
	var top_speed := {"startspeed" if rules == "source" else "speed": 640}
	var keys := train_keys.merged({"target": "a", "origin": "16 16 16"}).merged(top_speed)
	play([brush("func_tracktrain", "t", keys), counter()] + points)


static func _point(title: String, x: int, y: int, keys := {}) -> String:
	return named("path_track", title, [], keys.merged({"origin": "%d %d 0" % [x, y]}))


## Returns the train's velocity along the path, as a fraction of its top speed.
func _throttle() -> float:
	await physics_frames(1)
	var before: float = node("t").position.z
	await physics_frames(3)
	return snappedf(node("t").position.z - before, 0.01)


func _use(player: Node3D, looks_ahead: bool, offset := Vector3.UP) -> void:
	player.position = node("t").position + offset
	player.rotation.y = PI if looks_ahead else 0.0
	map_3d.fire_input("t", "use", null, player)
	player.position = FAR_AWAY


func test_a_rider_drives_within_each_games_limits() -> void:
	var player := visitor()
	for case in [["halflife", 0, -1.0], ["source", 0, -0.25], ["halflife", 4, 0.0]]:
		rules = case[0]
		var points := [_point("a", 0, 0, {"target": "b", "speed": 10}), _point("b", 9000, 0)]
		_play_track({"spawnflags": case[1]}, points)
		_use(player, true, Vector3.RIGHT * 2)
		check_eq(await _throttle(), 0.0, "from beside the train")
		for expected in [0.25, 0.5, 0.75, 1.0, 1.0]:
			_use(player, true)
			check_near(await _throttle(), expected, 0.001)
		_use(player, false)
		check_near(await _throttle(), 0.75, 0.001)
		map_3d.fire_input("t", "step_throttle", -9)
		check_near(await _throttle(), case[2], 0.001, str(case))
		map_3d.free()


func test_a_flag_of_the_train_or_of_a_point_takes_the_controls_away() -> void:
	rules = "halflife"
	var last := {"target": "c", "spawnflags": 8, "speed": 320}
	var points := [_point("a", 0, 0, {"target": "b"}), _point("b", 8, 0, last), _point("c", 900, 0)]
	var player := visitor()
	for case in [[2, 0.0], [0, 0.5]]:
		_play_track({"spawnflags": case[0]}, points)
		_use(player, true)
		await seconds(0.2)
		_use(player, true)
		check_eq([await _throttle(), node("t")._is_usable()], [case[1], false])
		map_3d.free()


func _check_run(input: String, point: String) -> void:
	map_3d.fire_input("t", input)
	await seconds(0.3)
	check_near(node("t").position, node(point).position, 0.001, input + " to " + point)


func test_a_trigger_throws_a_switch_or_enables_a_point() -> void:
	rules = "halflife"
	var points := [
		_point("a", 0, 0, {"target": "b"}),
		_point("b", 32, 0, {"target": "c", "altpath": "d", "netname": "n"}),
		_point("c", 64, 0, {"spawnflags": 1}),
		_point("d", 64, 32),
	]
	_play_track({}, points)
	await _check_run("start_forward", "b")
	check_eq([count(), node("t").is_moving], [1, false])
	trigger("b")
	var state := map_3d.save_state()
	map_3d.reset_simulation()
	map_3d.load_state(state)
	await _check_run("start_forward", "d")
	await _check_run("start_backward", "a")
	trigger("b")
	trigger("c")
	await _check_run("start_forward", "c")


func test_inputs_throw_a_switch_for_trains_that_run_backward() -> void:
	rules = "source"
	var points := [
		_point("a", 0, 0, {"target": "b"}),
		_point("b", 32, 0, {"target": "c", "altpath": "side", "spawnflags": 4}),
		_point("c", 64, 0),
		_point("side", 0, 32, {"target": "b"}),
	]
	_play_track({}, points)
	map_3d.fire_input("b", "EnableAlternatePath")
	await _check_run("StartForward", "c")
	await _check_run("StartBackward", "side")
	map_3d.fire_input("c", "DisablePath")
	await _check_run("StartForward", "b")
	map_3d.fire_input("b", "ToggleAlternatePath")
	await _check_run("StartBackward", "a")
