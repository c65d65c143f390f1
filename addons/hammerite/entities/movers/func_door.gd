class_name HammeriteFuncDoor
extends HammeriteDoor
## A door that slides.

## The direction in which the door opens, in degrees. -1 is up and -2 is down.
@export var angle := 0.0
## How much of the door still shows when it is open.
@export var lip := 0.25
## The offset from closed to open. If it is zero, it follows from the door's angle, size and lip.
@export var travel := Vector3.ZERO

var _offset := Vector3.ZERO


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, HammeriteKeys.DIRECTION_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteKeys.LENGTH_KEY)
	type.mark_length(&"speed")
	type.mark_length(&"lip")
	type.mark_offset(&"travel")
	HammeriteKeys.skip_unused_work(type)


func _update_geometry() -> void:
	super()
	_offset = travel if travel else HammeriteKeys.slide_offset(self, lip, angle)


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(_offset * (1.0 - fraction if _is_reversed else fraction))


func _travel_length() -> float:
	return _offset.length() / HammeriteKeys.unit(self)


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 3.125)


func _get_editor_handles() -> Array:
	return [HammeriteEditorHandle.create(&"travel", _rest_aabb.get_center() + _offset)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - _rest_aabb.get_center())
