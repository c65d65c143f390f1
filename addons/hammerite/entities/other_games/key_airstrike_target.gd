class_name HammeriteKeyAirstrikeTarget
extends HammeriteItemKey
## Quake 2's airstrike marker.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_airstrike_target")
	type.set_default(&"message", "You have the airstrike marker.")
	type.set_default(&"color", Color.ORANGE)
