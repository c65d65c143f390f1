class_name HammeritePush
extends RefCounted
## Helpers that change the velocity of a character or a rigid body. Velocities are in global space.


static func get_velocity(body: Node) -> Vector3:
	var velocity: Variant = body.get(_property_of(body))
	return velocity if velocity is Vector3 else Vector3.ZERO


static func set_velocity(body: Node, velocity: Vector3) -> void:
	if HammeriteTouch.can_touch(body) and body.get(_property_of(body)) is Vector3:
		body.set(_property_of(body), velocity)


## Moves [param body] with a current for one frame. As in Half-Life, the vertical part of
## [param current] is an acceleration.
static func carry(body: Node3D, current: Vector3, is_new: bool, delta: float) -> void:
	var level := current.slide(Vector3.UP)
	var velocity := get_velocity(body) + Vector3.UP * current.y * delta
	var shortfall := (
		level.normalized()
		* (level.length() - clampf(velocity.dot(level.normalized()), 0.0, level.length()))
	)
	# A character's own friction would soon stop it, so after the first frame it is moved instead.
	if body is CharacterBody3D and not is_new:
		(body as CharacterBody3D).move_and_collide(shortfall * delta)
	else:
		velocity += shortfall
	set_velocity(body, velocity)


## Returns the velocity, in the map's space, of a jump from [param node] whose top is at its
## `target`. It is zero if there is no target above the node. With a [param gravity] of 0, the
## project's is used.
static func to_target(node: Node3D, gravity := 0.0) -> Vector3:
	var apex := HammeriteKeys.find(node, HammeriteKeys.word(node, &"target"))
	if gravity <= 0.0:
		gravity = ProjectSettings.get_setting("physics/3d/default_gravity")
	if apex == null or apex.position.y <= node.position.y:
		return Vector3.ZERO
	var offset := apex.position - node.position
	var seconds := sqrt(2 * offset.y / gravity)
	return Vector3(offset.x / seconds, gravity * seconds, offset.z / seconds)


static func _property_of(body: Node) -> StringName:
	return &"linear_velocity" if body is RigidBody3D else &"velocity"
