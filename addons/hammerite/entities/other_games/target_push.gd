class_name HammeriteTargetPush
extends HammeriteInfoTarget
## Quake 3's entity that throws its activator. A target marks the top of the jump.

## The speed that the activator is given, if there is no target.
@export var speed := 31.25
## The entity at the top of the jump.
@export var target := ""


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.mark_length(&"speed")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var activator := HammeriteKeys.activator(self)
	# A trigger_push may aim at this entity, and has then thrown the activator itself.
	if activator and not get_map_3d().get_caller() is HammeriteTriggerPush:
		var jump := HammeritePush.to_target(self)
		var velocity := get_map_3d().global_basis * (jump if jump else -basis.z * speed)
		HammeritePush.set_velocity(activator, HammeriteKeys.clamp_velocity(velocity))
