class_name HammeriteAmbientLightBuzz
extends HammeriteAmbientGeneric
## Loops Quake's hum of a light.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/fl_hum1.wav")
	type.set_default(&"volume", 0.5)
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
