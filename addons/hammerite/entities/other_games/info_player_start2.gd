class_name HammeriteInfoPlayerStart2
extends HammeriteInfoTarget
## The place where a player of Quake returns to its first map. The game finds it in the Godot group
## `info_player_start2`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.classname = "info_player_start2"
	type.in_fgd = false
	type.node_groups = [&"info_player_start2"]
