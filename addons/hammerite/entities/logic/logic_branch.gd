class_name HammeriteLogicBranch
extends HammeriteLogic
## Holds true or false, and fires the matching output when it is tested.

signal on_true
signal on_false

## The value at the start. Source's `InitialValue` key also sets it.
@export var start_value := false

## The present value.
var value := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.alias_input(&"SetValueTest", &"set_and_test")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func set_true() -> void:
	value = true


func set_false() -> void:
	value = false


func set_value(new_value: bool) -> void:
	value = new_value


func toggle() -> void:
	value = not value


func test() -> void:
	(on_true if value else on_false).emit()


func set_and_test(new_value: bool) -> void:
	value = new_value
	test()


func toggle_test() -> void:
	set_and_test(not value)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	test()


func _state_variables() -> Array[StringName]:
	return [&"value"]


func _reset_runtime_properties() -> void:
	value = start_value
