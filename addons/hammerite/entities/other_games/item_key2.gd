class_name HammeriteItemKey2
extends HammeriteItemKey
## Quake's gold key.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.classname = "item_key2"
	type.set_default(&"key_name", "gold")
	type.set_default(&"color", Color.GOLD)
