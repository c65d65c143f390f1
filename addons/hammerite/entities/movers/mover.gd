class_name HammeriteMover
extends HammeriteStockAnimatableBody3D
## The base of a brush entity that moves between a start and an end, such as a door.
##
## A subclass overrides [method _pose_at] and [method _seconds_to_travel] to describe the move, and
## [method _arrived] to act when the move ends.

## In seconds. It is shorter than any physics frame.
const _MOMENT := 0.000001
const _MOVER_KEYS: Dictionary[StringName, Array] = {
	&"throws_load": [true, "Whether rigid bodies on it fly on when it stops rising."],
	&"speed_up_time": [0.0, "The seconds that it takes to reach its `speed` from rest."],
	&"slow_down_time": [0.0, "The seconds that it takes to come to rest from its `speed`."],
}

## How fast the entity moves.
@export var speed := 3.125
## How long the entity stays at the end of its move, in seconds. At -1 it never returns by itself.
@export var wait := 3.0

## How far the entity has moved, from 0 at the start to 1 at the end.
var progress := 0.0

## The transform at which the entity is drawn in the map.
var _rest_transform := Transform3D.IDENTITY
## The [member progress] that the entity is moving to.
var _goal := 0.0
## The fraction of its [member speed] that the entity has reached in the present move.
var _pace := 0.0
## The seconds until [method _waited] is called. It is negative while the entity is not waiting.
var _countdown := -1.0
var _damage_taken := 0.0
## Whoever has set off the present move.
var _activator: Node
var _is_built := false
var _is_sensor_update_queued := false
var _sensor: Area3D
## Whether a body was in the sensor in the last physics frame.
var _was_touched := false
## The body that counts as in the sensor, or null, while physics catches up with a load or a reset.
var _assumed_toucher: Variant
var _assumed_frames_left := 0
var _frame_timer: Timer
## Whether the sensor stays where it is while the entity moves.
var _sensor_stays := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _MOVER_KEYS)
	type.is_abstract = true
	type.color = Color.CORNFLOWER_BLUE
	HammeriteKeys.skip_unused_work(type)


func _physics_process(delta: float) -> void:
	if progress != _goal:
		_advance(delta)
	elif _countdown >= 0.0:
		_countdown -= delta
		if _countdown <= 0.0001:
			_countdown = -1.0
			_waited()
	var toucher := _get_toucher()
	var is_new := not _was_touched
	_was_touched = toucher != null
	if toucher:
		_touched(toucher, is_new)
	else:
		_entity_state.update_processing()


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"origin":
		_rest_transform.origin = value
	if _is_built:
		_update_geometry()
		_apply_progress()
		_queue_sensor_update()


func _update_properties() -> void:
	_is_built = true
	_update_geometry()
	super()


func _running_changed(is_running: bool) -> void:
	if is_running:
		_assumed_frames_left = 0
		_update_sensor()


func _can_trigger() -> bool:
	return true


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_damage_taken", &"_activator", &"_pace"])
	state.add_property(&"progress", &"progress", _jump_to)
	state.add_saved([&"_countdown", &"_was_touched"])


func _save_state() -> Dictionary:
	var state := super()
	state["toucher"] = _get_toucher()
	# At rest it has no goal of its own, so a patch can change where it starts.
	if progress != _goal:
		state["_goal"] = _goal
	return state


func _load_state(state: Dictionary) -> void:
	_assume_toucher(state.get("toucher"), 0 if HammeriteKeys.is_revisited(self) else 1)
	_goal = state.get("_goal", progress)
	super(state)
	_apply_progress()


## A client moves the entity by its poses, so the progress is sent only when it is at rest.
func _save_shared_state() -> Dictionary:
	var properties := super()
	if progress != _goal:
		properties.erase(&"progress")
	return properties


func _reset_runtime_properties() -> void:
	super()
	_damage_taken = 0.0
	_activator = null
	_assume_toucher(null, HammeriteTouch.STALE_FRAMES)
	_jump_to(0.0)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var rest_aabb := HammeriteKeys.aabb(entity)
	var color := HammeriteKeys.color(entity)
	var ends: Array[Vector3] = []
	for end: float in [0.0, 1.0]:
		var from_rest := _pose_at(end) * _rest_transform.affine_inverse()
		gizmos.draw_box(rest_aabb, color, from_rest)
		ends.append(from_rest * rest_aabb.get_center())
	gizmos.draw_arrow(ends[0], ends[1], color)


## Returns the entity's transform at a given [member progress].
func _pose_at(_progress: float) -> Transform3D:
	return _rest_transform


## Returns how long the whole move takes at full speed.
func _seconds_to_travel() -> float:
	return 1.0


## Like [method _seconds_to_travel], for an entity that may have to keep time with others.
func _seconds_to_travel_together() -> float:
	return _seconds_to_travel()


## Called when a property changes, to work out the values that depend on it.
func _update_geometry() -> void:
	pass


## Calls [method _set_sensor] or [method _remove_sensor], as the properties require.
func _update_sensor() -> void:
	pass


## Called when the entity reaches the start or the end.
func _arrived() -> void:
	pass


## Returns [member _activator], unless that has been freed.
func _get_activator() -> Node:
	return _activator if is_instance_valid(_activator) else null


