class_name HammeriteMathValue
extends HammeriteLogic
## Holds a number, and fires it on request.

## The input `get_value` fires this output with the number.
signal value(number: float)
signal changed(number: float)

## The number at the start.
@export var start_value := 0.0

## The present number.
var current := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.alias_output(&"OnGetValue", &"value")
	type.alias_output(&"OutValue", &"changed")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func set_value(number: float) -> void:
	if number != current and is_finite(number):
		current = number
		changed.emit(number)


func add(amount := 1.0) -> void:
	set_value(current + amount)


func get_value() -> float:
	value.emit(current)
	return current


func reset() -> void:
	set_value(start_value)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	get_value()


func _state_variables() -> Array[StringName]:
	return [&"current"]


func _reset_runtime_properties() -> void:
	current = start_value
