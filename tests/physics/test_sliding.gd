extends "res://tests/physics/physics_case.gd"
## A plain `move_and_slide` over the seams between brushes.

enum Cut { SQUARES, TRIANGLES, MIXED }

## The tiles along and across a surface. Together they are more than one body can hold.
const TILES := Vector2i(24, 12)
## 16,384 map units out, the edge of a Source map.
const FAR := Vector3(512, 64, 512)
const STEP := 1.0 / 60.0
const GRAVITY := 9.8
## Metres a second: a walk, and Quake's run.
const SPEEDS := [3.0, 10.0]
const SETTLING_FRAMES := 20
const MEASURED_FRAMES := 90
## The fraction of its expected distance that a frame must cover. A frame that snags loses most of
## it.
const MIN_SPEED_FRACTION := 0.9
const MAX_HOP := 0.01

var _map_3d: HammeriteMap3D
var _slow_frames_allowed := 0


func _ready() -> void:
	_map_3d = new_map_3d()


func test_a_floor_of_many_brushes() -> void:
	for cut: String in Cut:
		await _cross_floor(Vector3.ZERO, cut)


func test_a_floor_far_from_the_origin() -> void:
	await _cross_floor(FAR, "MIXED")


func test_a_floor_with_concave_collision() -> void:
	_map_3d.settings.collision = HammeriteMapSettings.COLLISION_CONCAVE
	await _cross_floor(Vector3.ZERO, "MIXED")


func test_a_ramp_of_many_brushes() -> void:
	var uphill := Vector3(1, 0.5, 0)
	for cut: String in Cut:
		await _build(_tiles(Vector3.ZERO, uphill, Vector3.BACK, Vector3.DOWN, Cut[cut]))
		for shape: Shape3D in _shapes():
			for push: Vector3 in [Vector3.RIGHT, Vector3(1, 0, 0.37).normalized()]:
				var start := Vector3(2.13, 1.3, 2)
				# Godot Physics can deflect a box whose corner meets the diagonal of a face.
				var can_graze := not is_jolt() and shape is BoxShape3D and push != Vector3.RIGHT
				_slow_frames_allowed = 1 if can_graze else 0
				_slide(cut, shape, start, push, push.slide(Vector3(-0.5, 1, 0).normalized()), 0.5)


## A character snags only within a millimetre of a seam, so this tries each such start.
func test_every_approach_to_a_seam_of_a_ramp() -> void:
	var uphill := Vector3(1, 0.5, 0)
	var ramp := box(Vector3(0, 96, 0), Vector3(128, 192, 48))
	for step in 3:
		var at := uphill * step
		var corners := [at, at + uphill, at + uphill + Vector3.BACK * 4, at + Vector3.BACK * 4]
		ramp += prism(corners, Vector3.DOWN)
	await _build(ramp)
	for shape: Shape3D in _shapes():
		var stopped: Array[float] = []
		for index in 100:
			var body := _character(shape, Vector3(0.3 + index * 0.0005, 0.37, 2))
			for frame in 100:
				body.velocity = Vector3(3, 0 if body.is_on_floor() else -3, 0)
				body.move_and_slide()
			if body.position.x < 4:
				stopped.append(body.position.x)
			body.free()
		check_eq(stopped, [], shape.get_class())


func test_a_slanting_brush_is_solid_inside_and_has_its_true_surface() -> void:
	var corners := [Vector3.ZERO, Vector3(2, 0, 0), Vector3(2, 0, 2)]
	await _build(prism(corners, Vector3.UP) + prism(corners.map(_mirrored), Vector3.UP))
	var space := _map_3d.get_world_3d().direct_space_state
	var inside := PhysicsPointQueryParameters3D.new()
	inside.position = Vector3(1.5, 0.99, 0.5)
	check_eq(space.intersect_point(inside).size(), 1)
	for beside: float in [-0.001, 0.001]:
		var top := Vector3(1, 1, 1 + beside)
		var ray := PhysicsRayQueryParameters3D.create(top + Vector3.UP, top + Vector3.DOWN * 2)
		check_near(space.intersect_ray(ray).get("position", Vector3.ZERO), top, 0.0001)


func test_a_slanting_wall_of_many_brushes() -> void:
	var along := Vector3(1, 0, 0.5)
	var ground := box(Vector3(-64, -64, -32), Vector3(1024, 1024, 0))
	await _build(ground + _tiles(Vector3.ZERO, along, Vector3.UP, Vector3.FORWARD, Cut.SQUARES))
	for shape: Shape3D in _shapes():
		for angle: float in [0.1, 0.4, 0.8]:
			var push := along.normalized().rotated(Vector3.UP, angle)
			_slide("%s rad" % angle, shape, Vector3(2.13, 0.02, 1.7), push, push.project(along))


