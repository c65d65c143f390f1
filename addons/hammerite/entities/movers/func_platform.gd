class_name HammeriteFuncPlatform
extends HammeriteMover
## A lift or a moving platform.

signal started
signal reached_end
signal reached_start

enum Mode {
	## It goes to the other end when it is told to.
	TOGGLE,
	## Once started, it goes to and fro, and waits at each end.
	PING_PONG,
	## It goes to the end, and stays.
	ONCE,
	## It goes to the end when a body steps on it, and comes back when it is left.
	LIFT,
}

## From the start to the end.
@export var travel := Vector3(0, 4, 0)
@export var mode := Mode.TOGGLE
## It sets off as soon as the world runs.
@export var start_on := false

var _offset := Vector3.ZERO
## Where it was going when it was stopped.
var _stopped_goal := -1.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_length(&"speed")
	type.mark_offset(&"travel")
	type.set_default(&"wait", 1.0)
	type.alias_input(&"Open", &"go_to_end")
	type.alias_input(&"Close", &"go_to_start")
	type.needs_world_meshes = false


## Goes on to where it was going, or else to the other end.
func start() -> void:
	if progress == _goal:
		_go(_stopped_goal if _stopped_goal >= 0.0 else 1.0 - roundf(progress))


func stop() -> void:
	if progress != _goal:
		_stopped_goal = _goal
	_head_for(progress)


## Turns it round, or where it goes to and fro by itself, starts or stops it.
func toggle() -> void:
	if mode != Mode.PING_PONG:
		_go(1.0 - (_stopped_goal if _stopped_goal >= 0.0 else roundf(_goal)))
	elif progress != _goal or _countdown >= 0.0:
		stop()
	else:
		start()


func go_to_end() -> void:
	_go(1.0)


func go_to_start() -> void:
	_go(0.0)


func _go(goal: float) -> void:
	if goal != _goal and (mode != Mode.ONCE or goal == 1.0):
		_stopped_goal = -1.0
		_head_for(goal)
		started.emit()


func _trigger(_impulse: Variant) -> void:
	toggle()


func _measure() -> void:
	_offset = travel


func _sense() -> void:
	if mode == Mode.LIFT:
		# Clear of its edges, so that someone who stands beside it does not send it off.
		var unit := HammeriteKeys.unit(self)
		var drawn := HammeriteKeys.aabb(entity)
		var inset := Vector3(24, 0, 24).min(drawn.size / unit / 2 - Vector3(1, 0, 1)) * unit
		var top := Vector3(drawn.position.x, drawn.end.y, drawn.position.z)
		var size := Vector3(drawn.size.x, 8 * unit, drawn.size.z)
		_set_sensor(AABB(top + inset, size - inset * 2), false)
	else:
		_drop_sensor()


func _reset_runtime_properties() -> void:
	_stopped_goal = -1.0
	super()
	if start_on:
		_begin_waiting(0.0)


func _pose_at(place: float) -> Transform3D:
	return _home.translated(_offset * place)


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 3.125)


func _arrived() -> void:
	if mode == Mode.PING_PONG or (mode == Mode.LIFT and progress == 1.0):
		_begin_waiting(wait)
	(reached_end if progress == 1.0 else reached_start).emit()


func _waited() -> void:
	start()


func _touched(_body: Node3D, _is_new: bool) -> void:
	if progress == 0.0:
		_go(1.0)
	elif _countdown >= 0.0:
		_countdown = maxf(_countdown, minf(wait, 1.0))


func _get_editor_handles() -> Array:
	return [
		HammeriteEditorHandle.create(&"travel", HammeriteKeys.aabb(entity).get_center() + _offset)
	]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - HammeriteKeys.aabb(entity).get_center())
