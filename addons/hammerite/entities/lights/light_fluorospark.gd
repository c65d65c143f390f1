@tool
class_name HammeriteLightFluorospark
extends HammeriteAudibleLight
## The light of Quake's broken fluorescent tube, which sparks.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"style", 10)
	_declare_sound(type, "ambience/buzz1.wav")
