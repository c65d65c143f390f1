class_name HammeriteFuncWall
extends HammeriteBrushEntityStaticBody3D
## Solid brushes that are apart from the world, so that they can be hidden, shown or killed.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SLATE_GRAY
