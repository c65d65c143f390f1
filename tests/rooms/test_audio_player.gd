extends "res://tests/map_case.gd"
## HammeriteAudioPlayer3D, by what reaches the speakers.

const Halls := preload("halls.gd")

var _level: HammeriteMap3D
var _player := HammeriteAudioPlayer3D.new()
var _capture := AudioEffectCapture.new()


func _enter_tree() -> void:
	AudioServer.add_bus_effect(0, _capture, 0)


func _exit_tree() -> void:
	AudioServer.remove_bus_effect(0, 0)


func test_it_is_heard_from_the_doorway_and_stays_where_it_is() -> void:
	await _start("")
	var heard := await _listen()
	check(heard.x > heard.y * 1.3, "the doorway is on the left: %s" % heard)
	var seems := _player.get_heard_position() - Halls.NEAR
	check_near(seems.normalized(), Vector3(4, 0, 3.75).normalized(), 0.01)
	check_near(seems.length(), _level.trace_sound(Halls.FAR, Halls.NEAR).length, 0.01)
	check_eq([_player.position, _player.volume_db], [Halls.FAR, 0.0])


func test_a_shut_door_muffles_it() -> void:
	await _start("door")
	var muffled := await _listen()
	check_near(_player.get_heard_gain(), 0.35)
	_level.find_entity_nodes("door")[0].hide()
	await physics_frames(40)
	var clear := await _listen()
	# The door takes more of this high tone than its gain alone would.
	check(muffled.x > 0.0 and muffled.x < clear.x * 0.2, "%s %s" % [muffled, clear])


func test_it_is_silent_if_its_path_is_too_long() -> void:
	await _start("")
	_player.max_distance = 10.0
	await physics_frames(60)
	check((await _listen()).length() < 1e-4)


func test_the_stock_sounds_use_it() -> void:
	var player := HammeriteMap3D.new_audio_player()
	check(player is HammeriteAudioPlayer3D)
	player.free()
	_player.free()


func _start(filling: String) -> void:
	_level = build_text(Halls.text(filling))
	await _level.rooms_found
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Halls.NEAR, Halls.FAR)
	var tone := AudioStreamWAV.new()
	tone.mix_rate = 16000
	tone.data = PackedByteArray([0, 100, 0, 156, 0, 100, 0, 156])
	tone.loop_mode = AudioStreamWAV.LOOP_FORWARD
	tone.loop_end = 4
	_player.stream = tone
	_player.position = Halls.FAR
	add_child(_player)
	_player.play()
	await physics_frames(3)


## The peak of each speaker, once the mixer has taken in the player's settings.
func _listen() -> Vector2:
	var samples := PackedVector2Array()
	for _round in 3:
		_capture.clear_buffer()
		while _capture.get_frames_available() < 1024:
			OS.delay_msec(2)
			await physics_frames(1)
		samples = _capture.get_buffer(1024)
	var peak := Vector2.ZERO
	for sample in samples:
		peak = peak.max(sample.abs())
	return peak
