class_name HammeriteKeyPass
extends HammeriteItemKey
## Quake 2's security pass.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_pass")
	type.set_default(&"message", "You have the security pass.")
	type.set_default(&"color", Color.WHITE)
