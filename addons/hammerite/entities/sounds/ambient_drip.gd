class_name HammeriteAmbientDrip
extends HammeriteAmbientGeneric
## Loops Quake's dripping water.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/drip1.wav")
	type.set_default(&"volume", 0.5)
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
