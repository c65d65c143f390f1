class_name HammeriteTargetChangelevel
extends HammeriteLogic
## Quake 2's entity that changes the level when it is triggered.

## The next map. Whatever follows a `$` is left off.
@export var map := ""


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.mark_level(&"map")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var path := map.get_slice("$", 0).trim_prefix("*")
	if path and get_map_3d():
		get_map_3d().request_level_change(path, "", HammeriteKeys.activator(self))
