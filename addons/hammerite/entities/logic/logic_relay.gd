class_name HammeriteLogicRelay
extends HammeriteLogic
## Forwards a trigger and its activator, unless the relay is disabled.

signal triggered(activator: Node)

const _SOURCE_ONLY_ONCE := 1

## Whether the relay is disabled at the start.
@export var start_disabled := false

## Whether the relay forwards triggers.
var is_enabled := true


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnTrigger", &"triggered")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func enable() -> void:
	is_enabled = true


func disable() -> void:
	is_enabled = false


func toggle() -> void:
	is_enabled = not is_enabled


func _can_trigger() -> bool:
	return is_enabled


func _trigger(impulse: Variant) -> void:
	if not is_enabled:
		return
	if int(HammeriteKeys.number(entity, &"spawnflags")) & _SOURCE_ONLY_ONCE:
		is_enabled = not HammeriteKeys.is_source(self)
	var activator: Node = impulse if impulse is Node else HammeriteKeys.activator(self)
	triggered.emit(activator)
	HammeriteKeys.fire_targets(self, activator, null if impulse is Node else impulse)


func _state_variables() -> Array[StringName]:
	return [&"is_enabled"]


func _reset_runtime_properties() -> void:
	is_enabled = not start_disabled and HammeriteKeys.number(entity, &"StartDisabled") <= 0
