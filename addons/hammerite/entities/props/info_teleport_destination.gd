class_name HammeriteInfoTeleportDestination
extends HammeriteInfoTarget
## Where a trigger_teleport puts a body, and the way that the body then faces.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.aabb = AABB(Vector3(-0.5, 0, -0.5), Vector3(1, 1.75, 1))
