class_name HammeriteLiftLink
extends RefCounted
## Describes the navigation link of a mover that carries agents.

## How far the navigation mesh may lie from a lift's top, in metres.
const _TOLERANCE := 0.4


## Returns a link for `_get_navigation_links()`, between the top of [param box] after the move
## [param from] and its top after the move [param to]. All are in the map's space.
static func between(box: AABB, from: Transform3D, to: Transform3D) -> Dictionary:
	return {start = from * _top_of(box), end = to * _top_of(box)}


## Returns whether [param body] has a [NavigationAgent3D] that has yet to reach a point on top of
## [param box]. [param placed] takes the box to global space. An agent that is carried off before
## it reaches a point keeps steering for that point.
static func is_boarding(body: Node3D, box: AABB, placed: Transform3D) -> bool:
	for agent: NavigationAgent3D in body.find_children("*", "NavigationAgent3D", false, false):
		var path := agent.get_current_navigation_path()
		var next := agent.get_current_navigation_path_index()
		if next < path.size() - 1:
			return _top_of(box).grow(_TOLERANCE).has_point(placed.affine_inverse() * path[next])
	return false


static func _top_of(box: AABB) -> AABB:
	return AABB(box.position + Vector3.UP * box.size.y, box.size * Vector3(1, 0, 1))
