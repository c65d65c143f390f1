class_name HammeriteFuncPlat
extends HammeriteFuncPlatform
## Quake's lift. It is drawn at the top of its move, and waits at the bottom for a body to step on
## it. A lift with a name stays at the top until it is first triggered.

const _PLAT_KEYS: Dictionary[StringName, Array] = {
	&"lip": [8.0, "How much of the lift still shows at the bottom, if it has no `height`."],
	&"starts_at_top":
	[
		false,
		(
			"Whether it waits at the top until it is triggered. For a lift with a name, the "
			+ "default is yes."
		)
	],
}

## How far the lift sinks. If this is zero, the lift sinks by its own height less its lip.
@export var height := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _PLAT_KEYS)
	type.mark_length(&"height")
	type.set_default(&"speed", 4.6875)
	type.set_default(&"wait", 3.0)
	type.set_default(&"travel", Vector3.ZERO)
	type.set_default(&"mode", Mode.LIFT)
	HammeriteKeys.skip_unused_work(type)


func _update_geometry() -> void:
	var default_height := (
		HammeriteKeys.aabb(entity).size.y
		- HammeriteKeys.amount(self, &"lip") * HammeriteKeys.unit(self)
	)
	var rise := clampf(
		height if height else default_height,
		-HammeriteKeys.MAX_DISTANCE,
		HammeriteKeys.MAX_DISTANCE
	)
	_offset = travel if travel else Vector3.UP * rise


func _reset_runtime_properties() -> void:
	super()
	if HammeriteKeys.is_set(self, &"starts_at_top"):
		_jump_to(1.0)


func _pose_at(fraction: float) -> Transform3D:
	return super(fraction - 1.0)


func _get_editor_handles() -> Array:
	var bottom := HammeriteKeys.aabb(entity).get_center() - _offset
	return [HammeriteEditorHandle.create(&"height", bottom, Vector3.UP)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"height", HammeriteKeys.aabb(entity).get_center().y - to.y)
