extends "res://tests/navigation/navigation_case.gd"
## The demo's second level, with the player's swimming and climbing. Points are in map units.

const CISTERN := "res://level/cistern.map"
const PLAYER := preload("res://player/player.tscn")
const START := Vector3(-496, 0, 0)
const GUARD_POST := Vector3(784, 0, 0)
## The camera's yaw for the map's +Y and +X.
const NORTH := -PI / 2
const TO_THE_EAST := PI

var _player: DemoPlayer


func _ready() -> void:
	new_level().settings.texture_dirs = DemoOptions.new([]).texture_dirs
	level.settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	level.load_map(CISTERN)
	_player = PLAYER.instantiate()
	add_child(_player)
	_player.map_3d = level


func _exit_tree() -> void:
	for action in DemoControls.KEYS:
		Input.action_release(action)


func test_it_is_sealed_and_the_button_opens_the_way_to_the_hall() -> void:
	check_eq(level.warnings, PackedStringArray())
	await settle()
	check(connects(START, Vector3(320, 0, 0)) and not connects(START, GUARD_POST))
	level.fire_input(node("hall_button"), "use")
	await updated()
	check(connects(START, GUARD_POST))


func test_the_player_swims_dives_and_leaps_out() -> void:
	_player.teleport(global(Vector3(160, 0, -120)))
	await _hold(&"jump", TO_THE_EAST, 0.0, 60)
	check(not DemoSwimming.is_in_liquid(level, _player.global_position + Vector3.UP * 1.4))
	check(_height() < -24, "it stays in the water: %s" % _height())
	await _hold(&"move_forward", NORTH, -1.4, 30)
	check(_height() < -80, "it dives: %s" % _height())
	await _hold(&"jump", TO_THE_EAST, 0.0, 60)
	await _hold(&"move_forward", TO_THE_EAST, 0.0, 70)
	check_near(_height(), 0.0, 1.0)


func test_the_player_climbs_the_ladder_and_comes_down_it() -> void:
	_player.teleport(global(Vector3(0, 170, -48)))
	await _hold(&"move_forward", NORTH, 0.0, 40)
	var height := _height()
	check(height > 0, "it is on the ladder: %s" % height)
	await physics_frames(20)
	check_near(_height(), height, 3.0, "it holds on")
	await _hold(&"move_back", NORTH, 0.0, 10)
	check(_height() < height - 15)
	await _hold(&"move_forward", NORTH, 0.0, 100)
	check_near(_height(), 128.0, 1.0)
	check(node("hall_button").progress > 0.0, "it has walked on to the button")


func _hold(action: StringName, yaw: float, pitch: float, frame_count: int) -> void:
	_player.look(yaw, pitch)
	Input.action_press(action)
	await physics_frames(frame_count)
	Input.action_release(action)


func _height() -> float:
	return _player.global_position.y * 32
