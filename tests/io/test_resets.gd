extends "res://tests/io/io_case.gd"
## The stock entities after edits, kills and inputs that set a key.

const BALL := "res://tests/io/shared/ball.tscn"


func _door(x: float, title := "", keys := {}) -> String:
	var all := keys.merged({"angle": -1, "speed": 1000, "wait": -1})
	return named("func_door", title, [], all, cube(Vector3(x, 0, 0)))


func _entity(index: int) -> Node:
	return map_3d.get_entity_node(map_3d.map.entities[index + 1])


func test_a_player_who_is_moved_away_at_a_reset_touches_nothing() -> void:
	var door := _door(0, "", {"speed": 10})
	play([named("trigger_once", "once", [], {}, cube(Vector3(0, 0, 1))), door])
	var player := visitor()
	for wait: Signal in [get_tree().process_frame, get_tree().physics_frame]:
		for is_moved in [false, true]:
			player.position = Vector3(0.5, 0.5, 1.5)
			await seconds(0.1)
			await wait
			if is_moved:
				player.position.y = 100
			map_3d.reset_simulation()
			await seconds(0.1)
			check_eq([node("once").is_enabled, _entity(1).progress == 0], [is_moved, is_moved])


func test_a_key_of_quakes_or_sources_survives_a_reset_and_follows_an_edit() -> void:
	for row in [
		["func_rotating", "maxspeed", 30, "speed", 30],
		["trigger_hurt", "dmg", 30, "damage", 30],
		["logic_timer", "RefireTime", 30, "interval", 30],
		["game_text", "holdtime", 30, "duration", 30],
		["light_spot", "_cone", 30, "spot_angle", 30],
		["light", "light", 600, "light_energy", 2],
	]:
		var brushes := cube() if row[1] in ["maxspeed", "dmg"] else ""
		play([named(row[0], "it", [], {row[1]: row[2]}, brushes)])
		map_3d.fire_input("it", row[3], "7")
		check_eq(node("it").get(row[3]), 7, row[0])
		map_3d.reset_simulation()
		check_eq(node("it").get(row[3]), row[4], row[0])
		node("it").entity.set_property(row[1], str(row[2] * 2))
		check_eq(node("it").get(row[3]), row[4] * 2, row[0])


func test_health_locks_and_compare_values_take_effect_at_once() -> void:
	var wall := named("func_breakable", "weak", [], {}, cube())
	var button := named("func_button", "shut", [], {}, cube())
	play(
		[wall, named("prop_physics", "weak"), _door(4, "shut"), button, named("math_compare", "c")]
	)
	map_3d.fire_input("weak", "SetHealth", "50")
	map_3d.fire_input("shut", "SetLocked", "1")
	node("c").entity.set_property("compare_value", "3")
	check_eq([_entity(0).health_left, _entity(1).health_left, node("c").other], [50, 50, 3])
	check(_entity(2).is_locked and _entity(3).is_locked)
	map_3d.reset_simulation()
	check(not _entity(2).is_locked and _entity(0).health_left == 1)


func test_a_reset_fires_no_output() -> void:
	play([named("game_text", "t", ["hidden:log,note", "hidden:log,note,late,0.05"]), probe("log")])
	map_3d.fire_input("t", "show")
	map_3d.reset_simulation()
	await seconds(0.1)
	check_eq([take_calls(), node("t").visible], [[], false])


func test_doors_that_share_a_name_toggle_once() -> void:
	play([_door(0, "d", {"spawnflags": 32}), _door(1, "d", {"spawnflags": 32})])
	for step in [["trigger", 1], ["trigger", 0], ["use", 1]]:
		map_3d.fire_input("d", step[0])
		await seconds(0.1)
		check_eq([_entity(0).progress, _entity(1).progress], [step[1], step[1]])


func test_a_team_outlives_a_killed_door_and_takes_it_back() -> void:
	play([_door(0), _door(1)])
	map_3d.fire_input(_entity(0), "kill")
	await frames(3)
	var body := visitor(Vector3(3, 0.5, 0.5))
	await seconds(0.2)
	check_eq(_entity(1).progress, 1)
	body.free()
	map_3d.stop_simulation()
	map_3d.start_simulation()
	map_3d.reset_simulation()
	await frames(3)
	_entity(1).use()
	await seconds(0.1)
	check_eq(_entity(0).progress, 1)


func test_a_sensor_follows_edits() -> void:
	var button := named("func_button", "b", ["pressed:log,note"], {}, cube(Vector3(1, 0, 0)))
	play([_door(0), button, probe("log")])
	_entity(0).entity.set_property("targetname", "d")
	node("b").entity.set_property("touch", "0")
	await frames()
	visitor(Vector3(1.5, 1.22, 0.5))
	await seconds(0.1)
	check_eq([_entity(0).progress, take_calls()], [0, []])
	node("b").entity.set_property("touch", "1")
	await seconds(0.1)
	check_eq(take_calls(), ["log"])


func test_a_train_outlives_its_corners_and_runs_after_a_reset() -> void:
	var keys := {"target": "p1", "speed": 640, "loop": 1}
	var first := named("path_corner", "p1", [], {"target": "p2"})
	var second := named("path_corner", "p2", ["reached:log,note"], {"origin": "32 0 0"})
	play([named("func_train", "", [], keys, cube()), first, second, probe("log")])
	for victim in ["p1", "p2"]:
		map_3d.fire_input(victim, "kill")
		await seconds(0.15)
		_entity(0).start()
		map_3d.reset_simulation()
		take_calls()
		await seconds(0.15)
		check_has(take_calls(), "log", victim)


func test_a_body_that_is_killed_in_a_trigger_has_left_it() -> void:
	play([named("trigger_multiple", "", ["exited:log,note"], {}, cube()), probe("log")])
	var body := visitor(Vector3.ONE / 2)
	await physics_frames(4)
	body.queue_free()
	await physics_frames(4)
	check_eq(take_calls(), ["log"])


func test_what_is_spawned_in_a_stopped_world_waits_for_it() -> void:
	play([named("info_spawner", "s", [], {"scene": BALL})], true)
	map_3d.stop_simulation()
	node("s").spawn()
	check(not node("s").get_child(0).can_process())
	map_3d.start_simulation()
	await frames()
	check(node("s").get_child(0).can_process())


func test_damage_does_not_break_sources_wall_with_no_health() -> void:
	var path := write_file("level.vmf", 'world\n{\n"classname" "worldspawn"\n}\n')
	map_3d = new_map_3d()
	map_3d.load_map(path)
	var keys := {"health": 0}
	var wall := read_text(world() + named("func_breakable", "w", [], keys, cube())).entities[1]
	map_3d.map.add_entity(HammeriteDataFile.from_text(HammeriteDataFile.to_text(wall)))
	await frames()
	node("w").take_damage(5)
	check(not node("w").is_broken)
