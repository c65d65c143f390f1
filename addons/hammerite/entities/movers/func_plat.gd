class_name HammeriteFuncPlat
extends HammeriteFuncPlatform
## Quake's lift. It is drawn at the top, and waits at the bottom for a body to step on it. One with
## a name stays at the top until it is first triggered.

## How far it sinks. When zero, that is its own height less 8 units.
@export var height := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_length(&"height")
	type.set_default(&"speed", 4.6875)
	type.set_default(&"wait", 3.0)
	type.set_default(&"travel", Vector3.ZERO)
	type.set_default(&"mode", Mode.LIFT)
	type.needs_world_meshes = false


func _measure() -> void:
	var own := HammeriteKeys.aabb(entity).size.y - 8 * HammeriteKeys.unit(self)
	var rise := clampf(height if height else own, -HammeriteKeys.FARTHEST, HammeriteKeys.FARTHEST)
	_offset = travel if travel else Vector3.UP * rise


func _reset_runtime_properties() -> void:
	super()
	if HammeriteKeys.is_named(entity):
		_jump_to(1.0)


func _pose_at(place: float) -> Transform3D:
	return super(place - 1.0)


func _get_editor_handles() -> Array:
	var bottom := HammeriteKeys.aabb(entity).get_center() - _offset
	return [HammeriteEditorHandle.create(&"height", bottom, Vector3.UP)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"height", HammeriteKeys.aabb(entity).get_center().y - to.y)
