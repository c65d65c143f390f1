class_name HammeriteKeyRedKey
extends HammeriteItemKey
## Quake 2's red key.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_red_key")
	type.set_default(&"message", "You have the red key.")
	type.set_default(&"color", Color.RED)
