class_name HammeriteFuncWater
extends HammeriteFuncDoor
## Liquid that moves like a door, such as water that floods a room. Give its brushes the texture of
## a liquid.


static func _define_type(type: HammeriteEntityType) -> void:
	type.casts_baked_shadow = false
	type.set_default(&"passable", true)
	type.set_default(&"opens_on", "nothing")
	type.set_default(&"spawnflags", 4)
