extends "res://tests/sound/sound_case.gd"
## The entities that play a sound at a point, in each game's maps.


func _ready() -> void:
	supply(["a", "ambience/drip1", "ambience/swamp2", "ambience/fl_hum1", "ambience/fire1"])


func test_quakes_ambients_and_lights_loop_and_pause_with_the_world() -> void:
	var classnames := ["ambient_drip", "ambient_swamp2", "ambient_thunder", "light_fluoro"]
	classnames += ["light_torch_small_walltorch", "light"]
	var entities := classnames.map(func(classname): return named(classname, classname))
	play_as(HammeriteMapSettings.GAME_RULES_QUAKE, entities)
	var all := ["ambience/drip1*", "ambience/fire1*", "ambience/fl_hum1*", "ambience/swamp2*"]
	check_eq([heard(), players().size(), map_3d.warnings], [all, 4, []])
	_check_player(node("ambient_drip"), 333, 0.5, 1.0)
	_check_player(node("light_fluoro"), 333, 0.5, 1.0)
	map_3d.stop_simulation()
	check_eq(heard(), [])
	map_3d.start_simulation()
	check_eq([map_3d.load_state(saved()), heard()], [OK, all])


func test_each_games_keys_give_the_radius_the_volume_and_the_pitch() -> void:
	var half_life := HammeriteMapSettings.GAME_RULES_HALF_LIFE
	var source := HammeriteMapSettings.GAME_RULES_SOURCE
	var quake_2 := HammeriteMapSettings.GAME_RULES_QUAKE_2
	var quake_3 := HammeriteMapSettings.GAME_RULES_QUAKE_3
	# The rules and the keys; whether it loops and starts on; the radius, the volume and the pitch.
	var rows := [
		[half_life, {"health": 4, "pitch": 50}, true, true, 800, 0.4, 0.5],
		[half_life, {"spawnflags": 1 | 16, "pitch": 0}, true, false, 0, 1, 1],
		[half_life, {"spawnflags": 2 | 8}, true, true, 500, 1, 1],
		[half_life, {"spawnflags": 8 | 32}, false, false, 1250, 1, 1],
		[source, {"radius": 300, "health": 10, "spawnflags": 2}, true, true, 300, 1, 1],
		[source, {"radius": 300, "spawnflags": 1 | 48}, false, false, 0, 1, 1],
		[quake_2, {"spawnflags": 1, "volume": 0.2, "attenuation": -1}, true, true, 413, 1, 1],
		[quake_2, {"spawnflags": 2}, true, false, 413, 1, 1],
		[quake_2, {"volume": 0.2, "attenuation": 2}, false, false, 1080, 0.2, 1],
		[quake_2, {"volume": 0, "attenuation": -1}, false, false, 0, 1, 1],
		[quake_2, {"spawnflags": 4}, false, false, 2080, 1, 1],
		[quake_3, {"spawnflags": 1 | 4}, true, true, 1330, 1, 1],
		[quake_3, {"spawnflags": 4}, false, false, 0, 1, 1],
	]
	for row: Array in rows:
		var is_valve: bool = row[0] in [half_life, source]
		var keys: Dictionary = row[1].merged({"message" if is_valve else "noise": "sound/a.wav"})
		play_as(row[0], [named("ambient_generic" if is_valve else "target_speaker", "s", [], keys)])
		check_eq(heard(), ["a*"] if row[3] else [], str(row))
		if not row[3]:
			map_3d.fire_input("s", "trigger")
		check_eq(heard(), ["a*" if row[2] else "a"], str(row))
		_check_player(map_3d, row[4], row[5], row[6])
		map_3d.fire_input("s", "trigger")
		check_eq(heard(), [] if row[2] else ["a"], str(row))


func test_sources_inputs_change_and_fade_the_sound_and_a_save_holds_that() -> void:
	var keys := {"message": "a", "spawnflags": 16, "radius": 64, "fadeinsecs": 1}
	play_as(HammeriteMapSettings.GAME_RULES_SOURCE, [named("ambient_generic", "s", [], keys)])
	map_3d.fire_input("s", "PlaySound")
	await seconds(0.5)
	_check_player(map_3d, 64, 0.5, 1)
	map_3d.fire_input("s", "Volume", "8")
	map_3d.fire_input("s", "Pitch", "150")
	_check_player(map_3d, 64, 0.8, 1.5)
	map_3d.fire_input("s", "FadeOut", "2")
	await seconds(0.6)
	var state := saved()
	map_3d.reset_simulation()
	check_eq([heard(), map_3d.load_state(state), heard()], [[], OK, ["a*"]])
	_check_player(map_3d, 64, 0.5, 1.5)
	await seconds(1.1)
	check_eq([heard(), node("s").is_physics_processing(), map_3d.warnings], [[], false, []])


