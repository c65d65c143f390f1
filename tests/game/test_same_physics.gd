extends "res://tests/game/game_case.gd"
## What physics knows of the last frame survives a load, at whichever point of a frame that is made.

signal processed

enum Moment { BEFORE_PROCESSING, AFTER_PROCESSING, OUTSIDE_PHYSICS }

const FRAMES := 12

var _player: Visitor
var _lines := []


func _init() -> void:
	super()
	process_physics_priority = 1000


func _physics_process(_delta: float) -> void:
	if _player:
		_lines.append([_player.position, take_calls()])
	processed.emit.call_deferred()


func test_a_rider_is_carried_in_the_first_frame() -> void:
	var slab := box(Vector3(-64, -64, -16), Vector3(64, 64, 0))
	var movers := [
		named("func_door", "m", [], {"travel": "320 0 0", "speed": 96, "touch": 0}, slab),
		named("func_door", "m", [], {"travel": "320 0 -640", "speed": 240, "touch": 0}, slab),
		named("func_door", "m", [], {"travel": "320 0 640", "speed": 96, "touch": 0}, slab),
		named("func_rotating", "m", [], {"speed": 90}, slab),
	]
	for mover: String in movers:
		for moment: Moment in Moment.values():
			play([mover])
			_player = visitor(Vector3(1, 0.21, 0))
			_player.falls = true
			_player.floor_snap_length = 0.3
			await physics_frames(10)
			map_3d.fire_input("m", "trigger")
			await physics_frames(10)
			await _check_loads([mover], moment)
			check(_lines[0][0].distance_to(_lines[-1][0]) > 0.2, "it is carried")
			_end()


func test_a_body_enters_and_leaves_in_the_same_frames() -> void:
	var wires := ["entered:log,note,in", "exited:log,note,out"]
	var button := {"travel": "0 0 0.1", "wait": -1}
	var entities := [
		named("trigger_multiple", "", wires, {}, cube()),
		named("func_button", "", ["pressed:log,note,pressed"], button, cube(Vector3.DOWN * 0.72)),
		probe("log"),
	]
	for moment: Moment in Moment.values():
		var notes := {}
		for delay in range(1, 12):
			play(entities)
			_player = visitor(Vector3(-0.93, 0.5, 0.5))
			_player.walk = Vector3.RIGHT * 18
			await physics_frames(delay)
			await _check_loads(entities, moment)
			for line: Array in _lines:
				for note: String in line[1]:
					notes[note] = true
			_end()
		check_eq(notes.size(), 3, str(notes))


func test_a_trigger_finds_a_body_that_is_in_it_both_before_and_after_a_load() -> void:
	play([named("trigger_multiple", "", ["entered:log,note,in"], {}, cube()), probe("log")])
	var player := visitor()
	await physics_frames(3)
	player.position = Vector3.ONE / 2
	await physics_frames(1)
	var state := saved()
	await physics_frames(5)
	map_3d.load_state(state)
	await physics_frames(5)
	check_eq(take_calls(), ["in", "in"])


## Saves at `moment`, and compares the run from there with those after a load at each moment.
func _check_loads(entities: Array, moment: Moment) -> void:
	await _reach(moment)
	var state := saved()
	var unbroken := await _watch()
	for load_moment: Moment in Moment.values():
		for is_new_level: bool in [false, true]:
			if is_new_level:
				map_3d.free()
				play(entities)
			await _reach(load_moment)
			check_eq(map_3d.load_state(state), OK)
			var loaded := await _watch()
			var what := "saved %s, loaded %s" % [Moment.keys()[moment], Moment.keys()[load_moment]]
			for frame in FRAMES:
				check_near(loaded[frame][0], unbroken[frame][0], 0.003, what)
				check_eq(loaded[frame][1], unbroken[frame][1], what)


func _reach(moment: Moment) -> void:
	await [get_tree().physics_frame, processed, get_tree().process_frame][moment]


func _watch() -> Array:
	calls.clear()
	_lines = []
	while _lines.size() < FRAMES:
		await processed
	return _lines.duplicate()


func _end() -> void:
	map_3d.free()
	_player.free()
	_player = null
