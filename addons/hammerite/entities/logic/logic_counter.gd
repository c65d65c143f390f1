class_name HammeriteLogicCounter
extends HammeriteLogic
## Holds a number between two bounds, and fires as it reaches either.

signal hit_min
signal hit_max
signal changed(value: float)

@export var minimum := 0.0
## It has no bounds unless this is above the minimum.
@export var maximum := 10.0
@export var start_value := 0.0

var value := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.map_key(&"min", &"minimum")
	type.map_key(&"max", &"maximum")
	HammeriteKeys.declare_targets(type)
	type.describe(&"target", "What it triggers on reaching its maximum.")
	type.alias_output(&"OutValue", &"changed")
	type.needs_world_meshes = false


func add(amount := 1.0) -> void:
	set_value(value + amount)


func subtract(amount := 1.0) -> void:
	set_value(value - amount)


func set_value(new_value: float) -> void:
	var is_bounded := maximum > minimum
	var held := clampf(new_value, minimum, maximum) if is_bounded else new_value
	if held == value or not is_finite(held):
		return
	var activator := HammeriteKeys.activator(self)
	value = held
	changed.emit(held)
	if is_bounded and held == minimum:
		hit_min.emit()
	elif is_bounded and held == maximum:
		hit_max.emit()
		HammeriteKeys.fire_targets(self, activator)


## Goes back to the start value, and fires only `changed`.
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
	value = HammeriteKeys.number(entity, &"StartValue", start_value)
