class_name HammeriteTriggerSetskill
extends HammeriteTrigger
## Quake's volume that sets the settings' `skill`, for the levels that follow.

## The skill, from 0 for easy to 3 for nightmare.
@export_range(0, 3) var skill := 1


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"by_characters", false)
	type.set_default(&"by_rigid_bodies", false)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _fire_targets(activator: Node) -> void:
	if get_map_3d():
		get_map_3d().settings.skill = skill
	super(activator)
