class_name HammeriteInfoPlayerIntermission
extends HammeriteInfoIntermission
## Quake 3's name for info_intermission.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
