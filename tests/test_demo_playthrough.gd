extends "res://tests/test_case.gd"
## Plays the demo's level by pressing actions and turning the camera. Positions are in map units and
## axes.

const MAIN := preload("res://main.tscn")
const UNIT := 1.0 / 32.0
## Frames that any one step may take.
const TIMEOUT_FRAMES := 1500

var _main: DemoMain = MAIN.instantiate()
var _map_3d: HammeriteMap3D
var _player: DemoPlayer
## After one step fails the rest are skipped, because each depends on the last.
var _has_failed := false


func _ready() -> void:
	_main.options = DemoOptions.new([])
	add_child(_main)
	_map_3d = _main.get_node("Map")
	_player = _main.get_node("Player")


func _exit_tree() -> void:
	for action in DemoControls.KEYS:
		Input.action_release(action)


func test_the_level_is_played_to_its_end() -> void:
	await _main.started
	# Coarse, to be quick.
	_map_3d.settings.luxel_size = 0.5
	_map_3d.settings.light_quality = HammeriteMapSettings.LIGHT_QUALITY_DRAFT
	check_eq(_map_3d.bake_lighting(), OK, _map_3d.error)
	await _enter_the_court()
	await _fetch_the_storeroom_ember()
	await _fetch_the_crypt_ember()
	await _fetch_the_roof_ember()
	await _ride_the_cable_car()
	await _light_the_beacon()
	check_eq(_map_3d.warnings, [])


func test_the_car_waits_for_the_embers_and_the_sea_gives_the_player_back() -> void:
	await _main.started
	await _enter_the_court()
	await _walk([Vector2(-160, 130), Vector2(130, 130), Vector2(150, 0), Vector2(700, 0)])
	await physics_frames(120)
	check_has(_text("hint"), "three embers")
	check_near(_position_of("car"), Vector3(676, 0, 96), 1.0)
	Input.action_press(&"move_forward")
	await _until("a fall", func() -> bool: return _feet().z < -100)
	Input.action_release(&"move_forward")
	await _until("the tide", func() -> bool: return _feet().z > 0)
	check_near(_feet(), Vector3(440, 0, 96), 24.0)


func test_the_player_cannot_stand_in_for_a_crate() -> void:
	await _main.started
	await _enter_the_court()
	await _walk([Vector2(-160, 130), Vector2(0, 200), Vector2(0, 660), Vector2(-128, 736)])
	await _until("the grate", _is_open.bind("store_grate"))
	await _walk([Vector2(-128, 800), Vector2(144, 830)])
	await _use(Vector3(144, 872, 14))
	Input.action_press(&"move_forward")
	await physics_frames(60)
	check_has(_text("hint"), "only while a weight")
	check(_node("ember_store").visible, "the ember is out of reach")


func _enter_the_court() -> void:
	await physics_frames(10)
	check_has(_text("goal"), "three embers")
	await _walk([Vector2(-480, -70)])
	await _use(_position_of("gate_button"))
	await _until("the gate", _is_open.bind("gate"))
	await _walk([Vector2(-470, 0), Vector2(-300, 0)])


func _fetch_the_storeroom_ember() -> void:
	await _walk([Vector2(-160, 130), Vector2(0, 200), Vector2(0, 500), Vector2(-128, 510)])
	await _walk([Vector2(-128, 690)])
	check_near(_position_of("crate_1"), Vector3(-128, 736, 4), 32.0)
	var glow := _light_at("ember_store")
	await _walk([Vector2(-20, 660), Vector2(-20, 830), Vector2(144, 830), Vector2(144, 890)])
	check_has(_text("goal"), "One ember")
	check(_light_at("ember_store") < glow / 2.0, "its light goes with it")
	await _walk([Vector2(144, 830), Vector2(-20, 830), Vector2(0, 200)])


func _fetch_the_crypt_ember() -> void:
	await _walk([Vector2(120, 130), Vector2(120, -130), Vector2(0, -200), Vector2(0, -700)])
	# The player lights the 6 by mistake, and switches it off again.
	for lamp: int in [6, 9, 3, 6, 5]:
		check_eq(_node("crypt_grate").get(&"progress"), 0.0)
		var button := _position_of("lamp_button_%d" % lamp)
		await _walk([Vector2(button.x * 0.6, button.y)])
		var light := "lamp_%d" % lamp
		var before := _light_at(light)
		await _use(button)
		await physics_frames(30)
		var gain := _light_at(light) / before
		check(gain > 1.3 if _shines(light) else gain < 0.75, "%s gives %f times" % [light, gain])
	check_eq(_text("tally_sign"), "17")
	var lit := [3, 5, 6, 9].filter(func(lamp: int) -> bool: return _shines("lamp_%d" % lamp))
	check_eq(lit, [3, 5, 9])
	await _walk([Vector2(0, -1000), Vector2(0, -1085)])
	check_has(_text("goal"), "Two embers")
	await _walk([Vector2(0, -200), Vector2(120, -130), Vector2(120, 170)])


