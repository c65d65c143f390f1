class_name HammeriteAmbientDrone
extends HammeriteAmbientGeneric
## Loops Quake's drone.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/drone6.wav")
	type.set_default(&"volume", 0.5)
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
