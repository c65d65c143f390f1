class_name HammeriteLiftLink
extends RefCounted
## Describes the navigation link of a mover that carries agents.


## Returns a link for `_get_navigation_links()`, between the top of [param box] after the move
## [param from] and its top after the move [param to]. All are in the map's space.
static func between(box: AABB, from: Transform3D, to: Transform3D) -> Dictionary:
	var top := AABB(box.position + Vector3.UP * box.size.y, box.size * Vector3(1, 0, 1))
	return {start = from * top, end = to * top}
