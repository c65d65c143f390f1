class_name HammeriteTriggerMultiple
extends HammeriteTrigger
## A volume that fires each time a body enters it.

const _QUAKE_NO_TOUCH := 1

## How long the trigger waits before it fires again for a body that stays inside, in seconds. At -1
## it fires only once. If the trigger has neither this key nor a target, it fires only when a body
## enters.
@export var wait := 0.2
@export_flags("No Touch:1") var spawnflags := 0

var _repeats := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _apply_entity_property(_prop_name: StringName, _value: Variant) -> void:
	_repeats = HammeriteKeys.has(entity, &"wait") or HammeriteKeys.has(entity, &"target")


func _affect(body: Node3D, is_new: bool, _delta: float) -> void:
	if is_new or (_repeats and wait > 0.0):
		_fire(body)


func _get_cooldown() -> float:
	if _repeats and wait < 0.0:
		return INF
	return maxf(cooldown, wait if _repeats else 0.0)


func _is_touchable() -> bool:
	return not spawnflags & _QUAKE_NO_TOUCH or HammeriteKeys.is_source(self)
