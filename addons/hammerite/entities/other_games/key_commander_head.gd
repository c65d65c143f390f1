class_name HammeriteKeyCommanderHead
extends HammeriteItemKey
## Quake 2's commander's head.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_commander_head")
	type.set_default(&"message", "You have the commander's head.")
	type.set_default(&"color", Color.TAN)
