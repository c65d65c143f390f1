class_name HammeriteFuncIllusionary
extends HammeriteFuncWall
## Brushes that are drawn, and can be walked through.


static func _define_type(type: HammeriteEntityType) -> void:
	type.collision = HammeriteEntityType.COLLISION_NONE
