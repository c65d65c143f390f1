@tool
extends RefCounted
## Holds the entity that is picked in the Godot editor, and finds the one under a click.

signal changed

## Metres between the camera and a small entity that it is moved to.
const _VIEW_DISTANCE := 2.0
## How many sides of a box are tried for a view of it, and the metres between tests for a wall.
const _VIEW_TURNS := 8
const _STEP := 0.125

var level: HammeriteMap3D
var entity: HammeriteEntity


func pick(in_level: HammeriteMap3D, picked: HammeriteEntity) -> void:
	var former := level if is_instance_valid(level) else null
	level = in_level
	entity = picked
	for shown: HammeriteMap3D in [former, level]:
		if shown:
			shown.update_gizmos()
	changed.emit()


## Returns null for another level, or for an entity that a reload has removed.
func get_picked(in_level: HammeriteMap3D) -> HammeriteEntity:
	var is_current := is_instance_valid(level) and level == in_level and level.map != null
	return entity if is_current and entity in level.map.entities else null


## Picks what a ray meets first in any of [param levels]. An entity that is not drawn, such as a
## trigger, counts only if no other entity is behind it.
func pick_along(levels: Array[Node], from: Vector3, direction: Vector3) -> void:
	var drawn := [INF, null, null]
	var undrawn := [INF, null, null]
	for candidate: HammeriteMap3D in levels:
		for each in candidate.map.entities if candidate.map else []:
			var node := candidate.get_entity_node(each as HammeriteEntity)
			if node == null or not node.is_visible_in_tree():
				continue
			var distance := _distance_to_meshes(node, from, direction)
			var nearest := drawn
			if (
				not _has_brushes(each as HammeriteEntity)
				or node.find_children("*", "MeshInstance3D", true, false).is_empty()
			):
				var box := candidate.global_transform * (each as HammeriteEntity).get_aabb()
				distance = minf(distance, _distance_to_box(box, from, direction))
				nearest = undrawn if _has_brushes(each as HammeriteEntity) else drawn
			if distance < nearest[0]:
				nearest.assign([distance, candidate, each])
	var is_world: bool = drawn[2] == null or drawn[2] == drawn[1].map.entities[0]
	var found := undrawn if is_world and undrawn[0] < drawn[0] else drawn
	pick(found[1] as HammeriteMap3D, found[2] as HammeriteEntity)


## Moves the first viewport's camera to a box in the level's space.
func look_at_box(box: AABB) -> void:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var shown := level.global_transform * box
	var distance := maxf(shown.size.length(), _VIEW_DISTANCE)
	var best := Vector3.ZERO
	for turn in _VIEW_TURNS:
		var back := camera.global_basis.z.rotated(Vector3.UP, TAU * turn / _VIEW_TURNS)
		var way := back * _find_clear_distance(shown, back, distance)
		if way.length() > best.length() + _STEP / 2.0:
			best = way
	if best:
		camera.look_at_from_position(shown.get_center() + best, shown.get_center())


## How far a camera can go back from the middle of a box before a wall hides that.
func _find_clear_distance(box: AABB, back: Vector3, most: float) -> float:
	var distance := _STEP
	while distance < most:
		var point := box.get_center() + back * (distance + _STEP)
		if not box.has_point(point) and level.get_contents_at(point) == &"solid":
			break
		distance += maxf(_STEP, most / 256.0)
	return distance


static func _has_brushes(of: HammeriteEntity) -> bool:
	return of.get_brush_count() > 0 or not of.patches.is_empty()


## A box that the camera is in cannot be clicked.
static func _distance_to_box(box: AABB, from: Vector3, direction: Vector3) -> float:
	var hit: Variant = null if box.has_point(from) else box.intersects_ray(from, direction)
	return INF if hit == null else from.distance_to(hit as Vector3)


static func _distance_to_meshes(node: Node, from: Vector3, direction: Vector3) -> float:
	var nearest := INF
	for instance: MeshInstance3D in node.find_children("*", "MeshInstance3D", true, false):
		var box := instance.global_transform * instance.get_aabb()
		if (
			instance.mesh == null
			or not instance.is_visible_in_tree()
			or box.intersects_ray(from, direction) == null
		):
			continue
		var corners := instance.global_transform * instance.mesh.get_faces()
		for at in range(0, corners.size(), 3):
			var hit: Variant = Geometry3D.ray_intersects_triangle(
				from, direction, corners[at], corners[at + 1], corners[at + 2]
			)
			if (
				hit != null
				and Plane(corners[at], corners[at + 1], corners[at + 2]).is_point_over(from)
			):
				nearest = minf(nearest, from.distance_to(hit as Vector3))
	return nearest
