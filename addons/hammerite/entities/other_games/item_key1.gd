class_name HammeriteItemKey1
extends HammeriteItemKey
## Quake's silver key.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.classname = "item_key1"
