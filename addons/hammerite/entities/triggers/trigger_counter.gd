class_name HammeriteTriggerCounter
extends HammeriteLogic
## Fires once it has been triggered a given number of times.

signal triggered(activator: Node)
signal changed(remaining: int)

const _COUNTER_KEYS: Dictionary[StringName, Array] = {
	&"shows_count": [false, "Whether the player is told how many more are needed."],
}

## How many times the counter must be triggered.
@export var count := 2

## How many more times the counter must be triggered.
var remaining := 2


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _COUNTER_KEYS)
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteEntitySounds.declare_message(type)
	# Quake maps often give this entity a brush, which is neither drawn nor solid.
	type.drawn = false
	type.collision = HammeriteEntityType.COLLISION_NONE
	type.alias_output(&"OnTrigger", &"triggered")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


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
	if HammeriteKeys.is_set(self, &"shows_count"):
		HammeriteKeys.show_message(
			self, "That was the last one." if is_last else "%d left." % remaining, activator
		)
	changed.emit(remaining)
	if is_last:
		triggered.emit(activator)
		HammeriteKeys.show_own_message(self, activator)
		HammeriteKeys.fire_targets(self, activator)


func _state_variables() -> Array[StringName]:
	return [&"remaining"]


func _reset_runtime_properties() -> void:
	reset()
