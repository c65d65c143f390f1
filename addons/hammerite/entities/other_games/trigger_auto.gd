class_name HammeriteTriggerAuto
extends HammeriteLogicAuto
## Half-Life's name for logic_auto.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
