class_name HammeriteTriggerOnce
extends HammeriteTriggerMultiple
## A volume that fires for the first body that enters it.


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"once", true)
