class_name HammeriteFuncDoor
extends HammeriteDoor
## A door that slides.

## Which way it opens, in degrees; -1 is up and -2 is down.
@export var angle := 0.0
## How much of it still shows when it is open.
@export var lip := 0.25
## From closed to open. When zero, that follows from its angle, its size and its lip.
@export var travel := Vector3.ZERO

var _offset := Vector3.ZERO


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_length(&"speed")
	type.mark_length(&"lip")
	type.mark_offset(&"travel")
	type.needs_world_meshes = false


func _measure() -> void:
	super()
	_offset = travel if travel else HammeriteKeys.slide(entity, lip, angle)


func _pose_at(place: float) -> Transform3D:
	return _home.translated(_offset * (1.0 - place if _is_reversed else place))


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 3.125)


func _get_editor_handles() -> Array:
	return [HammeriteEditorHandle.create(&"travel", _drawn.get_center() + _offset)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - _drawn.get_center())
