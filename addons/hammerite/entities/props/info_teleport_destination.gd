class_name HammeriteInfoTeleportDestination
extends HammeriteInfoTarget
## The position that a trigger_teleport moves a body to, and the direction that the body then faces.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.aabb = AABB(Vector3(-0.5, 0, -0.5), Vector3(1, 1.75, 1))
