class_name HammeriteKeyBlueKey
extends HammeriteItemKey
## Quake 2's blue key.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_blue_key")
	type.set_default(&"message", "You have the blue key.")
	type.set_default(&"color", Color.BLUE)
