class_name HammeriteInfoIntermission
extends HammeriteInfoTarget
## A place for the camera at the end of the level. The game finds it in the Godot group
## `info_intermission`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.node_groups = [&"info_intermission"]
