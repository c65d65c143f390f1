class_name HammeriteFuncExplosive
extends HammeriteFuncBreakable
## Quake 2's name for func_breakable.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
