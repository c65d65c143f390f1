extends "res://tests/io/io_case.gd"
## The stock volumes. Each is a cube of one metre at the origin.

const INSIDE := Vector3.ONE / 2
const OUTSIDE := Vector3(9, 9, 9)


func _volume(classname: String, keys := {}, outputs := ["triggered"], others := "") -> Visitor:
	var wires := outputs.map(func(output): return "%s:log,note,%s" % [output, output])
	play([named(classname, "", wires, keys, cube()), probe("log"), others])
	return visitor(OUTSIDE)


func _visit(body: Node3D, count := 1) -> Array:
	for step in count * 2:
		body.position = OUTSIDE if step % 2 else INSIDE
		await physics_frames(4)
	return take_calls()


func test_a_trigger_passes_its_impulse_to_its_target() -> void:
	var body := _volume("trigger", {"target": "log", "target_impulse": "3"}, [])
	check_eq(await _visit(body), [["trigger", 3]])
	check(
		map_3d.get_child(1) is HammeriteTrigger and not map_3d.get_child(1).is_physics_processing()
	)


func test_multiple_and_once() -> void:
	var outputs := ["OnStartTouch", "OnTrigger", "OnEndTouch"]
	check_eq(await _visit(_volume("trigger_multiple", {}, outputs), 2), outputs + outputs)
	map_3d.free()
	var body := _volume("trigger_once")
	check_eq(await _visit(body, 2), ["triggered"])
	map_3d.reset_simulation()
	check_eq(await _visit(body), ["triggered"])


func test_wait_fires_again_for_a_body_that_stays() -> void:
	_volume("trigger_multiple", {"wait": 0.25}).position = INSIDE
	await seconds(0.7)
	check_eq(take_calls().size(), 3)


func test_filters_cooldowns_and_disabling() -> void:
	var body := _volume(
		"trigger_multiple", {"filter_group": "vip", "cooldown": 5, "StartDisabled": 1}
	)
	var trigger := map_3d.get_child(1)
	body.add_to_group(&"vip")
	check_eq(await _visit(body), [])
	trigger.enable()
	check_eq(await _visit(visitor(OUTSIDE)), [])
	map_3d.stop_simulation()
	check_eq(await _visit(body), [])
	map_3d.start_simulation()
	check_eq(await _visit(body, 2), ["triggered"])


func test_the_levels_own_bodies_trigger_nothing() -> void:
	_volume("trigger_once", {}, ["triggered"], named("func_door", "d", [], {}, cube()))
	await physics_frames(4)
	check_eq(take_calls(), [])


func test_hurt() -> void:
	var body := _volume("trigger_hurt", {"dmg": 7, "interval": 0.25}, ["hurt"])
	body.position = INSIDE
	await seconds(0.45)
	check_eq([body.calls, take_calls()], [[7, 7], ["hurt", "hurt"]])


func test_teleport() -> void:
	var goal := named("info_teleport_destination", "far", [], {"origin": "0 320 0", "angle": 90})
	var body := _volume(
		"trigger_teleport", {"target": "far", "keep_velocity": 1}, ["teleported"], goal
	)
	body.position = INSIDE
	body.velocity = Vector3(0, 0, 2)
	await physics_frames(8)
	check_near(body.position, Vector3(10, 0, 0))
	check_near(-body.basis.z, Vector3.RIGHT)
	check_near(body.velocity, Vector3(2, 0, 0))
	check_eq(take_calls(), ["teleported"])


func test_quakes_teleporter_may_take_only_the_player() -> void:
	var keys := {"target": "far", "spawnflags": 1}
	var goal := named("info_target", "far", [], {"origin": "0 320 0"})
	var body := _volume("trigger_teleport", keys, ["teleported"], goal)
	check_eq(await _visit(body), ["teleported"])
	body.remove_from_group(&"player")
	check_eq(await _visit(body), [])


func test_push() -> void:
	for keys in [{"push": "0 0 320"}, {"angle": -1, "speed": 32}]:
		var body := _volume("trigger_push", keys, ["pushed"])
		check_eq(await _visit(body), ["pushed"])
		check_near(body.velocity, Vector3(0, 10, 0))
		map_3d.free()


func test_relays_and_counters_chain_by_quakes_keys() -> void:
	var counter := named("trigger_counter", "c", [], {"count": 2, "target": "r"}, cube())
	var relay := named("trigger_relay", "r", ["triggered:log,who"], {"target": "log"})
	var body := _volume("trigger_multiple", {"target": "c", "wait": 0}, [], counter + relay)
	check_eq(await _visit(body), [])
	check_eq(await _visit(body, 2), [body, ["trigger", null]])
	check_eq(surfaces(map_3d), [])


func test_a_trigger_may_load_another_map() -> void:
	var body := _volume("trigger_once")
	var path := write_file("next.map", world(cube(Vector3(4, 0, 0))))
	map_3d.get_child(1).triggered.connect(func(_who): map_3d.load_map(path))
	await _visit(body)
	check(ray_down(4, 0))
