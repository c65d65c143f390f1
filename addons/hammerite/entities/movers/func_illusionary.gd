class_name HammeriteFuncIllusionary
extends HammeriteBrushEntityStaticBody3D
## Brushes that are drawn, and can be walked through.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SLATE_GRAY
	type.collision = HammeriteEntityType.COLLISION_NONE
