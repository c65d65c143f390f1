extends HammeritePointEntityNode3D

var is_up := true
var links: Variant = []


func _get_aabb() -> AABB:
	return AABB(position + Vector3(-2, 0, -0.1), Vector3(4, 3, 0.2))


func _blocks_navigation() -> bool:
	return is_up


func _get_navigation_links() -> Variant:
	return links
