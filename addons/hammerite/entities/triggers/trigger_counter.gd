class_name HammeriteTriggerCounter
extends HammeriteLogic
## Fires once it has been triggered a number of times.

signal triggered(activator: Node)
signal changed(remaining: int)

## How many triggers it takes.
@export var count := 2

var remaining := 2


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	# Quake's are often drawn as a brush, which is neither seen nor solid.
	type.drawn = false
	type.collision = HammeriteEntityType.COLLISION_NONE
	type.alias_output(&"OnTrigger", &"triggered")
	type.needs_world_meshes = false


func reset() -> void:
	remaining = count if count > 0 else 2


func _can_trigger() -> bool:
	return remaining > 0


func _trigger(_impulse: Variant) -> void:
	if remaining <= 0:
		return
	var activator := HammeriteKeys.activator(self)
	var is_last := remaining == 1
	remaining -= 1
	changed.emit(remaining)
	if is_last:
		triggered.emit(activator)
		HammeriteKeys.fire_targets(self, activator)


func _state_variables() -> Array[StringName]:
	return [&"remaining"]


func _reset_runtime_properties() -> void:
	reset()
