@tool
class_name HammeriteLightTorchSmallWalltorch
extends HammeriteAudibleLight
## The light of Quake's wall torch.


static func _define_type(type: HammeriteEntityType) -> void:
	_declare_sound(type, "ambience/fire1.wav")
