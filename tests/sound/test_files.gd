extends "res://tests/sound/sound_case.gd"
## How the file of a sound is found and read.

const DEMO_SOUNDS := "res://level/sounds"


func test_an_imported_sound_loops_only_if_that_is_asked_for() -> void:
	map_3d = new_map_3d()
	map_3d.settings.sound_dirs = [DEMO_SOUNDS]
	build_text(world(), map_3d)
	var imported: AudioStreamWAV = load(DEMO_SOUNDS + "/door_move.wav")
	var looping: AudioStreamWAV = map_3d.find_sound("DOOR_MOVE.ogg", true)
	check_eq([map_3d.find_sound("door_move"), imported.loop_mode], [imported, 0])
	check_eq([looping.loop_mode, looping.loop_begin], [AudioStreamWAV.LOOP_FORWARD, 0])
	check_near(looping.loop_end, imported.get_length() * imported.mix_rate, 2)
	check_eq(map_3d.find_sound("door_move", true), looping)


func test_loose_files_of_each_format_are_read() -> void:
	var frame := "fffb9064".hex_decode()
	frame.resize(417)
	write_file("Sounds/A.WAV", wav(8000, 100, 40))
	write_file("b.mp3", frame + frame + frame + frame + frame + frame)
	play([])
	var cued: AudioStreamWAV = map_3d.find_sound("a", true)
	check_eq([cued.loop_mode, cued.loop_begin, cued.loop_end, cued.data[0]], [1, 40, 99, 0])
	check_eq(map_3d.find_sound("a").loop_mode, AudioStreamWAV.LOOP_DISABLED)
	check_eq([map_3d.find_sound("b").loop, map_3d.find_sound("b", true).loop], [false, true])
	# An export leaves out the folder that Godot ignores.
	if OS.has_feature("editor"):
		check(map_3d.find_sound("res://tests/sound/ignored/chime", true).loop)


func test_a_damaged_file_gets_one_warning_and_a_missing_one_none() -> void:
	for file in ["a.wav", "b.ogg"]:
		write_file(file, "noise")
	play([])
	for title in ["a", "A.wav", "b", "c", "c"]:
		check_eq(map_3d.find_sound(title), null)
	check_eq([map_3d.warnings.size(), map_3d.get_missing_sounds()], [2, ["c"]])
	check_has(map_3d.warnings, 'a.wav" is not a WAV file')


func test_a_downloaded_maps_sounds_are_within_its_folder_and_its_budget() -> void:
	var outside := write_file("sound/outside.wav", wav(8000, 100))
	for title in ["a", "b"]:
		write_file("maps/%s.wav" % title, wav(8000, 3000))
	map_3d = new_map_3d()
	map_3d.settings.max_file_bytes = 5000
	check_eq(map_3d.load_map(write_file("maps/level.map", world())), OK)
	for title in ["outside", outside, "../sound/outside", "res://tests/game/probes/weapon.tres"]:
		check_eq(map_3d.find_sound(title), null, title)
	check(map_3d.find_sound("a") and not map_3d.find_sound("b"))
	check_has(map_3d.warnings, "max_file_bytes")
	map_3d.map.trusted = true
	map_3d.build()
	check(map_3d.find_sound("outside") and map_3d.find_sound("b"))


func test_the_first_name_that_is_found_plays_unless_one_asks_for_silence() -> void:
	supply(["a", "b"])
	play([])
	map_3d.position.x = 5
	for row in [[["x", "b", "a"], ["b"]], [["x", "none", "a"], []], ["a", ["a"]]]:
		map_3d.play_sound(row[0], Vector3.ONE)
		check_eq(take_heard(), row[1])
	check_eq([players().size(), players()[0].global_position], [1, Vector3.ONE])
	for index in 100:
		map_3d.play_sound("a", Vector3.UP * index, NAN, INF, -1.0)
	check_eq(players().size(), 32)
	map_3d.reset_simulation()
	check_eq(heard(), [])


func test_the_players_are_on_the_projects_bus() -> void:
	supply(["a"])
	AudioServer.add_bus()
	AudioServer.set_bus_name(AudioServer.bus_count - 1, "Effects")
	ProjectSettings.set_setting("hammerite/sounds/bus", "Effects")
	play([named("env_sound", ""), named("ambient_generic", "", [], {"sound": "a"})])
	check_eq(players().map(func(player): return player.bus), [&"Effects", &"Effects"])
	map_3d.free()
	ProjectSettings.set_setting("hammerite/sounds/bus", "Master")
	AudioServer.remove_bus(AudioServer.bus_count - 1)
