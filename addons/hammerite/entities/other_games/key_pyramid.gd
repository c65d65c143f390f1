class_name HammeriteKeyPyramid
extends HammeriteItemKey
## Quake 2's pyramid key.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_pyramid")
	type.set_default(&"message", "You have the pyramid key.")
	type.set_default(&"color", Color.GOLD)
