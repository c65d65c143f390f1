class_name HammeriteTargetPrint
extends HammeriteLogic
## Quake 3's entity that shows a message when it is triggered.

## The text to show.
@export var message := ""
## Whether only the activator is shown it.
@export var private := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteEntitySounds.declare_message(type)
	type.in_fgd = false
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	HammeriteKeys.show_message(self, message, HammeriteKeys.activator(self) if private else null)
