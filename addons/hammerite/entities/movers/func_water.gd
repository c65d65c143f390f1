class_name HammeriteFuncWater
extends HammeriteFuncDoor
## Liquid that moves like a door, such as water that floods a room.


static func _define_type(type: HammeriteEntityType) -> void:
	type.add_property(&"_contents", "water", PROPERTY_HINT_ENUM, "water,slime,lava")
	type.describe(&"_contents", "The liquid, unless the texture is that of a more harmful one.")
	HammeriteEntitySounds.declare_movement(type, "")
	type.casts_baked_shadow = false
	type.set_default(&"passable", true)
	type.set_default(&"opens_on", "nothing")
	type.set_default(&"spawnflags", 4)
