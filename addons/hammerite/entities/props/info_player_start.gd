class_name HammeriteInfoPlayerStart
extends HammeriteInfoTarget
## The position where the player starts. The game finds it in the Godot group `info_player_start`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.GREEN
	# This is the box of Quake's player, whose origin is 24 units above the floor.
	type.aabb = AABB(Vector3(-0.5, -0.75, -0.5), Vector3(1, 1.75, 1))
	type.node_groups = ["info_player_start"]
