class_name HammeriteLogicCounter
extends HammeriteLogic
## Holds a number between a minimum and a maximum, and fires when the number reaches either.

signal hit_min
signal hit_max
signal changed(value: float)

## The lowest value that the counter can have.
@export var minimum := 0.0
## The highest value that the counter can have. If this is not above the minimum, the counter has no
## limits.
@export var maximum := 10.0
## The value at the start. Source's `StartValue` key also sets it.
@export var start_value := 0.0

## The present value.
var value := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.map_key(&"min", &"minimum")
	type.map_key(&"max", &"maximum")
	HammeriteKeys.declare_targets(type)
	type.describe(
		&"target", "The entities that are triggered when the counter reaches its maximum."
	)
	type.alias_output(&"OutValue", &"changed")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func add(amount := 1.0) -> void:
	set_value(value + amount)


func subtract(amount := 1.0) -> void:
	set_value(value - amount)


func set_value(new_value: float) -> void:
	var is_bounded := maximum > minimum
	var clamped := clampf(new_value, minimum, maximum) if is_bounded else new_value
	if clamped == value or not is_finite(clamped):
		return
	var activator := HammeriteKeys.activator(self)
	value = clamped
	changed.emit(clamped)
	if is_bounded and clamped == minimum:
		hit_min.emit()
	elif is_bounded and clamped == maximum:
		hit_max.emit()
		HammeriteKeys.fire_targets(self, activator)


## Returns the counter to its start value. Only `changed` fires.
func reset() -> void:
	var before := value
	_reset_runtime_properties()
	if value != before:
		changed.emit(value)


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	add(impulse if impulse is int or impulse is float else 1.0)


func _state_variables() -> Array[StringName]:
	return [&"value"]


func _reset_runtime_properties() -> void:
	value = start_value
