class_name HammeriteFuncDoorRotating
extends HammeriteDoor
## A door that swings around its origin brush, or around its hinge.

const _REVERSE := 2
const _X_AXIS := 64
const _Y_AXIS := 128

## The offset from the door's pivot to the point that it swings around.
@export var hinge := Vector3.ZERO
## The axis that the door swings around.
@export var axis := Vector3.UP
## How far the door opens, in degrees. Source's `distance` key also sets it.
@export var open_angle := 90.0
## Whether the door swings away from whoever opens it.
@export var open_away := false

var _axis := Vector3.UP
var _degrees := 90.0
## -1 while the door opens in the opposite direction, to swing away from its activator.
var _side := 1.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.add_property(
		&"spawnflags",
		0,
		PROPERTY_HINT_FLAGS,
		"Starts Open:1,Reverse:2,Don't Link:4,Toggle:32,X Axis:64,Y Axis:128"
	)
	type.mark_offset(&"hinge")
	type.mark_direction(&"axis")
	type.set_default(&"speed", 100.0)
	type.describe(&"speed", "The speed of the swing, in degrees per second.")
	HammeriteKeys.skip_unused_work(type)


func _update_geometry() -> void:
	super()
	_axis = HammeriteKeys.axis(axis)
	if spawnflags & (_X_AXIS | _Y_AXIS):
		_axis = Vector3.BACK if spawnflags & _X_AXIS else Vector3.RIGHT
	_degrees = clampf(open_angle, -HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE)
	_degrees *= -1 if spawnflags & _REVERSE else 1


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_side"])


func _reset_runtime_properties() -> void:
	_side = 1.0
	super()


func _before_opening(activator: Node) -> void:
	var has_position := activator is Node3D and activator.is_inside_tree() and is_inside_tree()
	if open_away and progress == 0.0 and has_position:
		var from := _rest_transform * to_local((activator as Node3D).global_position)
		var swing := (
			_axis.cross(_rest_aabb.get_center() - _rest_transform.origin - hinge) * _degrees
		)
		_side = -1.0 if swing.dot(from - _rest_aabb.get_center()) > 0.0 else 1.0


func _pose_at(fraction: float) -> Transform3D:
	var swing_basis := Basis(
		_axis, deg_to_rad(_degrees * _side * (1.0 - fraction if _is_reversed else fraction))
	)
	return Transform3D(swing_basis, _rest_transform.origin + hinge - swing_basis * hinge)


func _travel_length() -> float:
	return absf(_degrees)


func _seconds_to_travel() -> float:
	return absf(_degrees) / (speed if speed > 0.0 else 100.0)


func _get_editor_handles() -> Array:
	var handle := HammeriteEditorHandle.create(&"hinge", _rest_transform.origin + hinge)
	# A hinge belongs at the door's edge, which is on the map's grid.
	handle.snap_origin = Vector3.ZERO
	return [handle]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"hinge", to - _rest_transform.origin)
