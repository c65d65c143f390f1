class_name HammeriteAmbientThunder
extends HammeriteAmbientGeneric
## Loops Quake's thunder.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/thunder1.wav")
	type.set_default(&"volume", 0.5)
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
