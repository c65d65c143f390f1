class_name HammeriteAmbientFlouroBuzz
extends HammeriteAmbientGeneric
## Loops Quake's buzz of a broken fluorescent tube.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/buzz1.wav")
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
