class_name HammeriteLogicSequence
extends HammeriteClocked
## Fires up to eight steps, one after another.

signal step_1
signal step_2
signal step_3
signal step_4
signal step_5
signal step_6
signal step_7
signal step_8
## A step has fired. Its number counts from 1.
signal step(number: int)
## The last step has fired, and the sequence does not loop.
signal finished

## How many steps the sequence has.
@export_range(1, 8) var steps := 3
## The delay before each step, in seconds.
@export var interval := 1.0
## A delay in seconds for each step in turn, separated by spaces. Any further steps use the
## interval.
@export var times := ""
## Whether the sequence starts again after its last step.
@export var loop := false

## How many steps have fired.
var done := 0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## Resumes the sequence where it was stopped, or starts it from the first step.
func start() -> void:
	if time_left < 0.0:
		done = 0 if done >= steps else done
		_schedule_next_step()


func stop() -> void:
	time_left = -1.0


func reset() -> void:
	done = 0
	stop()


func _schedule_next_step() -> void:
	var delays := times.replace(",", " ").split_floats(" ", false)
	time_left = maxf(delays[done] if done < delays.size() else interval, 0.0)


func _elapsed() -> void:
	var outputs: Array[Signal] = [step_1, step_2, step_3, step_4, step_5, step_6, step_7, step_8]
	var number := clampi(done + 1, 1, outputs.size())
	done = 0 if loop and number >= steps else number
	var is_last := done >= steps
	if not is_last:
		_schedule_next_step()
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
