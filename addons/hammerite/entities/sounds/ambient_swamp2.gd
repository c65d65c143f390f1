class_name HammeriteAmbientSwamp2
extends HammeriteAmbientGeneric
## Loops Quake's second sound of a swamp.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"sound", "ambience/swamp2.wav")
	type.set_default(&"volume", 0.5)
	type.set_default(&"radius", HammeriteEntitySounds.AMBIENT_RADIUS)
	type.classname = "ambient_swamp2"
