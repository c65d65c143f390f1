@tool
class_name HammeriteLightSpot
extends HammeriteLightSource
## A light that shines a cone in the direction that the entity faces.

## The angle from the middle of the beam to its edge, in degrees. Source's `_cone` key also sets it.
@export_range(1.0, 89.0) var spot_angle := 45.0

var _light: SpotLight3D


static func _define_type(type: HammeriteEntityType) -> void:
	type.light = HammeriteEntityType.LIGHT_SPOT
	type.mark_placeholder(&"spot_angle", 45.0)
	type.needs_world_meshes = false
	type.redraws_gizmos = false
	type.applies_all_defaults = false
	type.always_switchable = false


func _make_light() -> Light3D:
	_light = SpotLight3D.new()
	_light.spot_angle = spot_angle
	return _light


func _read_quake_and_source_keys() -> void:
	if not HammeriteKeys.has(entity, &"spot_angle"):
		spot_angle = clampf(HammeriteKeys.number(entity, &"_cone", spot_angle), 1.0, 89.0)
	super()


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if is_instance_valid(_light):
		_light.spot_angle = spot_angle


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var length := light_range if gizmos.picked else 1.0
	gizmos.draw_cone(position, -basis.z, length, deg_to_rad(spot_angle), light_color)


func _get_editor_handles() -> Array:
	return [HammeriteEditorHandle.create(&"aim", position - basis.z * light_range)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	var aim := to - position
	if entity and not aim.is_zero_approx():
		var is_vertical := Vector2(aim.x, aim.z).is_zero_approx()
		entity.facing = Basis.looking_at(aim, Vector3.FORWARD if is_vertical else Vector3.UP)
		HammeriteKeys.store(entity, &"range", aim.length())
