class_name HammeriteMoverBlocking
extends HammeriteEntityComponent
## The component `mover.blocking`, which reverses a mover, or makes it crush, when the mover pins a
## body against something else.
##
## It works on any [HammeriteBrushEntityAnimatableBody3D], by assuming that the next step of the
## move will be the same as the last.

## The mover has started to pin this body.
signal blocked(activator: Node)

## The seconds between hits, and between calls of the input, while a body stays pinned.
const _HIT_INTERVAL := 0.5
## In metres. A longer step is a jump, such as a reset makes, and pins nothing.
const _MAX_STEP := 2.0
## How many metres of room a body needs to count as free.
const _CLEARANCE := 0.02
## The smallest cosine at which a face pushes a body rather than slides past it.
const _MIN_PUSH_COSINE := 0.5
## How far around the mover bodies are checked, in metres.
const _SENSOR_MARGIN := 0.5
const _MAX_CONTACTS := 6

## The input that the mover gets when it is blocked. `toggle` reverses a door or a lift, and stops a
## train. If this is empty, the mover keeps going.
@export var block_input := "toggle"
## The amount that is passed to the pinned body's `take_damage`.
@export var block_damage := 0.0

## In the parent's space, so that moving the whole map does not count as a step.
var _previous_transform := Transform3D.IDENTITY
var _sensor: Area3D
## The mesh metadata that the sensor was fitted to. An edit of the brushes replaces the host's.
var _metadata := {}
## The seconds until the next hit. It is negative while nothing is pinned.
var _countdown := -1.0


static func _get_tag() -> StringName:
	return &"mover.blocking"


func _initialize() -> void:
	_previous_transform = host.transform
	if host is HammeriteBrushEntityAnimatableBody3D:
		_sensor = HammeriteTouch.new_sensor(AABB(Vector3.ZERO, Vector3.ONE))
		_sensor.name = "BlockingSensor"
		host.add_child(_sensor)
		_fit_sensor()


func _tick(delta: float) -> void:
	var body: PhysicsBody3D
	if _sensor and host.transform != _previous_transform:
		_fit_sensor()
		body = _find_pinned_body(host.transform * _previous_transform.affine_inverse())
	_previous_transform = host.transform
	if body == null:
		_countdown = -1.0
		return
	var is_new := _countdown < 0.0
	_countdown -= delta
	if _countdown <= 0.0:
		_countdown = _HIT_INTERVAL
		_act_on(body, is_new)


func _save_state() -> Dictionary:
	return {"countdown": _countdown, "step": host.transform * _previous_transform.affine_inverse()}


func _load_state(state: Dictionary) -> void:
	_countdown = state.countdown
	_previous_transform = (state.step as Transform3D).affine_inverse() * host.transform


func _fit_sensor() -> void:
	var metadata: Dictionary = host.get(&"mesh_metadata")
	if is_same(metadata, _metadata):
		return
	_metadata = metadata
	var corners: PackedVector3Array = metadata.get("vertices", PackedVector3Array())
	var box := AABB(corners[0], Vector3.ZERO) if corners else AABB()
	for corner in corners:
		box = box.expand(corner)
	HammeriteTouch.fit_sensor(_sensor, box.grow(_SENSOR_MARGIN))


func _act_on(body: Node, is_new: bool) -> void:
	var map_3d: HammeriteMap3D = host.call(&"get_map_3d")
	if block_input:
		map_3d.fire_input(host, block_input, null, body, 0.0, host)
	if block_damage > 0.0 and is_instance_valid(body) and body.has_method(&"take_damage"):
		map_3d.fire_input(body, "take_damage", [block_damage, host], body, 0.0, host)
	if is_new and is_instance_valid(body):
		blocked.emit(body)


func _find_pinned_body(step: Transform3D) -> PhysicsBody3D:
	var parent_transform := host.global_transform * host.transform.affine_inverse()
	for body in _sensor.get_overlapping_bodies():
		var body_position := body.global_position
		var push := (
			parent_transform * step * parent_transform.affine_inverse() * body_position
			- body_position
		)
		var can_block := body is PhysicsBody3D and HammeriteTouch.can_touch(body)
		if can_block and push.length() < _MAX_STEP and _is_pinned(body as PhysicsBody3D, push):
			return body
	return null


## Returns whether the mover is about to hit [param body], and the body has no room to move away.
func _is_pinned(body: PhysicsBody3D, push: Vector3) -> bool:
	var motion := push + push.normalized() * _CLEARANCE
	var ahead := _contacts(body, -motion, [])
	for index in ahead.get_collision_count():
		var normal := ahead.get_collision_normal(index)
		if ahead.get_collider(index) != host or normal.dot(push.normalized()) < _MIN_PUSH_COSINE:
			continue
		var behind := _contacts(
			body, normal * normal.dot(motion), [(host as PhysicsBody3D).get_rid()]
		)
		for other in behind.get_collision_count():
			if behind.get_collision_normal(other).dot(normal) < -_MIN_PUSH_COSINE:
				return true
	return false


static func _contacts(
	body: PhysicsBody3D, motion: Vector3, excluded: Array[RID]
) -> PhysicsTestMotionResult3D:
	var query := PhysicsTestMotionParameters3D.new()
	query.from = body.global_transform
	query.motion = motion
	query.exclude_bodies = excluded
	query.max_collisions = _MAX_CONTACTS
	query.recovery_as_collision = true
	var result := PhysicsTestMotionResult3D.new()
	PhysicsServer3D.body_test_motion(body.get_rid(), query, result)
	return result
