class_name HammeriteAmbientSuckWind
extends HammeriteAmbientGeneric
## Loops Quake's sucking wind.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/suck1.wav")
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
