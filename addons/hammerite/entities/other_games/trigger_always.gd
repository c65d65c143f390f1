class_name HammeriteTriggerAlways
extends HammeriteLogicAuto
## The name of logic_auto in Quake 2 and Quake 3.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
