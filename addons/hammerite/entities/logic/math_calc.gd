class_name HammeriteMathCalc
extends HammeriteLogic
## Applies an operation to a number, and fires the result. Nothing fires if the result is not
## finite.

signal result(number: float)

enum Operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, MIN, MAX }

## The operation that is applied to the number.
@export var operation := Operation.ADD
## The right-hand side of the operation.
@export var operand := 1.0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func calculate(number: float) -> void:
	var results: Array[float] = [
		number + operand,
		number - operand,
		number * operand,
		number / operand,
		fposmod(number, operand),
		pow(number, operand),
		minf(number, operand),
		maxf(number, operand),
	]
	if is_finite(results[operation]):
		result.emit(results[operation])