func test_a_real_step_is_noticed() -> void:
	var ground := _tiles(Vector3.ZERO, Vector3.RIGHT, Vector3.BACK, Vector3.DOWN, Cut.SQUARES)
	await _build(ground + box(Vector3(0, 128, 0), Vector3(384, 160, 2)))
	for shape: Shape3D in _shapes():
		check(_find_snag(shape, Vector3(2.13, 0.02, 2), Vector3.RIGHT * 3, Vector3.RIGHT * 3, 0.0))


func _cross_floor(corner: Vector3, cut: String) -> void:
	await _build(_tiles(corner, Vector3.RIGHT, Vector3.BACK, Vector3.DOWN, Cut[cut]))
	check(_map_3d.find_children("*", "StaticBody3D", true, false).size() > 1, "several bodies")
	for shape: Shape3D in _shapes():
		# Along a seam, beside one, and aslant.
		for lane: Vector2 in [Vector2(3, 0), Vector2(3.37, 0), Vector2(2.21, 0.37)]:
			var push := Vector3(1, 0, lane.y).normalized()
			_slide(cut, shape, corner + Vector3(2.13, 0.02, lane.x), push, push)


func _build(brushes: String) -> void:
	build_text(world(brushes), _map_3d)
	check_eq(other_warnings(_map_3d.warnings), [])
	await physics_frames()


## `push` and `expected_motion` are for a speed of 1. The ground rises by `slope` along X.
func _slide(
	what: String,
	shape: Shape3D,
	start: Vector3,
	push: Vector3,
	expected_motion: Vector3,
	slope := 0.0
) -> void:
	for speed: float in SPEEDS:
		var trouble := _find_snag(shape, start, push * speed, expected_motion * speed, slope)
		check_eq(trouble, "", "%s, %s at %s" % [what, shape.get_class(), push * speed])


## Returns a description of the first snag or hop, or "". Nothing else moves, so all the steps run
## in one frame.
func _find_snag(
	shape: Shape3D, start: Vector3, push: Vector3, expected_motion: Vector3, slope: float
) -> String:
	var body := _character(shape, start)
	var level := 0.0
	var trouble := ""
	var slow_frames := 0
	for frame in SETTLING_FRAMES + MEASURED_FRAMES:
		var before := body.position
		# The character lands before it starts to walk.
		var velocity := push if frame >= SETTLING_FRAMES - 6 else Vector3.ZERO
		velocity.y = body.velocity.y - (0.0 if body.is_on_floor() else GRAVITY * STEP)
		body.velocity = velocity
		body.move_and_slide()
		var height := body.position.y - body.position.x * slope
		var pace := (
			(body.position - before).dot(expected_motion)
			/ (expected_motion.length_squared() * STEP)
		)
		if frame < SETTLING_FRAMES:
			level = height
		elif pace < MIN_SPEED_FRACTION:
			slow_frames += 1
			if slow_frames > _slow_frames_allowed:
				trouble = "caught at %s" % body.position
		elif not body.is_on_floor() or absf(height - level) > MAX_HOP:
			trouble = "hopped at %s" % body.position
		if trouble:
			break
	body.free()
	return trouble


func _character(shape: Shape3D, feet: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var hull := CollisionShape3D.new()
	hull.shape = shape
	hull.position.y = 0.9
	body.add_child(hull)
	body.position = feet
	add_child(body)
	return body


static func _mirrored(point: Vector3) -> Vector3:
	return Vector3(point.z, point.y, point.x)


static func _shapes() -> Array[Shape3D]:
	var capsule := CapsuleShape3D.new()
	var cuboid := BoxShape3D.new()
	var cylinder := CylinderShape3D.new()
	cuboid.size = Vector3(0.8, 1.8, 0.8)
	for shape: Shape3D in [capsule, cylinder]:
		shape.radius = 0.4
		shape.height = 1.8
	return [capsule, cuboid, cylinder]


static func _tiles(corner: Vector3, u: Vector3, v: Vector3, inward: Vector3, cut: Cut) -> String:
	var brushes := ""
	for i in TILES.x:
		for j in TILES.y:
			var at := corner + u * i + v * j
			if cut == Cut.TRIANGLES or (cut == Cut.MIXED and (i + j) % 2 == 1):
				brushes += prism([at, at + u, at + u + v], inward / 2)
				brushes += prism([at, at + u + v, at + v], inward / 2)
			else:
				brushes += prism([at, at + u, at + u + v, at + v], inward / 2)
	return brushes
