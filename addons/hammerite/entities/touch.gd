class_name HammeriteTouch
extends RefCounted
## What sets off the stock triggers, doors and buttons.


## Characters, rigid bodies and the player do; the level's own walls and movers do not.
static func counts(body: Node) -> bool:
	return body is CharacterBody3D or body is RigidBody3D or body.is_in_group(&"player")


## A body in [param sensor] that counts, or null.
static func first_in(sensor: Area3D) -> Node3D:
	if sensor and sensor.has_overlapping_bodies():
		for body in sensor.get_overlapping_bodies():
			if counts(body):
				return body
	return null


## An area that notices bodies within [param box], and that nothing else notices.
static func new_sensor(box: AABB) -> Area3D:
	var cuboid := BoxShape3D.new()
	cuboid.size = box.size.abs()
	var shape := CollisionShape3D.new()
	shape.shape = cuboid
	shape.position = box.get_center()
	var sensor := Area3D.new()
	sensor.name = "Sensor"
	sensor.collision_layer = 0
	sensor.collision_mask = 0xFFFFFFFF
	sensor.add_child(shape)
	return sensor
