class_name HammeriteMathCompare
extends HammeriteLogic
## Compares two numbers, and fires each output that is true of them.

signal on_less
signal on_equal
signal on_not_equal
signal on_greater

## The number that the value is compared with.
@export var compare_value := 0.0

## The left-hand side of the comparison.
var value := 0.0
## The right-hand side of the comparison, which starts as [member compare_value].
var other := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.alias_input(&"SetValueCompare", &"set_and_compare")
	type.alias_output(&"OnLessThan", &"on_less")
	type.alias_output(&"OnEqualTo", &"on_equal")
	type.alias_output(&"OnNotEqualTo", &"on_not_equal")
	type.alias_output(&"OnGreaterThan", &"on_greater")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func set_value(number: float) -> void:
	value = number


func set_compare_value(number: float) -> void:
	other = number


func compare() -> void:
	# is_equal_approx() is too loose here: it takes 100000 and 100001 as equal.
	if absf(value - other) <= 1e-12 * maxf(absf(other), 1000.0):
		on_equal.emit()
		return
	(on_less if value < other else on_greater).emit()
	on_not_equal.emit()


func set_and_compare(number: float) -> void:
	value = number
	compare()


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"compare_value":
		other = compare_value


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	compare()


func _state_variables() -> Array[StringName]:
	return [&"value", &"other"]


func _reset_runtime_properties() -> void:
	value = 0.0
	other = compare_value
