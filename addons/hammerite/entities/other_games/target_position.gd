class_name HammeriteTargetPosition
extends HammeriteInfoTarget
## Quake 3's name for info_target.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