func test_half_lifes_sound_spins_up_and_down() -> void:
	var keys := {"message": "a", "pitch": 100, "pitchstart": 20, "spinup": 21, "spindown": 21}
	play_as(HammeriteMapSettings.GAME_RULES_HALF_LIFE, [named("ambient_generic", "s", [], keys)])
	await seconds(0.4)
	_check_player(map_3d, 800, 1, 0.6)
	await seconds(0.6)
	map_3d.fire_input("s", "trigger")
	await seconds(0.5)
	_check_player(map_3d, 800, 1, 0.5)
	await seconds(0.4)
	check_eq(heard(), [])


func test_an_oscillator_moves_the_pitch_and_the_volume_and_a_save_holds_its_phase() -> void:
	var keys := {"message": "a", "health": 5, "lforate": 128, "lfomodpitch": 25, "lfomodvol": 25}
	# The type, and the wave after a quarter of a second, of the 0.8 s that a whole one takes.
	for row: Array in [[1, -1.0], [2, 0.25]]:
		keys.lfotype = row[0]
		play_as(
			HammeriteMapSettings.GAME_RULES_HALF_LIFE, [named("ambient_generic", "s", [], keys)]
		)
		await seconds(0.25)
		check_eq(map_3d.load_state(saved()), OK)
		_check_player(map_3d, 800, 0.5 + 0.32 * row[1], 1 + 0.32 * row[1])


func test_a_preset_overrides_the_keys_and_a_counted_spin_up_takes_steps() -> void:
	var keys := {"message": "a", "radius": 64, "preset": 14, "pitch": 200, "health": 2}
	var counted := {"message": "a", "radius": 64, "pitchstart": 55, "spinup": 1, "cspinup": 4}
	var entities := [
		named("ambient_generic", "p", [], keys), named("ambient_generic", "c", [], counted)
	]
	play_as(HammeriteMapSettings.GAME_RULES_SOURCE, entities)
	await seconds(1.0)
	_check_player(node("p"), 64, 1, 0.7)
	_check_player(node("c"), 64, 1, 1.05)
	map_3d.fire_input("c", "ToggleSound")
	await seconds(0.5)
	check_eq(map_3d.load_state(saved()), OK)
	_check_player(node("c"), 64, 1, 1.55)


func test_a_sound_comes_from_its_source_entity() -> void:
	var keys := {"message": "a", "SourceEntityName": "t"}
	var source := named("info_target", "t", [], {"origin": "0 0 64"})
	play_as(
		HammeriteMapSettings.GAME_RULES_SOURCE, [named("ambient_generic", "s", [], keys), source]
	)
	check_eq([heard(), heard(node("t"))], [["a*"], ["a*"]])
	map_3d.fire_input("t", "Kill")
	await seconds(0.1)
	check_eq(heard(), [])
	map_3d.reset_simulation()
	await seconds(0.1)
	check_eq([heard(), heard(node("t"))], [["a*"], ["a*"]])
	map_3d.fire_input("s", "Kill")
	await seconds(0.1)
	check_eq(heard(), [])


func test_quake_3s_speaker_repeats_or_plays_at_the_activator() -> void:
	var speakers := [
		named("target_speaker", "", [], {"noise": "a", "wait": 1, "random": 0.1}),
		named("target_speaker", "s", [], {"noise": "ambience/drip1", "spawnflags": 8, "wait": 1}),
	]
	play_as(HammeriteMapSettings.GAME_RULES_QUAKE_3, speakers)
	for row in [[0.1, ["a"]], [0.7, []], [0.4, ["a"]]]:
		await seconds(row[0])
		check_eq(take_heard(), row[1])
	var player := visitor()
	map_3d.fire_input("s", "trigger", null, player)
	check_eq([heard(), players()[0].position], [["ambience/drip1"], player.position])


func _check_player(under: Node, radius: float, volume: float, pitch: float) -> void:
	var player: AudioStreamPlayer3D = players(under)[0]
	check_near(player.max_distance * 32, radius, 1.0)
	check_near(Vector2(player.volume_linear, player.pitch_scale), Vector2(volume, pitch), 0.04)
