class_name DemoFriend
extends CharacterBody3D
## Stands for another peer's player, so that it is seen here and sets off the host's triggers.

signal hurt(amount: float)
signal reached_checkpoint

## The share of the way to its last known place that it goes in a physics frame.
const SMOOTHING := 0.35
## In metres. It jumps to a place that is further away.
const MAX_GLIDE := 3.0

var _goal := Vector3.INF
var _yaw := 0.0


func _physics_process(_delta: float) -> void:
	if _goal.is_finite():
		var is_near := global_position.distance_to(_goal) < MAX_GLIDE
		global_position = global_position.lerp(_goal, SMOOTHING) if is_near else _goal
		rotation.y = lerp_angle(rotation.y, _yaw, SMOOTHING)


func move_to(feet: Vector3, yaw: float) -> void:
	_goal = feet
	_yaw = yaw


func take_damage(amount: float, _source: Node = null) -> void:
	hurt.emit(amount)


func set_checkpoint() -> void:
	reached_checkpoint.emit()


func _get_inputs() -> PackedStringArray:
	return ["take_damage", "set_checkpoint"]


func _teleported_to(destination: Transform3D) -> void:
	global_position = destination.origin
	_goal = destination.origin
