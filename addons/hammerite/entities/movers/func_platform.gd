class_name HammeriteFuncPlatform
extends HammeriteMover
## A lift or a moving platform.

signal started
signal reached_end
signal reached_start

enum Mode {
	## The platform moves to the other end each time that it is triggered.
	TOGGLE,
	## Once started, the platform moves back and forth, and waits at each end.
	PING_PONG,
	## The platform moves to the end, and stays there.
	ONCE,
	## The platform moves to the end when a body steps on it, and returns when the body leaves.
	LIFT,
}

const _PLATFORM_KEYS: Dictionary[StringName, Array] = {
	&"waits_for_rider": [true, "Whether a lift stays at the end while a body is on it."],
	&"only_lowers":
	[
		false,
		(
			"Whether a trigger does nothing but send it from the end to the start, unless it "
			+ "is about to return."
		)
	],
}

## The offset from the start to the end.
@export var travel := Vector3(0, 4, 0)
## When the platform moves, and whether it returns.
@export var mode := Mode.TOGGLE
## Whether the platform starts moving as soon as the world runs.
@export var start_on := false

var _offset := Vector3.ZERO
## The goal that the platform had when it was stopped, or -1.
var _stopped_goal := -1.0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _PLATFORM_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteTouch.KEYS)
	HammeriteEntitySounds.declare_movement(type, "lift")
	type.mark_length(&"speed")
	type.mark_offset(&"travel")
	type.set_default(&"wait", 1.0)
	type.alias_input(&"Open", &"go_to_end")
	type.alias_input(&"Close", &"go_to_start")
	HammeriteKeys.skip_unused_work(type)


## Resumes a move that was stopped, or moves the platform to the other end.
func start() -> void:
	if progress == _goal:
		_travel_to(_stopped_goal if _stopped_goal >= 0.0 else 1.0 - roundf(progress))


func stop() -> void:
	if progress != _goal:
		_stopped_goal = _goal
	_start_moving_to(progress)


## Reverses the platform. In the mode Ping Pong, it starts or stops the platform instead.
func toggle() -> void:
	if mode != Mode.PING_PONG:
		_travel_to(1.0 - (_stopped_goal if _stopped_goal >= 0.0 else roundf(_goal)))
	elif progress != _goal or _countdown >= 0.0:
		stop()
	else:
		start()


func go_to_end() -> void:
	_travel_to(1.0)


func go_to_start() -> void:
	_travel_to(0.0)


func _travel_to(goal: float) -> void:
	if goal != _goal and (mode != Mode.ONCE or goal == 1.0):
		_stopped_goal = -1.0
		_start_moving_to(goal)
		started.emit()


func _trigger(_impulse: Variant) -> void:
	if not HammeriteKeys.is_set(self, &"only_lowers"):
		toggle()
	elif progress == 1.0 and _countdown < 0.0:
		go_to_start()


func _turn_back() -> void:
	_travel_to(1.0 - roundf(_goal))


func _update_geometry() -> void:
	_offset = travel


func _update_sensor() -> void:
	if mode == Mode.LIFT:
		# The sensor is inset, so that a body beside the lift does not start it.
		var unit := HammeriteKeys.unit(self)
		var rest_aabb := HammeriteKeys.aabb(entity)
		var inset := Vector3(24, 0, 24).min(rest_aabb.size / unit / 2 - Vector3(1, 0, 1)) * unit
		var top := Vector3(rest_aabb.position.x, rest_aabb.end.y, rest_aabb.position.z)
		var size := Vector3(rest_aabb.size.x, 8 * unit, rest_aabb.size.z)
		_set_sensor(AABB(top + inset, size - inset * 2), false)
	else:
		_remove_sensor()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_stopped_goal"])


func _reset_runtime_properties() -> void:
	_stopped_goal = -1.0
	super()
	if start_on:
		_begin_waiting(0.0)


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(_offset * fraction)


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 3.125)


func _arrived() -> void:
	if mode == Mode.PING_PONG or (mode == Mode.LIFT and progress == 1.0):
		_begin_waiting(wait)
	(reached_end if progress == 1.0 else reached_start).emit()


func _waited() -> void:
	start()


func _touched(body: Node3D, _is_new: bool) -> void:
	if progress == 0.0:
		var placed := global_transform * _rest_transform.affine_inverse()
		if not HammeriteLiftLink.is_boarding(body, HammeriteKeys.aabb(entity), placed):
			_travel_to(1.0)
	elif _countdown >= 0.0 and HammeriteKeys.is_set(self, &"waits_for_rider"):
		_countdown = maxf(_countdown, minf(wait, 1.0))


func _blocks_navigation() -> bool:
	return true


## The navigation mesh has the platform where it waits, and so does not change during each ride.
func _get_navigation_transform() -> Transform3D:
	return _pose_at(_waiting_end())


func _get_navigation_links() -> Array[Dictionary]:
	var here := _waiting_end()
	if here == 1.0 and mode in [Mode.ONCE, Mode.LIFT]:
		return []
	var from_rest := _rest_transform.affine_inverse()
	var link := HammeriteLiftLink.between(
		HammeriteKeys.aabb(entity), _pose_at(here) * from_rest, _pose_at(1.0 - here) * from_rest
	)
	link.bidirectional = mode != Mode.ONCE
	return [link]


## Returns the [member progress] at which an agent finds the platform.
func _waiting_end() -> float:
	var stays_at_end := progress == 1.0 and _goal == 1.0 and _countdown < 0.0
	match mode:
		Mode.PING_PONG:
			return 0.0
		Mode.LIFT:
			return 1.0 if stays_at_end else 0.0
	return roundf(_goal)


func _get_editor_handles() -> Array:
	return [
		HammeriteEditorHandle.create(&"travel", HammeriteKeys.aabb(entity).get_center() + _offset)
	]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - HammeriteKeys.aabb(entity).get_center())
