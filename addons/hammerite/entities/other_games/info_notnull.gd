class_name HammeriteInfoNotnull
extends HammeriteInfoTarget
## Quake's name for info_target.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
