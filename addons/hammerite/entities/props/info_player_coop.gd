class_name HammeriteInfoPlayerCoop
extends HammeriteInfoPlayerStart
## A position where a further player starts. The game finds it in the Godot group
## `info_player_coop`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.node_groups = ["info_player_coop"]
