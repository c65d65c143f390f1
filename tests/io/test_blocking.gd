extends "res://tests/io/io_case.gd"
## The component `mover.blocking`. The mover is a cube of one metre at the origin.

const KEYS := {"components": "mover.blocking", "speed": 64, "wait": -1}

var _body: Visitor


## Builds a mover, with a wall that fills the cubic metre at `wall` and a body at `start`.
func _squeeze(classname: String, keys: Dictionary, wall: Vector3, start: Vector3) -> void:
	var mover := named(classname, "m", ["blocked:log,who"], KEYS.merged(keys, true), cube())
	var ground := box(Vector3(-160, -160, -32), Vector3(160, 160, 0))
	play([mover, named("func_wall", "", [], {}, cube(wall) + ground), probe("log")])
	_body = visitor(start)
	_body.falls = true
	await seconds(0.2)
	map_3d.fire_input("m", "toggle")


func test_a_door_turns_round_at_a_body_that_it_has_pushed_to_a_wall() -> void:
	await _squeeze("func_door", {"travel": "0 32 0"}, Vector3(2, 0, 0), Vector3(1.4, 0.21, 0.5))
	await seconds(1)
	check_eq([node("m").progress, take_calls(), _body.calls], [0.0, [_body], []])
	check_near(_body.position.x, 1.8, 0.1)


func test_a_lift_carries_its_rider_until_the_ceiling() -> void:
	var keys := {"travel": "0 0 64"}
	await _squeeze("func_platform", keys, Vector3(0, 2.5, 0), Vector3(0.5, 1.21, 0.5))
	await seconds(0.4)
	check_eq(take_calls(), [])
	await seconds(1)
	check_eq([node("m").progress, take_calls()], [0.0, [_body]])
	check_near(_body.position.y, 1.2, 0.05)


func test_a_body_with_room_to_give_way_blocks_nothing() -> void:
	await _squeeze("func_door", {"travel": "0 32 0"}, Vector3(4, 0, 0), Vector3(1.4, 0.21, 0.5))
	await seconds(1)
	check_eq([node("m").progress, take_calls()], [1.0, []])


func test_a_swinging_door_turns_round() -> void:
	var keys := {"hinge": "-64 0 0", "speed": 45, "open_angle": 30}
	await _squeeze("func_door_rotating", keys, Vector3(1.8, 0, 0), Vector3(1.5, 0.21, 0.4))
	await seconds(1.2)
	check_eq([node("m").progress, take_calls()], [0.0, [_body]])


func test_a_crusher_hurts_and_goes_on() -> void:
	var keys := {"travel": "0 32 0", "block_input": "", "block_damage": 7}
	await _squeeze("func_door", keys, Vector3(2, 0, 0), Vector3(1.4, 0.21, 0.5))
	await seconds(1)
	check_eq([node("m").progress, _body.calls.slice(0, 1)], [1.0, [7.0]])