func _fetch_the_roof_ember() -> void:
	await _walk([Vector2(336, 184)])
	await _until("the lift", func() -> bool: return _feet().z > 191)
	await _walk([Vector2(336, 290), Vector2(-320, 260)])
	await _until("the shuttle to leave", func() -> bool: return _position_of("shuttle").y < 100)
	await _until("the shuttle", func() -> bool: return _position_of("shuttle").y > 179)
	await _walk([Vector2(-320, 180)])
	await _until("the crossing", func() -> bool: return _feet().y < -170)
	await _walk([Vector2(-310, -310), Vector2(310, -324)])
	check_has(_text("goal"), "All three")
	await _walk([Vector2(140, -324), Vector2(140, -150), Vector2(150, 0)])


func _ride_the_cable_car() -> void:
	await _walk([Vector2(676, 0)])
	await _until("the island", func() -> bool: return _position_of("car").x > 1883)
	check_near(_feet(), _position_of("car"), 24.0, "it is still aboard")


func _light_the_beacon() -> void:
	await _walk([Vector2(2190, 0)])
	await _use(Vector3(2250, 20, 206))
	await _until("the door", _is_open.bind("tower_door"))
	await _step_into_teleporter(Vector2(2464, 0))
	check_near(_feet(), _position_of("lamp_room"), 24.0)
	check(not _shines("beacon_light"), "the beacon is dark")
	await _walk([Vector2(2320, 0)])
	await _use(_position_of("beacon_button"))
	await _until("the ending", func() -> bool: return _text("ending") != "")
	check(_shines("beacon_light"), "the beacon burns")
	await _walk([Vector2(2290, 110), Vector2(2400, 140), Vector2(2520, 90)])
	await _step_into_teleporter(Vector2(2540, 0))
	check_near(_feet(), _position_of("homecoming"), 24.0)


func _walk(route: Array[Vector2]) -> void:
	for goal in route:
		await _until("a walk to %s" % goal, _steer.bind(goal))
	Input.action_release(&"move_forward")
	await physics_frames(10)


## Returns whether the player has arrived.
func _steer(goal: Vector2) -> bool:
	var distance := goal.distance_to(Vector2(_feet().x, _feet().y))
	_look_at(Vector3(goal.x, goal.y, _feet().z))
	# Slows down in time to stop there.
	Input.action_press(&"move_forward", clampf(distance / 64.0, 0.4, 1.0))
	return distance < 6.0


func _step_into_teleporter(goal: Vector2) -> void:
	var height := _feet().z
	_steer(goal)
	await _until("the teleporter", func() -> bool: return absf(_feet().z - height) > 400)
	Input.action_release(&"move_forward")


func _use(point: Vector3) -> void:
	_look_at(point)
	Input.action_press(&"use")
	await physics_frames(2)
	Input.action_release(&"use")
	await physics_frames(2)


func _look_at(point: Vector3) -> void:
	var direction := Vector3(point.y, point.z, point.x) * UNIT - _player.camera.global_position
	_player.look(
		atan2(-direction.x, -direction.z),
		atan2(direction.y, Vector2(direction.x, direction.z).length())
	)


func _until(what: String, is_done: Callable) -> void:
	for _frame in TIMEOUT_FRAMES:
		if _has_failed or is_done.call():
			return
		await physics_frames(1)
	_has_failed = true
	fail("waited in vain for %s, at %s" % [what, _feet()])


func _node(target: String) -> Node3D:
	return _map_3d.find_entity_nodes(target)[0]


func _is_open(door: String) -> bool:
	return (_node(door) as HammeriteDoor).progress == 1.0


func _shines(light: String) -> bool:
	return (_node(light) as HammeriteLightSource).is_on


## The red of the baked light where a lamp stands.
func _light_at(light: String) -> float:
	return _map_3d.sample_light(_node(light).global_position, Vector3.ZERO).r


## What a game_text shows now.
func _text(target: String) -> String:
	var text := _node(target) as HammeriteGameText
	return text.current if text.visible else ""


func _position_of(target: String) -> Vector3:
	var point := _node(target).global_position / UNIT
	return Vector3(point.z, point.x, point.y)


func _feet() -> Vector3:
	var point := _player.global_position / UNIT
	return Vector3(point.z, point.x, point.y)
