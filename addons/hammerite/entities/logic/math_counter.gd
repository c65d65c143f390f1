class_name HammeriteMathCounter
extends HammeriteLogic
## Source's counter. Unlike logic_counter, it fires `out_value` for every input, and can be
## disabled.

signal hit_min
signal hit_max
signal out_value(value: float)
## The input `get_value` fires this output with the value.
signal on_get_value(value: float)

## The lowest value. If this and the maximum are both 0, the counter has no limits.
@export var minimum := 0.0
## The highest value.
@export var maximum := 0.0
## The value at the start.
@export var start_value := 0.0
## Whether the counter ignores changes to its value until it is enabled.
@export var start_disabled := false

## The present value.
var value := 0.0
## Whether the counter takes changes to its value.
var is_enabled := true

## Whether `hit_min` or `hit_max` has fired, and the value has not left that limit since.
var _is_at_min := false
var _is_at_max := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.map_key(&"min", &"minimum")
	type.map_key(&"max", &"maximum")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func add(amount := 1.0) -> void:
	set_value(value + amount)


func subtract(amount := 1.0) -> void:
	set_value(value - amount)


func multiply(factor: float) -> void:
	set_value(value * factor)


func divide(divisor: float) -> void:
	set_value(value / divisor if divisor else value)


func set_value(new_value: float) -> void:
	if is_enabled and is_finite(new_value):
		_update(new_value)


func set_value_no_fire(new_value: float) -> void:
	if is_enabled and is_finite(new_value):
		value = _clamp(new_value)


func set_hit_min(limit: float) -> void:
	minimum = limit
	maximum = maxf(maximum, limit)
	_update(value)


func set_hit_max(limit: float) -> void:
	maximum = limit
	minimum = minf(minimum, limit)
	_update(value)


func get_value() -> void:
	on_get_value.emit(value)


func enable() -> void:
	is_enabled = true


func disable() -> void:
	is_enabled = false


func _clamp(number: float) -> float:
	return (
		clampf(number, minf(minimum, maximum), maxf(minimum, maximum))
		if minimum or maximum
		else number
	)


func _update(new_value: float) -> void:
	var was_at := [_is_at_min, _is_at_max]
	var is_bounded := minimum != 0.0 or maximum != 0.0
	value = _clamp(new_value)
	_is_at_min = is_bounded and value <= minf(minimum, maximum)
	_is_at_max = is_bounded and value >= maxf(minimum, maximum)
	if _is_at_max and not was_at[1]:
		hit_max.emit()
	if _is_at_min and not was_at[0]:
		hit_min.emit()
	out_value.emit(value)


func _state_variables() -> Array[StringName]:
	return [&"value", &"is_enabled", &"minimum", &"maximum"]


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_is_at_min", &"_is_at_max"])


func _reset_runtime_properties() -> void:
	if entity:
		minimum = entity.get_property(&"min")
		maximum = entity.get_property(&"max")
	value = _clamp(start_value)
	is_enabled = not start_disabled
	_is_at_min = false
	_is_at_max = false
