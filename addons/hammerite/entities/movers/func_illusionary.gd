class_name HammeriteFuncIllusionary
extends HammeriteFuncWall
## Brushes that are drawn, but are not solid.


static func _define_type(type: HammeriteEntityType) -> void:
	type.collision = HammeriteEntityType.COLLISION_NONE
