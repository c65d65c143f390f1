class_name HammeriteTargetLocation
extends HammeriteInfoTarget
## Quake 3's name for a part of the level, which is in its `message`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.node_groups = [&"target_location"]
	type.add_property(&"message", "")
	type.describe(&"message", "The name of the place.")
