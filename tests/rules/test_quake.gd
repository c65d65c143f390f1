extends "res://tests/rules/rules_case.gd"


func _ready() -> void:
	rules = "quake"


func test_zero_means_the_default() -> void:
	play_case("quake_zeros.map")
	trigger("d")
	trigger("p")
	await seconds(1.0)
	check_near(moved("d"), Vector3(0, 56, 0), 0.01)
	trigger("p")
	await seconds(0.5)
	check_near(moved("p"), Vector3(0, -56, 0), 0.01, "a second trigger leaves the lift down")


func _built_names() -> Array:
	var names := ["easy", "normal", "hard", "deathmatch", "solo", "lamp"]
	return names.filter(func(it): return not map_3d.find_entity_nodes(it).is_empty())


func _play_skills() -> void:
	var flags := {"easy": 1536, "normal": 1280, "hard": 768, "deathmatch": 1792, "solo": 2048}
	var walls := flags.keys().map(
		func(it): return brush("func_wall", it, {"spawnflags": flags[it]})
	)
	var relay := named("trigger_relay", "r", [], {"target": "hard"})
	play(walls + [named("light", "lamp", [], {"spawnflags": 3840}), relay])


func test_the_skill_and_the_mode_leave_entities_out() -> void:
	_play_skills()
	check_eq(_built_names(), ["normal", "solo", "lamp"])
	trigger("r")
	check_eq(other_warnings(map_3d.warnings), [], "a target that is left out is no mistake")
	for case in [[0, 1, ["easy", "solo"]], [3, 0, ["hard", "solo"]]]:
		map_3d.settings.skill = case[0]
		map_3d.settings.game_mode = case[1]
		map_3d.build()
		check_eq(_built_names(), case[2] + ["lamp"])
	map_3d.settings.game_mode = HammeriteMapSettings.GAME_MODE_DEATHMATCH
	map_3d.build()
	check_eq(_built_names(), ["easy", "normal", "hard", "deathmatch", "lamp"])


func test_an_edit_of_the_skill_flags_builds_or_removes_the_entity() -> void:
	play_case("skill_flags.map")
	var wall := map_3d.map.entities[1]
	for flags in [0, 512, 256]:
		wall.set_property(&"spawnflags", flags)
		await frames()
		check_eq(map_3d.find_entity_nodes("w").is_empty(), flags == 512, str(flags))


func test_a_save_brings_its_skill_back() -> void:
	_play_skills()
	map_3d.settings.skill = 2
	map_3d.build()
	map_3d.fire_input("hard", "hide")
	var state := map_3d.save_state()
	map_3d.settings.skill = 0
	map_3d.build()
	check_eq(map_3d.load_state(state), OK)
	check_eq([_built_names(), map_3d.settings.skill], [["hard", "solo", "lamp"], 2])
	check_eq([node("hard").visible, other_warnings(map_3d.warnings)], [false, []])


func test_a_save_holds_the_skill_that_was_chosen_for_the_next_level() -> void:
	_play_skills()
	var before := map_3d.save_state()
	map_3d.settings.skill = 2
	var after := map_3d.save_state()
	for case in [[before, 1], [after, 2]]:
		check_eq(map_3d.load_state(case[0]), OK)
		check_eq([_built_names(), map_3d.settings.skill], [["normal", "solo", "lamp"], case[1]])


func test_only_a_player_who_faces_the_right_way_sets_off_a_trigger() -> void:
	play([brush("trigger_once", "t", {"target": "n", "angle": 90, "message": "a\\nb"}), counter()])
	var player := visitor(INSIDE)
	player.rotation.y = PI / 2
	monster(INSIDE).rotation.y = -PI / 2
	await seconds(0.2)
	check_eq(count(), 0)
	player.rotation.y = -PI / 2
	await seconds(0.5)
	check_eq([count(), messages], [1, [["a\nb", player]]])


func test_a_shootable_trigger_is_solid_until_it_has_taken_its_damage() -> void:
	play([brush("trigger_once", "t", {"target": "n", "health": 10}), counter()])
	var player := visitor(INSIDE)
	await seconds(0.2)
	player.position = FAR_AWAY + Vector3.RIGHT * 9
	await seconds(0.1)
	for expected in [0, 1]:
		ray_down(0, 0).collider.take_damage(6.0, player)
		check_eq(count(), expected)
	await seconds(0.1)
	check_eq(ray_down(0, 0), {})


func test_a_delayed_target_outlives_its_sender_and_a_save() -> void:
	play([named("trigger_relay", "r", [], {"target": "n", "delay": 0.3}), counter()])
	trigger("r")
	map_3d.fire_input("r", "kill")
	var state := map_3d.save_state()
	await seconds(0.4)
	check_eq([count(), other_warnings(map_3d.warnings)], [1, []])
	map_3d.load_state(state)
	check_eq(count(), 0)
	await seconds(0.4)
	check_eq(count(), 1)


func test_a_key_opens_one_pair_of_doors_by_touch() -> void:
	var keys := {"spawnflags": 16, "angle": -1}
	var doors := [brush("func_door", "", keys), brush("func_door", "", keys, Vector3.RIGHT)]
	doors.append(brush("func_door", "", keys, Vector3.RIGHT * 9))
	var gold := named("item_key2", "gold", [], {"origin": "-320 0 0"})
	play(
		(
			doors
			+ [gold, named("item_key1", "key", [], {"origin": "320 0 0", "target": "n"}), counter()]
		)
	)
	var progress := func():
		return map_3d.find_entity_nodes("@hammerite_doors").map(func(it): return it.progress)
	var player := visitor()
	for place in [Vector3(0, 0, -10), Vector3(0.5, 0.5, 1.22), FAR_AWAY]:
		player.position = place
		await seconds(0.2)
	check_eq(progress.call(), [0.0, 0.0, 0.0])
	check_eq(texts(), ["You have the gold key.", "This door needs the silver key."])
	player.position = Vector3(0, 0, 10)
	await seconds(0.2)
	check_eq([node("key").is_held, count()], [true, 1])
	var state := map_3d.save_state()
	map_3d.reset_simulation()
	check(not node("key").is_held)
	map_3d.load_state(state)
	for place in [Vector3(1.5, 0.5, 1.22), Vector3(9.5, 0.5, 1.22)]:
		player.position = place
		await seconds(2.0)
	check_eq([progress.call(), node("key").is_held, count()], [[1.0, 1.0, 0.0], false, 1])


