@tool
class_name HammeriteLightFlameSmallYellow
extends HammeriteAudibleLight
## The light of Quake's small flame.


static func _define_type(type: HammeriteEntityType) -> void:
	_declare_sound(type, "ambience/fire1.wav")
