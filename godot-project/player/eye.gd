class_name DemoEye
extends Camera3D
## The player's camera, which glides over steps and between physics frames.

## Of the eye's lag behind a step, all but 1/e is made up in this many seconds.
const CATCH_UP_TIME := 0.07
## Metres; keeps the eye inside the body on a long, fast climb.
const LONGEST_LAG := 0.9

var _head := Vector3.ZERO
var _lag := 0.0
var _previous := Vector3.ZERO
var _current := Vector3.ZERO


func _process(_delta: float) -> void:
	global_position = _previous.lerp(_current, Engine.get_physics_interpolation_fraction())


## Call it each physics frame. Only a change of height made `on_foot` is smoothed.
func follow(head: Vector3, on_foot: bool, delta: float) -> void:
	if on_foot:
		_lag += head.y - _head.y
	_lag = clampf(_lag * exp(-delta / CATCH_UP_TIME), -LONGEST_LAG, LONGEST_LAG)
	_head = head
	_previous = _current
	_current = head + Vector3.DOWN * _lag


func jump_to(head: Vector3) -> void:
	_head = head
	_lag = 0.0
	_previous = head
	_current = head
	global_position = head
