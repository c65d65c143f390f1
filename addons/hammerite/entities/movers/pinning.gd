class_name HammeritePinning
extends RefCounted
## Finds a body that a mover is about to pin against something else.

## In metres. A longer step is a jump, such as a reset makes, and pins nothing.
const _MAX_STEP := 2.0
## How many metres of room a body needs to count as free.
const _CLEARANCE := 0.02
## The smallest cosine at which a face pushes a body rather than slides past it.
const _MIN_PUSH_COSINE := 0.5
## How far around the mover bodies are checked, in metres.
const _MARGIN := 0.5
const _MAX_CONTACTS := 6
const _MAX_HITS := 32
const _MAX_QUERIES := 8

var _mover: PhysicsBody3D
var _query := PhysicsShapeQueryParameters3D.new()
## The bodies near the mover that cannot be pinned, such as those of the level.
var _walls: Array[RID] = []
var _center := Vector3.ZERO
## The mesh metadata that the query was fitted to. An edit of the brushes replaces the mover's.
var _metadata := {}


func _init(mover: PhysicsBody3D) -> void:
	_mover = mover
	_query.shape = BoxShape3D.new()


## [param step] is the mover's next move, in its parent's space. Returns null if it pins nothing.
func find_body(step: Transform3D) -> PhysicsBody3D:
	var parent_transform := _mover.global_transform * _mover.transform.affine_inverse()
	var global_step := parent_transform * step * parent_transform.affine_inverse()
	for body in nearby_bodies():
		var push := global_step * body.global_position - body.global_position
		if push.length() < _MAX_STEP and _is_pinned(body, push):
			return body
	return null


## Returns the characters and the rigid bodies around the mover.
func nearby_bodies() -> Array[PhysicsBody3D]:
	_fit_query()
	_query.transform = _mover.global_transform.translated_local(_center)
	var bodies: Array[PhysicsBody3D] = []
	var excluded := _walls.duplicate()
	# One body's shapes may fill the results, so the query is repeated without those it found.
	for _pass in _MAX_QUERIES:
		_query.exclude = excluded
		var hits := _mover.get_world_3d().direct_space_state.intersect_shape(_query, _MAX_HITS)
		for hit in hits:
			if hit.rid in excluded:
				continue
			excluded.append(hit.rid)
			if hit.collider is PhysicsBody3D and HammeriteTouch.can_touch(hit.collider):
				bodies.append(hit.collider)
			elif _walls.size() < _MAX_HITS:
				_walls.append(hit.rid)
		if hits.size() < _MAX_HITS:
			break
	return bodies


func _fit_query() -> void:
	var metadata: Dictionary = _mover.get(&"mesh_metadata")
	if is_same(metadata, _metadata):
		return
	_metadata = metadata
	var box := HammeriteTouch.brush_box(_mover)
	(_query.shape as BoxShape3D).size = box.grow(_MARGIN).size
	_center = box.get_center()


## Returns whether the mover is about to hit [param body], and the body has no room to move away.
func _is_pinned(body: PhysicsBody3D, push: Vector3) -> bool:
	var motion := push + push.normalized() * _CLEARANCE
	var ahead := _contacts(body, -motion, [])
	for index in ahead.get_collision_count():
		var normal := ahead.get_collision_normal(index)
		if ahead.get_collider(index) != _mover or normal.dot(push.normalized()) < _MIN_PUSH_COSINE:
			continue
		var behind := _contacts(body, normal * normal.dot(motion), [_mover.get_rid()])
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
