class_name HammeriteMathCalc
extends HammeriteLogic
## Works on a number, and hands the result on. It fires nothing for a result that is not finite.

signal result(number: float)

enum Operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, MIN, MAX }

@export var operation := Operation.ADD
## The right-hand side.
@export var operand := 1.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.needs_world_meshes = false


func calculate(number: float) -> void:
	var answers: Array[float] = [
		number + operand,
		number - operand,
		number * operand,
		number / operand,
		fposmod(number, operand),
		pow(number, operand),
		minf(number, operand),
		maxf(number, operand),
	]
	if is_finite(answers[operation]):
		result.emit(answers[operation])
