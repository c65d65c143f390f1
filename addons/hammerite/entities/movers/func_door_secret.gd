class_name HammeriteFuncDoorSecret
extends HammeriteMover
## Quake's secret door, which slides aside, pauses, and then slides away. It opens when it is shot
## or triggered.

signal opened
signal closed

const _FIRST_LEFT := 2
const _FIRST_DOWN := 4
## The seconds between the two moves.
const _PAUSE := 1.0

const _SECRET_KEYS: Dictionary[StringName, Array] = {
	&"angles":
	["", "The direction of the second move as pitch, yaw and roll, in place of `angle`."],
}

## The direction of the second move, in degrees. The first is to the right of it.
@export var angle := 0.0
## The length of the first move. At 0 it is the door's own size in that direction.
@export var t_width := 0.0
## The length of the second move. At 0 it is the door's own size in that direction.
@export var t_length := 0.0
## Whether damage opens the door. For a door with a name, the default is no.
@export var shootable := true
## The text that a player who touches the door is shown, until it has first opened.
@export var message := ""
@export_flags("First Left:2", "First Down:4") var spawnflags := 0

var _first := Vector3.ZERO
var _second := Vector3.ZERO
var _is_opening := false
var _has_opened := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.declare_keys(type, _SECRET_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteKeys.LENGTH_KEY)
	HammeriteKeys.declare_keys(type, HammeriteTouch.KEYS)
	HammeriteEntitySounds.declare_movement(type, "door")
	HammeriteEntitySounds.declare_message(type)
	HammeriteEntitySounds.declare(
		type, &"open_sound", "", "The sound that plays when it starts to open."
	)
	type.casts_baked_shadow = true
	type.mark_length(&"speed")
	type.mark_length(&"t_width")
	type.mark_length(&"t_length")
	type.set_default(&"speed", 1.5625)
	type.set_default(&"wait", 5.0)
	HammeriteKeys.skip_unused_work(type)


func open(activator: Node = null) -> void:
	if progress == 0.0 and _goal == 0.0:
		_is_opening = true
		_has_opened = true
		HammeriteEntitySounds.play(self, &"open_sound")
		_start_moving_to(0.5)
		HammeriteKeys.fire_targets(self, activator)


func take_damage(_amount := 0.0, source: Node = null) -> void:
	if shootable:
		open(source)


func _trigger(_impulse: Variant) -> void:
	open(HammeriteKeys.activator(self))


func _update_geometry() -> void:
	var angles := HammeriteKeys.numbers(entity, &"angles")
	var degrees := Vector3(angles[0], angles[1], angles[2]) if angles.size() == 3 else Vector3.ZERO
	if not degrees or not degrees.is_finite():
		degrees = Vector3(0, fmod(angle, 360.0), 0)
	# Its axes point left, up and forward.
	var axes := Basis.from_euler(degrees.posmod(360.0) * PI / 180)
	var side := axes.x if spawnflags & _FIRST_LEFT else -axes.x
	side = -axes.y if spawnflags & _FIRST_DOWN else side
	_first = _move_along(side, t_width)
	_second = _move_along(axes.z, t_length)


func _move_along(heading: Vector3, length: float) -> Vector3:
	if length == 0.0:
		return heading * HammeriteKeys.length_along(self, heading)
	return heading * clampf(length, -HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE)


func _update_sensor() -> void:
	if message:
		_set_contact_sensor()
	else:
		_remove_sensor()


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(
		_first * minf(fraction * 2, 1.0) + _second * maxf(fraction * 2 - 1, 0.0)
	)


## Each of the two moves is half of the progress.
func _seconds_to_travel() -> float:
	var move := _second if progress + _goal > 1.0 else _first
	return 2 * move.length() / (speed if speed > 0.0 else 1.5625)


func _arrived() -> void:
	if progress == 0.0:
		closed.emit()
	elif progress == 1.0:
		_is_opening = false
		_begin_waiting(wait)
		opened.emit()
	else:
		_begin_waiting(_PAUSE)


func _waited() -> void:
	_start_moving_to(1.0 if _is_opening else 0.5 if progress == 1.0 else 0.0)


func _touched(body: Node3D, is_new: bool) -> void:
	if is_new and not _has_opened:
		HammeriteKeys.show_message(self, message, body)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_is_opening", &"_has_opened"])


func _reset_runtime_properties() -> void:
	super()
	_is_opening = false
	_has_opened = false


func _blocks_navigation() -> bool:
	return true


func _get_navigation_transform() -> Transform3D:
	return _pose_at(floorf(progress))
