extends "res://tests/test_case.gd"
## The demo's player, driven by key presses over convex hulls. Lengths are in map units.

const PLAYER := preload("res://player/player.tscn")
const UNIT := 1.0 / 32.0

var _player: DemoPlayer


func _ready() -> void:
	_add_block(Vector3(-2000, -16, -2000), Vector3(2000, 0, 2000))
	_player = PLAYER.instantiate()
	add_child(_player)
	_player.teleport(Vector3.UP * 0.01)
	_player.look(PI, 0.0)


func _exit_tree() -> void:
	for action in DemoControls.KEYS:
		Input.action_release(action)


func test_it_climbs_a_step_of_18_units() -> void:
	_add_step(64, 18)
	await _hold(KEY_W, 40)
	check_near(_feet().y, 18.0, 0.5)
	check(_feet().z > 150, "the step does not slow it: %s" % _feet())


func test_a_step_of_20_units_stops_it_until_it_jumps() -> void:
	_add_step(64, 20)
	await _hold(KEY_W, 40)
	check_near(_feet(), Vector3(0, 0, 48.5), 1.0)
	await _hold(KEY_SPACE, 2)
	await _hold(KEY_W, 60)
	check_near(_feet().y, 20.0, 0.5)


func test_it_climbs_from_a_standstill_against_the_step() -> void:
	_add_step(15.5, 18)
	await _hold(KEY_W, 10)
	check_near(_feet().y, 18.0, 0.5)


func test_it_climbs_while_it_slides_along_a_wall() -> void:
	_add_step(64, 16)
	_add_block(Vector3(20, 0, -100), Vector3(40, 200, 1000))
	_player.look(PI * 1.25, 0.0)
	await _hold(KEY_W, 90)
	check_near(_feet().y, 16.0, 0.5)


func test_it_does_not_climb_into_a_gap_lower_than_itself() -> void:
	_add_step(64, 16)
	_add_block(Vector3(-200, 64, 0), Vector3(200, 80, 1000))
	await _hold(KEY_W, 40)
	check_near(_feet(), Vector3(0, 0, 48.5), 1.0)


func test_it_does_not_climb_a_steep_slope() -> void:
	var points := PackedVector3Array()
	for x: float in [-200, 200]:
		points.append_array([Vector3(x, 0, 64), Vector3(x, 0, 164), Vector3(x, 200, 164)])
	_add_hull(points)
	await _hold(KEY_W, 90)
	check(_feet().y < 18 and _feet().z > 40, str(_feet()))


func test_it_fits_a_corridor_of_quakes_size() -> void:
	_add_block(Vector3(-64, 0, 32), Vector3(-16, 56, 96))
	_add_block(Vector3(16, 0, 32), Vector3(64, 56, 96))
	_add_block(Vector3(-64, 56, 32), Vector3(64, 72, 96))
	await _hold(KEY_W, 40)
	check(_feet().z > 120, str(_feet()))


func test_stairs_are_smooth_up_and_down() -> void:
	for step in 6:
		_add_step(64 + 32 * step, 18 * (step + 1))
	for leg: Array in [[KEY_W, 60, 108.0], [KEY_S, 80, 0.0]]:
		await physics_frames(4)
		_send_key(leg[0], true)
		var largest_jolt := 0.0
		var frames_in_air := 0
		for _frame: int in leg[1]:
			var height := _player.camera.global_position.y
			await physics_frames(1)
			largest_jolt = maxf(
				largest_jolt, absf(_player.camera.global_position.y - height) / UNIT
			)
			frames_in_air += int(not _player.is_on_floor())
		_send_key(leg[0], false)
		check_near(_feet().y, leg[2], 0.5)
		check_eq(frames_in_air, 0, "frames in the air")
		check(largest_jolt > 1 and largest_jolt < 9, "the eye jumps %.1f units" % largest_jolt)


func test_it_keeps_its_speed_in_the_air() -> void:
	for key: Key in [KEY_NONE, KEY_W]:
		_player.teleport(Vector3.UP * 100)
		await physics_frames(2)
		_player.velocity = Vector3.BACK * 750 * UNIT
		await _hold(key, 30)
		check_near(_player.velocity.z / UNIT, 750.0, 0.1)


func test_it_flies_through_walls_and_then_falls() -> void:
	_add_block(Vector3(-200, 0, 32), Vector3(200, 500, 48))
	await _hold(KEY_F, 1)
	_player.look(PI, 0.5)
	await _hold(KEY_W, 30)
	await physics_frames(30)
	check(_feet().z > 100 and _feet().y > 50, str(_feet()))
	await _hold(KEY_F, 1)
	await physics_frames(60)
	check_near(_feet().y, 0.0, 0.5)


func test_it_pushes_a_light_body_but_not_a_heavy_one() -> void:
	for mass: float in [30.0, 3000.0]:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		var crate := RigidBody3D.new()
		crate.mass = mass
		crate.position = _player.position + Vector3(0, 0.5, 2)
		crate.add_child(shape)
		add_child(crate)
		var start := crate.position
		await _hold(KEY_W, 90)
		var moved := (crate.position - start).z / UNIT
		check(moved > 64 if mass < 100 else moved < 4, "%d kg moved %d units" % [mass, moved])
		crate.free()


func test_it_respawns_at_its_checkpoint_when_its_health_runs_out() -> void:
	_player.set_checkpoint()
	_player._teleported_to(Transform3D(Basis(Vector3.UP, PI / 2), Vector3(2, 0, 0)))
	_player.take_damage(60.0)
	check_near(_feet(), Vector3(64, 0, 0), 1.0)
	check_near(-_player.camera.global_basis.z, Vector3.LEFT)
	_player.take_damage(60.0)
	check_near(_feet(), Vector3.ZERO, 1.0)
	check_near(-_player.camera.global_basis.z, Vector3.BACK)
	check_eq(_player.health, DemoPlayer.FULL_HEALTH)


func _feet() -> Vector3:
	return _player.global_position / UNIT


func _hold(key: Key, frames: int) -> void:
	await physics_frames(4)
	_send_key(key, true)
	await physics_frames(frames)
	_send_key(key, false)


func _send_key(key: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _add_step(distance: float, height: float) -> void:
	_add_block(Vector3(-200, 0, distance), Vector3(200, height, 1000))


func _add_block(from: Vector3, to: Vector3) -> void:
	var points := PackedVector3Array()
	for corner in 8:
		points.append(AABB(from, to - from).get_endpoint(corner))
	_add_hull(points)


func _add_hull(points: PackedVector3Array) -> void:
	var hull := ConvexPolygonShape3D.new()
	hull.points = Transform3D().scaled(Vector3.ONE * UNIT) * points
	var shape := CollisionShape3D.new()
	shape.shape = hull
	var body := StaticBody3D.new()
	body.add_child(shape)
	add_child(body)
