class_name HammeriteTargetTeleporter
extends HammeriteInfoTarget
## Quake 3's entity that teleports its activator to its target.

## The entity that the activator is moved to.
@export var target := ""


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.declare_keys(type, HammeriteTeleport.KEYS)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var body := HammeriteKeys.activator(self) as Node3D
	var goal := HammeriteTeleport.find_destination(self, target)
	if body and goal and HammeriteTouch.can_touch(body):
		HammeriteTeleport.move(self, body, goal)
