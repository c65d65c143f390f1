@tool
class_name HammeriteLightFluoro
extends HammeriteAudibleLight
## The light of Quake's fluorescent tube.


static func _define_type(type: HammeriteEntityType) -> void:
	_declare_sound(type, "ambience/fl_hum1.wav")
