class_name HammeriteTargetKill
extends HammeriteLogic
## Quake 3's entity that kills its activator.

const _DAMAGE := 100000.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	HammeriteTouch.hurt(HammeriteKeys.activator(self), _DAMAGE, self)
