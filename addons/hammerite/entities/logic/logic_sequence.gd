class_name HammeriteLogicSequence
extends HammeriteClocked
## Fires its steps one after another.

signal step_1
signal step_2
signal step_3
signal step_4
signal step_5
signal step_6
signal step_7
signal step_8
## With the step's number, from 1.
signal step(number: int)
## The last step has fired, and it does not loop.
signal finished

@export_range(1, 8) var steps := 3
## Seconds before each step.
@export var interval := 1.0
## Seconds before each step in turn, set apart by spaces. The interval serves for the rest.
@export var times := ""
## After the last step it begins again.
@export var loop := false

## How many steps have fired.
var done := 0


static func _define_type(type: HammeriteEntityType) -> void:
	type.needs_world_meshes = false


## Goes on from where it was stopped, or else from the first step.
func start() -> void:
	if time_left < 0.0:
		done = 0 if done >= steps else done
		_wind()


func stop() -> void:
	time_left = -1.0


func reset() -> void:
	done = 0
	stop()


func _wind() -> void:
	var own := times.replace(",", " ").split_floats(" ", false)
	time_left = maxf(own[done] if done < own.size() else interval, 0.0)


func _elapsed() -> void:
	var outputs: Array[Signal] = [step_1, step_2, step_3, step_4, step_5, step_6, step_7, step_8]
	var number := clampi(done + 1, 1, outputs.size())
	done = 0 if loop and number >= steps else number
	var is_last := done >= steps
	if not is_last:
		_wind()
	outputs[number - 1].emit()
	step.emit(number)
	if is_last:
		finished.emit()


func _trigger(_impulse: Variant) -> void:
	start()


func _state_variables() -> Array[StringName]:
	return [&"time_left", &"done"]


func _reset_runtime_properties() -> void:
	reset()
