class_name HammeriteTriggerOnlyregistered
extends HammeriteTriggerOnce
## Quake's trigger that fires only in the full game. It always fires, and never shows its message.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
