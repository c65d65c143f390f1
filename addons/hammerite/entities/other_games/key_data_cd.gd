class_name HammeriteKeyDataCd
extends HammeriteItemKey
## Quake 2's data CD.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_data_cd")
	type.set_default(&"message", "You have the data CD.")
