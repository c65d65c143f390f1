class_name HammeritePointTeleport
extends HammeriteInfoTarget
## Source's entity that teleports its target to itself.

## The bodies that are moved, such as `!player` or `!activator`.
@export var target := ""


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.declare_keys(type, HammeriteTeleport.KEYS)
	type.set_default(&"aligns_feet", true)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func teleport() -> void:
	if get_map_3d() == null:
		return
	for body: Variant in get_map_3d().find_entity_nodes(target, self):
		if is_instance_valid(body) and body is Node3D and HammeriteTouch.can_touch(body):
			HammeriteTeleport.move(self, body, self)
