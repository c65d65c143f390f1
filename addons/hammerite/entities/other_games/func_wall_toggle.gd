class_name HammeriteFuncWallToggle
extends HammeriteFuncWall
## Half-Life's wall that a trigger switches on and off.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"on_trigger", "toggle")