func test_a_named_door_shows_its_message_and_cannot_be_used() -> void:
	play([brush("func_door", "d", {"message": "Elsewhere", "angle": -1, "wait": 0.1})])
	var player := visitor(Vector3(0.5, 0.5, 1.22))
	map_3d.fire_input("d", "use", null, player)
	await seconds(0.2)
	check_eq([messages, node("d").progress], [[["Elsewhere", player]], 0.0])
	player.position = FAR_AWAY
	trigger("d")
	await seconds(1.0)
	player.position = Vector3(0.5, 0.5, 1.22)
	await seconds(0.2)
	check_eq(messages.size(), 1, "it says nothing once it has opened")


func test_a_door_that_pins_a_player_hurts_and_goes_back() -> void:
	var floor_brush := brush("func_wall", "", {}, Vector3.DOWN)
	play([brush("func_door", "d", {"angle": -1, "wait": 0.5, "lip": -16}), floor_brush])
	trigger("d")
	await seconds(0.6)
	var player := visitor(Vector3(0.5, 0.21, 0.5))
	var lowest := 1.0
	for _frame in 70:
		await physics_frames(1)
		lowest = minf(lowest, node("d").progress)
	check_eq([player.calls, node("d").progress], [[2.0], 1.0])
	check_near(lowest * 1.5, 0.45, 0.1, "it stops above the player")


func test_a_secret_door_slides_aside_and_then_away() -> void:
	var named_door := brush("func_door_secret", "named", {}, Vector3.RIGHT * 9)
	var open_once := brush("func_door_secret", "d", {"spawnflags": 16 | 2 | 1, "target": "n"})
	play([open_once, named_door, counter()])
	map_3d.fire_input("named", "take_damage", 5.0)
	map_3d.fire_input("d", "take_damage", 5.0)
	await seconds(1.2)
	check_near(moved("d"), Vector3(32, 0, 0), 0.01)
	check_eq([count(), node("named").progress], [1, 0.0])
	trigger("named")
	await seconds(3.0)
	check_near(moved("named"), Vector3(-32, 0, 32), 0.01)
	await seconds(7.0)
	check_near(moved("d"), Vector3(32, 0, 32), 0.01)
	check_eq(node("named").progress, 0.0)


func test_a_button_fires_once_it_is_in() -> void:
	play([brush("func_button", "b", {"target": "n", "health": 30}), counter()])
	for _shot in 2:
		check_eq(node("b").progress, 0.0)
		map_3d.fire_input("b", "take_damage", 20.0)
		await seconds(0.3)
	check_eq(count(), 0)
	await seconds(0.5)
	check_eq(count(), 1)


func test_a_secret_and_a_counter_tell_the_player() -> void:
	play([brush("trigger_secret", "s", {"target": "c"}), named("trigger_counter", "c")])
	var player := visitor(INSIDE)
	await seconds(0.5)
	trigger("c", player)
	check(node("s").is_found and node("s").is_in_group(&"trigger_secret"))
	check_eq(texts(), ["You have found a secret.", "1 left.", "That was the last one."])


func test_a_teleporter_throws_the_player_out_and_kills_what_is_there() -> void:
	var pad := named("info_teleport_destination", "pad", [], {"origin": "320 0 0", "angle": 90})
	play([brush("trigger_teleport", "", {"target": "pad"}), pad])
	var victim := monster(Vector3(0, 0.3, 10))
	var player := visitor(INSIDE)
	await seconds(0.2)
	check_near(player.position, Vector3(0, 0.2 + 3.0 / 32, 10), 0.001)
	check_near(player.velocity, Vector3(300.0 / 32, 0, 0), 0.001)
	check_eq([victim.calls, player.calls], [[50000.0], []])


func test_the_start_map_sets_the_skill_and_a_monster_jumps() -> void:
	play([brush("trigger_setskill", "", {"message": 2}), brush("trigger_monsterjump", "")])
	var bodies := [visitor(INSIDE), monster(INSIDE)]
	await seconds(0.1)
	check_eq([map_3d.settings.skill, messages], [2, []])
	check_eq(bodies.map(func(it): return it.velocity.z * 32), [0.0, 200.0])


func test_a_trigger_fills_the_box_of_its_brushes() -> void:
	var apart := cube(Vector3.LEFT * 3) + cube(Vector3.RIGHT * 3)
	visitor(INSIDE)
	for game in ["quake", "quake3"]:
		rules = game
		play([named("trigger_once", "t", [], {"target": "n"}, apart), counter()])
		await seconds(0.1)
		check_eq(count(), 1 if game == "quake" else 0)


func test_a_second_key_of_one_kind_stays_where_it_is() -> void:
	play([named("item_key1", "key"), named("item_key1", "key"), named("item_key2", "key")])
	visitor(Vector3.ZERO)
	await seconds(0.1)
	check_eq(map_3d.find_entity_nodes("key").map(func(it): return it.is_held), [true, false, true])
