class_name HammeriteKeyPowerCube
extends HammeriteItemKey
## Quake 2's power cube.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_power_cube")
	type.set_default(&"message", "You have the power cube.")
	type.set_default(&"color", Color.CYAN)
