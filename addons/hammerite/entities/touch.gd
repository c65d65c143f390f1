class_name HammeriteTouch
extends RefCounted
## What sets off the stock triggers, doors and buttons.

## Metres along a cell of the grid in which boxes find their neighbours.
const _CELL := 4.0
const _MOST_CELLS := 256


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
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	var sensor := Area3D.new()
	sensor.name = "Sensor"
	sensor.collision_layer = 0
	sensor.collision_mask = 0xFFFFFFFF
	sensor.add_child(shape)
	fit_sensor(sensor, box)
	return sensor


static func fit_sensor(sensor: Area3D, box: AABB) -> void:
	var shape: CollisionShape3D = sensor.get_child(0)
	var cuboid: BoxShape3D = shape.shape
	if cuboid.size != box.size.abs() or shape.position != box.get_center():
		cuboid.size = box.size.abs()
		shape.position = box.get_center()


## The indices of [param boxes], in sets that overlap directly or through each other.
static func clusters(boxes: Array[AABB]) -> Array[PackedInt32Array]:
	# A box that is too large for the grid is filed under null, where every box looks.
	var cells: Dictionary[Variant, Array] = {null: []}
	var homes: Array[Array] = []
	for index in boxes.size():
		homes.append(_cells_of(boxes[index]))
		for cell: Variant in homes[index] if homes[index] else [null]:
			cells.get_or_add(cell, []).append(index)
	var found: Array[PackedInt32Array] = []
	var taken := PackedByteArray()
	taken.resize(boxes.size())
	for first in boxes.size():
		if taken[first]:
			continue
		taken[first] = 1
		var cluster: PackedInt32Array = [first]
		var place := 0
		while place < cluster.size():
			var own := cluster[place]
			for cell: Variant in homes[own] + [null] if homes[own] else cells.keys():
				var left := []
				for other: int in cells[cell]:
					if not taken[other] and boxes[own].intersects(boxes[other]):
						taken[other] = 1
						cluster.append(other)
					elif not taken[other]:
						left.append(other)
				cells[cell] = left
			place += 1
		found.append(cluster)
	return found


static func _cells_of(box: AABB) -> Array:
	var low := (box.position / _CELL).floor()
	var span := (box.end / _CELL).floor() - low + Vector3.ONE
	var cells := []
	if span.x * span.y * span.z <= _MOST_CELLS:
		for x in int(span.x):
			for y in int(span.y):
				for z in int(span.z):
					cells.append(Vector3i(low) + Vector3i(x, y, z))
	return cells
