class_name HammeriteFuncMovelinear
extends HammeriteMover
## Brushes that slide to any place along a line, and stay there.

signal opened
signal closed

## The direction in which it opens, in degrees. -1 is up and -2 is down.
@export var angle := 0.0
## How far it is from closed to open. At 0 it is the entity's own length.
@export var distance := 0.0
## How far open it is where it is drawn, from 0 to 1.
@export_range(0.0, 1.0) var start_position := 0.0

var _offset := Vector3.ZERO


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, HammeriteKeys.DIRECTION_KEYS)
	HammeriteEntitySounds.declare_movement(type, "")
	type.mark_length(&"speed")
	type.mark_length(&"distance")
	type.set_default(&"wait", -1.0)
	type.alias_input(&"SetPosition", &"move_to")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")
	HammeriteKeys.skip_unused_work(type)


func open() -> void:
	move_to(1.0)


func close() -> void:
	move_to(0.0)


## Moves to [param fraction] of the way from closed to open.
func move_to(fraction: float) -> void:
	if is_finite(fraction):
		_start_moving_to(clampf(fraction, 0.0, 1.0))


func _trigger(_impulse: Variant) -> void:
	move_to(1.0 - roundf(_goal))


func _turn_back() -> void:
	move_to(0.0 if _goal > progress else 1.0)


func _update_geometry() -> void:
	_offset = HammeriteKeys.slide_offset(self, 0.0, angle)
	if distance > 0.0:
		_offset = _offset.normalized() * minf(distance, HammeriteKeys.MAX_DISTANCE)


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(_offset * (fraction - start_position))


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 3.125)


func _arrived() -> void:
	if progress == 0.0:
		HammeriteKeys.emit_for(self, closed, self)
	elif progress == 1.0:
		_begin_waiting(wait)
		HammeriteKeys.emit_for(self, opened, self)


func _waited() -> void:
	close()


func _reset_runtime_properties() -> void:
	super()
	_jump_to(start_position)


func _blocks_navigation() -> bool:
	return true


func _get_navigation_transform() -> Transform3D:
	return _pose_at(_goal)
