class_name HammeriteAmbientCompHum
extends HammeriteAmbientGeneric
## Loops Quake's computer's hum.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/comp1.wav")
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
