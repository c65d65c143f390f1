class_name HammeriteInfoLandmark
extends HammeriteInfoTarget
## A place that two maps have in common. A trigger_changelevel carries the players from one to the
## other by it.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SPRING_GREEN
