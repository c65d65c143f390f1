class_name HammeriteFuncDoorRotating
extends HammeriteDoor
## A door that swings about its origin brush, or about its hinge.

const _REVERSE := 2
const _ONE_WAY := 16
const _X_AXIS := 64
const _Y_AXIS := 128

## From its pivot to the point that it swings about.
@export var hinge := Vector3.ZERO
## What it swings about.
@export var axis := Vector3.UP
## Degrees that it opens by. Source's `distance` is the same.
@export var open_angle := 90.0
## It swings away from whoever opens it.
@export var open_away := false

var _axis := Vector3.UP
var _degrees := 90.0
var _side := 1.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_offset(&"hinge")
	type.mark_direction(&"axis")
	type.set_default(&"speed", 100.0)
	type.describe(&"speed", "Degrees a second.")
	type.needs_world_meshes = false


func _measure() -> void:
	super()
	_axis = HammeriteKeys.axis(axis)
	if spawnflags & (_X_AXIS | _Y_AXIS):
		_axis = Vector3.BACK if spawnflags & _X_AXIS else Vector3.RIGHT
	_degrees = HammeriteKeys.number(entity, &"distance", open_angle)
	_degrees = clampf(_degrees, -HammeriteKeys.FARTHEST, HammeriteKeys.FARTHEST)
	_degrees *= -1 if spawnflags & _REVERSE else 1


func _reset_runtime_properties() -> void:
	_side = 1.0
	super()
	# Here that bit means "one way", and is no key.
	if not HammeriteKeys.is_source(self):
		is_locked = locked


func _before_opening(activator: Node) -> void:
	var by_source := HammeriteKeys.is_source(self) and not spawnflags & _ONE_WAY
	var is_placed := activator is Node3D and activator.is_inside_tree() and is_inside_tree()
	if (open_away or by_source) and progress == 0.0 and is_placed:
		var from := _home * to_local((activator as Node3D).global_position)
		var swing := _axis.cross(_drawn.get_center() - _home.origin - hinge) * _degrees
		_side = -1.0 if swing.dot(from - _drawn.get_center()) > 0.0 else 1.0


func _pose_at(place: float) -> Transform3D:
	var turn := Basis(
		_axis, deg_to_rad(_degrees * _side * (1.0 - place if _is_reversed else place))
	)
	return Transform3D(turn, _home.origin + hinge - turn * hinge)


func _seconds_to_travel() -> float:
	return absf(_degrees) / (speed if speed > 0.0 else 100.0)


func _get_editor_handles() -> Array:
	return [HammeriteEditorHandle.create(&"hinge", _home.origin + hinge)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"hinge", to - _home.origin)
