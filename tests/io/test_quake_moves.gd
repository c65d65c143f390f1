extends "res://tests/io/io_case.gd"
## Details of Quake's movers, pushes, keys and messages that its maps rely on. Lengths are in map
## units and axes.


func _play(entities: Array, rules := HammeriteMapSettings.GAME_RULES_QUAKE) -> void:
	map_3d = new_map_3d()
	map_3d.settings.game_rules = rules
	build_text(world() + "".join(entities), map_3d)


func _place_of(title: String) -> Vector3:
	var point: Vector3 = node(title).position * 32
	return Vector3(point.z, point.x, point.y)


## Triggers the entity, and returns how far it has moved after [param duration] seconds.
func _move_of(title: String, duration: float) -> Vector3:
	var before := _place_of(title)
	map_3d.fire_input(title, "trigger")
	await seconds(duration)
	return _place_of(title) - before


func test_a_secret_door_follows_the_pitch_of_its_angles() -> void:
	var slab := box(Vector3.ZERO, Vector3(64, 8, 48))
	var keys := {"angles": "-90 180 0", "wait": -1}
	_play(
		[
			named("func_door_secret", "right", [], keys, slab),
			named("func_door_secret", "left", [], keys.merged({"spawnflags": 2}), slab),
		]
	)
	check_near(await _move_of("right", 3), Vector3(0, 8, 48), 0.01)
	check_near(await _move_of("left", 3), Vector3(0, -8, 48), 0.01)


func test_a_negative_pitch_sends_a_door_up() -> void:
	_play([named("func_door", "door", [], {"angles": "-90 0 0"}, cube())])
	check_near(await _move_of("door", 1), Vector3(0, 0, 32 - 8), 0.01)


func test_the_axes_of_a_slanted_move_cancel_only_in_quake() -> void:
	var keys := {"angle": 135, "lip": 8, "wait": -1, "speed": 200}
	var brush := box(Vector3.ZERO, Vector3(96, 32, 64))
	var heading := Vector3(-1, 1, 0).normalized()
	var sizes := {
		HammeriteMapSettings.GAME_RULES_QUAKE: 96 - 32,
		HammeriteMapSettings.GAME_RULES_HAMMERITE: 96 + 32,
	}
	for rules in sizes:
		for classname in ["func_door", "func_button"]:
			_play([named(classname, "mover", [], keys, brush)], rules)
			var length: float = sizes[rules] * sqrt(0.5) - 8
			check_near(await _move_of("mover", 1), heading * length, 0.01, classname)


func test_a_push_is_no_faster_than_quake_lets_anything_move() -> void:
	_play([named("trigger_push", "", [], {"angle": 360}, cube())])
	var player := visitor(Vector3.ONE / 2)
	await seconds(0.1)
	check_near(player.velocity * 32, Vector3(0, 0, 2000), 0.1)


func test_a_key_is_taken_from_31_units_beside_it() -> void:
	_play([named("item_key1", "key", [], {"origin": "0 0 0"})])
	# The visitor's own box reaches 6.4 units further.
	var player := visitor(Vector3(39, 0, 0) / 32)
	await seconds(0.1)
	check(not node("key").is_held)
	player.position.x = 36.0 / 32
	await seconds(0.1)
	check(node("key").is_held)


func test_a_key_goes_down_with_the_pillar_that_it_rests_on() -> void:
	var pillar := box(Vector3(-32, -32, 0), Vector3(32, 32, 128))
	_play(
		[
			named("func_door", "pillar", [], {"angle": -2, "wait": -1}, pillar),
			named("item_key2", "key", [], {"origin": "0 0 200"}),
		]
	)
	await seconds(0.1)
	check_near(_place_of("key"), Vector3(0, 0, 128 + 24), 0.01)
	var state := map_3d.save_state()
	for _attempt in 2:
		await _move_of("pillar", 1.5)
		check_near(_place_of("key"), Vector3(0, 0, 8 + 24), 0.01)
		check_eq(map_3d.load_state(state), OK, map_3d.error)
		check_near(_place_of("key"), Vector3(0, 0, 128 + 24), 0.01)


func test_a_key_goes_up_with_a_pillar_that_starts_open() -> void:
	var pillar := box(Vector3(-32, -32, 0), Vector3(32, 32, 128))
	var keys := {"angle": -2, "wait": -1, "spawnflags": 1, "lip": -64, "speed": 400}
	_play(
		[
			named("func_door", "pillar", [], keys, pillar),
			named("item_key2", "key", [], {"origin": "0 0 0"}),
		]
	)
	await seconds(0.1)
	check_near(_place_of("key"), Vector3(0, 0, -64 + 24), 0.01)
	await _move_of("pillar", 1)
	check_near(_place_of("key"), Vector3(0, 0, 128 + 24), 0.01)


func test_a_message_has_line_breaks() -> void:
	_play([named("trigger_once", "", [], {"message": "One\\nTwo"}, cube())])
	map_3d.message_shown.connect(func(text, _activator): calls.append(text))
	visitor(Vector3.ONE / 2)
	await seconds(0.1)
	check_eq(calls, ["One\nTwo"])


func test_a_killtarget_is_gone_before_it_can_fire_as_the_target() -> void:
	var keys := {"target": "hint", "killtarget": "hint"}
	_play(
		[
			named("trigger_multiple", "hint", [], {"message": "Jump"}, cube(Vector3.UP * 5)),
			named("trigger_once", "", [], keys, cube()),
		]
	)
	map_3d.message_shown.connect(func(text, _activator): calls.append(text))
	visitor(Vector3.ONE / 2)
	await seconds(0.1)
	check_eq([calls, map_3d.find_entity_nodes("hint")], [[], []])