## Called when a wait ends.
func _waited() -> void:
	pass


## Called in each physics frame while a body is in the sensor.
func _touched(_body: Node3D, _is_new: bool) -> void:
	pass


func _advance(delta: float) -> void:
	var seconds := maxf(_seconds_to_travel_together(), 0.001)
	var pace := _next_pace(absf(_goal - progress) * seconds, delta)
	var next := move_toward(progress, _goal, pace * delta / seconds)
	if not _is_blocked(_pose_at(next), delta):
		var is_rising := _pose_at(next).origin.y > position.y
		progress = next
		_pace = 0.0 if progress == _goal else pace
		_apply_progress()
		if progress == _goal:
			if is_rising and not HammeriteKeys.is_set(self, &"throws_load"):
				_steady_load_after_step()
			_follow_move_with_sounds()
			_arrived()


## [param seconds_left] is how long the rest of the move would take at full speed.
func _next_pace(seconds_left: float, delta: float) -> float:
	var speed_up_time := HammeriteKeys.amount(self, &"speed_up_time")
	var slow_down_time := HammeriteKeys.amount(self, &"slow_down_time")
	var pace := minf(_pace + delta / speed_up_time, 1.0) if speed_up_time > 0.0 else 1.0
	return minf(pace, sqrt(2 * seconds_left / slow_down_time)) if slow_down_time > 0.0 else pace


## Adds [param amount] to the damage taken. Returns whether that is now the key `damage_needed`, and
## then starts again from nothing.
func _add_damage(amount: float) -> bool:
	_damage_taken += amount
	var is_enough := _damage_taken >= HammeriteKeys.amount(self, &"damage_needed")
	_damage_taken = 0.0 if is_enough else _damage_taken
	return is_enough


## Gives the entity a sensor for the bodies that are against it.
func _set_contact_sensor() -> void:
	_set_sensor(HammeriteKeys.aabb(entity).grow(2 * HammeriteKeys.unit(self)), false)


func _start_moving_to(goal: float) -> void:
	# A move that goes on in the same direction keeps its speed.
	if (goal - progress) * (_goal - progress) <= 0.0:
		_pace = 0.0
	_goal = goal
	_countdown = -1.0
	_follow_move_with_sounds()
	_entity_state.update_processing()


func _begin_waiting(seconds: float) -> void:
	_countdown = seconds
	_entity_state.update_processing()


func _jump_to(fraction: float) -> void:
	_was_touched = false
	_loop_move_sound(false)
	progress = clampf(fraction, 0.0, 1.0)
	_start_moving_to(progress)
	_apply_progress()


func _apply_progress() -> void:
	transform = _pose_at(progress)
	if _sensor and _sensor_stays:
		_sensor.transform = transform.affine_inverse() * _rest_transform


func _is_moving_audibly() -> bool:
	return progress != _goal


func _needs_physics_frames() -> bool:
	var is_touched := _was_touched or _get_toucher() != null
	return progress != _goal or _countdown >= 0.0 or is_touched


## A timer counts the frames. If the mover processed to count them, one that was set off meanwhile
## would start a frame early.
func _assume_toucher(body: Variant, frames: int) -> void:
	_assumed_toucher = body
	_assumed_frames_left = frames if is_inside_tree() and _sensor else 0
	if _assumed_frames_left == 0:
		return
	if _frame_timer == null:
		_frame_timer = Timer.new()
		_frame_timer.one_shot = true
		_frame_timer.process_callback = Timer.TIMER_PROCESS_PHYSICS
		_frame_timer.timeout.connect(_on_assumed_frame_ended)
		add_child(_frame_timer, false, INTERNAL_MODE_BACK)
	_frame_timer.process_physics_priority = process_physics_priority
	_frame_timer.start(_MOMENT)


func _on_assumed_frame_ended() -> void:
	_assume_toucher(_assumed_toucher, maxi(_assumed_frames_left - 1, 0))
	_entity_state.update_processing()


func _get_toucher() -> Node3D:
	if _assumed_frames_left == 0:
		return HammeriteTouch.first_body_in(_sensor)
	return _assumed_toucher as Node3D if is_instance_valid(_assumed_toucher) else null


## [param box] is in the map's space, with the entity at the position where it is drawn.
func _set_sensor(box: AABB, stays: bool) -> void:
	var local_box := AABB(box.position - _rest_transform.origin, box.size)
	if _sensor:
		HammeriteTouch.fit_sensor(_sensor, local_box)
		_sensor.transform = Transform3D.IDENTITY
	else:
		_sensor = HammeriteTouch.new_sensor(local_box)
		_sensor.body_entered.connect(_entity_state.update_processing.unbind(1))
		add_child(_sensor)
	_sensor_stays = stays
	_apply_progress()


func _remove_sensor() -> void:
	if _sensor:
		_sensor.queue_free()
		_sensor = null


## The update is deferred because an input may arrive while physics reports contacts, and no shape
## may change then.
func _queue_sensor_update() -> void:
	if _entity_state.is_running and not _is_sensor_update_queued:
		_is_sensor_update_queued = true
		_flush_sensor_update.call_deferred()


func _flush_sensor_update() -> void:
	_is_sensor_update_queued = false
	if is_inside_tree():
		_update_sensor()
