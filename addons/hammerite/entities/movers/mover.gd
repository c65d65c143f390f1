class_name HammeriteMover
extends HammeriteBrushEntityAnimatableBody3D
## The base of a brush entity that travels between a start and an end, such as a door.
##
## A subclass gives [method _pose_at] and [method _seconds_to_travel], and hears of arrivals in
## [method _arrived].

## How fast it travels.
@export var speed := 3.125
## Seconds that it stays at the end. At -1 it stays for good.
@export var wait := 3.0

## From 0 at the start to 1 at the end.
var progress := 0.0

## Where it is drawn in the map.
var _home := Transform3D.IDENTITY
var _goal := 0.0
## Seconds until [method _waited]; negative when it is not waiting.
var _countdown := -1.0
var _is_running := false
var _is_built := false
var _will_sense := false
var _sensor: Area3D
## The last physics frame in which a body was in the sensor.
var _touch_frame := -2
## Whether the sensor stays at home while the entity moves.
var _sensor_stays := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.CORNFLOWER_BLUE
	type.needs_world_meshes = false


func _ready() -> void:
	_wake()


func _physics_process(delta: float) -> void:
	if progress != _goal:
		progress = move_toward(progress, _goal, delta / maxf(_seconds_to_travel(), 0.001))
		_place()
		if progress == _goal:
			_arrived()
	elif _countdown >= 0.0:
		_countdown -= delta
		if _countdown <= 0.0001:
			_countdown = -1.0
			_waited()
	var toucher := HammeriteTouch.first_in(_sensor)
	if toucher:
		var frame := Engine.get_physics_frames()
		var is_new := frame - _touch_frame > 1
		_touch_frame = frame
		_touched(toucher, is_new)
	else:
		_wake()


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	if prop_name == &"origin":
		_home.origin = value
	if _is_built:
		_measure()
		_place()
		_sense_soon()


func _update_properties() -> void:
	_is_built = true
	_measure()
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_sense()
	_wake()


func _stop_simulation() -> void:
	_is_running = false
	_wake()


func _can_trigger() -> bool:
	return true


func _get_runtime_properties() -> Dictionary:
	return {&"progress": progress}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"progress":
		_jump_to(clampf(value, 0.0, 1.0))


func _reset_runtime_properties() -> void:
	_jump_to(0.0)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var drawn := HammeriteKeys.aabb(entity)
	var color := HammeriteKeys.color(entity)
	var ends: Array[Vector3] = []
	for end: float in [0.0, 1.0]:
		var shift := _pose_at(end) * _home.affine_inverse()
		gizmos.draw_box(drawn, color, shift)
		ends.append(shift * drawn.get_center())
	gizmos.draw_arrow(ends[0], ends[1], color)


## Its transform at a [member progress].
func _pose_at(_progress: float) -> Transform3D:
	return _home


func _seconds_to_travel() -> float:
	return 1.0


## Works out whatever follows from the properties.
func _measure() -> void:
	pass


## Calls [method _set_sensor] or [method _drop_sensor], as the properties now have it.
func _sense() -> void:
	pass


## It has reached the start or the end.
func _arrived() -> void:
	pass


func _waited() -> void:
	pass


## Called each physics frame while a body is in the sensor.
func _touched(_body: Node3D, _is_new: bool) -> void:
	pass


func _head_for(goal: float) -> void:
	_goal = goal
	_countdown = -1.0
	_wake()


func _begin_waiting(seconds: float) -> void:
	_countdown = seconds
	_wake()


func _jump_to(place: float) -> void:
	_touch_frame = -2
	progress = place
	_head_for(place)
	_place()


func _place() -> void:
	transform = _pose_at(progress)
	if _sensor and _sensor_stays:
		_sensor.transform = transform.affine_inverse() * _home


## It has frames only while there is something to do in them.
func _wake() -> void:
	var is_busy := progress != _goal or _countdown >= 0.0
	set_physics_process(_is_running and (is_busy or HammeriteTouch.first_in(_sensor) != null))


## [param box] is in the map's space, with the entity where it is drawn.
func _set_sensor(box: AABB, stays: bool) -> void:
	var own := AABB(box.position - _home.origin, box.size)
	if _sensor:
		HammeriteTouch.fit_sensor(_sensor, own)
		return
	_sensor = HammeriteTouch.new_sensor(own)
	_sensor_stays = stays
	_sensor.body_entered.connect(_wake.unbind(1))
	add_child(_sensor)
	_place()


func _drop_sensor() -> void:
	if _sensor:
		_sensor.queue_free()
		_sensor = null


## An input may come while physics reports contacts, when no shape may change.
func _sense_soon() -> void:
	if _is_running and not _will_sense:
		_will_sense = true
		_sense_now.call_deferred()


func _sense_now() -> void:
	_will_sense = false
	if is_inside_tree():
		_sense()
