class_name DemoCamera
extends Camera3D
## The player's camera, which moves smoothly over steps and between physics frames.

## The time constant with which the camera catches up after a step, in seconds.
const CATCH_UP_TIME := 0.07
## In metres. It keeps the camera inside the body on a long, fast climb.
const MAX_LAG := 0.9

var _head := Vector3.ZERO
var _lag := 0.0
var _previous := Vector3.ZERO
var _current := Vector3.ZERO


func _process(_delta: float) -> void:
	global_position = _previous.lerp(_current, Engine.get_physics_interpolation_fraction())


## Call this in each physics frame. A change of height is smoothed only if [param on_foot] is true.
func follow(head: Vector3, on_foot: bool, delta: float) -> void:
	if on_foot:
		_lag += head.y - _head.y
	_lag = clampf(_lag * exp(-delta / CATCH_UP_TIME), -MAX_LAG, MAX_LAG)
	_head = head
	_previous = _current
	_current = head + Vector3.DOWN * _lag


func jump_to(head: Vector3) -> void:
	_head = head
	_lag = 0.0
	_previous = head
	_current = head
	global_position = head
