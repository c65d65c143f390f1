@tool
class_name HammeriteLightFlameLargeYellow
extends HammeriteAudibleLight
## The light of Quake's large flame.


static func _define_type(type: HammeriteEntityType) -> void:
	_declare_sound(type, "ambience/fire1.wav")
