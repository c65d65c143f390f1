class_name HammeriteLogicRandom
extends HammeriteLogic
## Fires one of several outputs at random, or makes a roll that succeeds by chance.

signal out_1
signal out_2
signal out_3
signal out_4
signal out_5
signal out_6
signal out_7
signal out_8
## An output was picked. Its number counts from 1.
signal picked(number: int)
signal on_success
signal on_fail

## How many of the outputs can be picked.
@export_range(1, 8) var count := 2
## Whether to avoid picking the same output twice in a row.
@export var no_repeat := false
## The probability that a roll succeeds.
@export_range(0.0, 1.0) var chance := 0.5

## The number of the last output that was picked, or 0 before the first pick.
var last := 0

## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()


static func _define_type(type: HammeriteEntityType) -> void:
	type.alias_input(&"PickRandom", &"pick")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func pick() -> void:
	var outputs: Array[Signal] = [out_1, out_2, out_3, out_4, out_5, out_6, out_7, out_8]
	var numbers := range(1, clampi(count, 1, outputs.size()) + 1)
	if no_repeat and numbers.size() > 1:
		numbers.erase(last)
	var number: int = numbers[_random.randi_range(0, numbers.size() - 1)]
	last = number
	outputs[number - 1].emit()
	picked.emit(number)


func roll() -> void:
	(on_success if chance >= 1.0 or _random.randf() < chance else on_fail).emit()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	pick()


func _state_variables() -> Array[StringName]:
	return [&"last"]


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_random"])


func _reset_runtime_properties() -> void:
	last = 0
	_random.seed = randi()
