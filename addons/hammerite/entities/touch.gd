class_name HammeriteTouch
extends RefCounted
## Helpers that detect the bodies which touch the stock triggers, doors and buttons.

## For how many physics frames an area may still report a body that has been put somewhere else.
const STALE_FRAMES := 2

## The side of a cell in the grid that [method clusters] uses to find neighbours, in metres.
const _CELL_SIZE := 4.0
const _MAX_CELLS := 256
const _LAYERS := &"hammerite_layers"
## For [method accepts].
const KEYS: Dictionary[StringName, Array] = {
	&"by_players": [true, "Whether a player sets it off by touch."],
	&"by_characters": [true, "Whether another character, such as a monster, sets it off by touch."],
	&"by_rigid_bodies": [true, "Whether a rigid body sets it off by touch."],
}


## Returns whether [param body] activates what it touches. Characters, rigid bodies and the player
## do. The level's own walls and movers do not.
static func can_touch(body: Node) -> bool:
	return body is CharacterBody3D or body is RigidBody3D or body.is_in_group(&"player")


## Returns whether the keys of [param node] let [param body] set it off.
static func accepts(node: Node, body: Node) -> bool:
	if body.is_in_group(&"player"):
		return HammeriteKeys.is_set(node, &"by_players")
	if body is RigidBody3D:
		return HammeriteKeys.is_set(node, &"by_rigid_bodies")
	return body is CharacterBody3D and HammeriteKeys.is_set(node, &"by_characters")


## Returns a body in [param sensor] that its parent [method accepts], or null. A player comes first.
static func first_body_in(sensor: Area3D) -> Node3D:
	var first: Node3D
	for body in HammeriteMap3D.get_bodies_in(sensor):
		if accepts(sensor.get_parent(), body):
			if body.is_in_group(&"player"):
				return body
			first = first if first else body
	return first


## Returns the box of the collision shapes of [param body], in global space.
static func bounds(body: Node3D) -> AABB:
	var box := AABB(body.global_position, Vector3.ZERO)
	for shape: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
		if shape.shape and not shape.disabled:
			var own := shape.global_transform * shape.shape.get_debug_mesh().get_aabb()
			box = box.merge(own) if box.has_volume() else own
	return box


## Returns the box of the brushes of [param body], in its own space.
static func brush_box(body: Node3D) -> AABB:
	var metadata: Dictionary = body.get(&"mesh_metadata")
	var corners: PackedVector3Array = metadata.get("vertices", PackedVector3Array())
	var box := AABB(corners[0], Vector3.ZERO) if corners else AABB()
	for corner in corners:
		box = box.expand(corner)
	return box


## Returns the direction in which [param body] looks: that of its camera, if it has one.
static func view_direction(body: Node3D) -> Vector3:
	var cameras := body.find_children("*", "Camera3D", true, false)
	return -((cameras[0] if cameras else body) as Node3D).global_basis.z


## Takes [param body] off its physics layers, or puts it back.
static func set_solid(body: CollisionObject3D, is_solid: bool) -> void:
	if is_solid and body.has_meta(_LAYERS):
		body.collision_layer = body.get_meta(_LAYERS)[0]
		body.collision_mask = body.get_meta(_LAYERS)[1]
		body.remove_meta(_LAYERS)
	elif not is_solid and not body.has_meta(_LAYERS):
		body.set_meta(_LAYERS, [body.collision_layer, body.collision_mask])
		body.collision_layer = 0
		body.collision_mask = 0


## Calls the `take_damage` of [param body], if it has one, on behalf of the entity [param source].
static func hurt(body: Node, damage: float, source: Node) -> void:
	var map_3d := HammeriteMap3D.get_level_of(source)
	if map_3d and is_instance_valid(body) and body.has_method(&"take_damage"):
		map_3d.fire_input(body, "take_damage", [damage, source], body, 0.0, source)


## Returns a new area that detects the bodies in [param box], and is on no collision layer.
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


## Resizes an area from [method new_sensor] to [param box].
static func fit_sensor(sensor: Area3D, box: AABB) -> void:
	var shape: CollisionShape3D = sensor.get_child(0)
	var box_shape: BoxShape3D = shape.shape
	if box_shape.size != box.size.abs() or shape.position != box.get_center():
		box_shape.size = box.size.abs()
		shape.position = box.get_center()


## Groups the indices of [param boxes] into sets that overlap, directly or through other boxes.
static func clusters(boxes: Array[AABB]) -> Array[PackedInt32Array]:
	# A box that is too large for the grid is stored under null, which every box checks.
	var cells: Dictionary[Variant, Array] = {null: []}
	var box_cells: Array[Array] = []
	for index in boxes.size():
		box_cells.append(_cells_of(boxes[index]))
		for cell: Variant in box_cells[index] if box_cells[index] else [null]:
			cells.get_or_add(cell, []).append(index)
	var found: Array[PackedInt32Array] = []
	var visited := PackedByteArray()
	visited.resize(boxes.size())
	for first in boxes.size():
		if visited[first]:
			continue
		visited[first] = 1
		var cluster: PackedInt32Array = [first]
		var next := 0
		while next < cluster.size():
			var current := cluster[next]
			for cell: Variant in (
				box_cells[current] + [null] if box_cells[current] else cells.keys()
			):
				var unvisited := []
				for other: int in cells[cell]:
					if not visited[other] and boxes[current].intersects(boxes[other]):
						visited[other] = 1
						cluster.append(other)
					elif not visited[other]:
						unvisited.append(other)
				cells[cell] = unvisited
			next += 1
		found.append(cluster)
	return found


## Returns no cells for a box that is too large for the grid.
static func _cells_of(box: AABB) -> Array:
	var low := (box.position / _CELL_SIZE).floor()
	var span := (box.end / _CELL_SIZE).floor() - low + Vector3.ONE
	var cells := []
	if span.x * span.y * span.z <= _MAX_CELLS:
		for x in int(span.x):
			for y in int(span.y):
				for z in int(span.z):
					cells.append(Vector3i(low) + Vector3i(x, y, z))
	return cells
