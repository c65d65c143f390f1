@tool
class_name HammeriteLight
extends HammeriteLightSource
## A light that shines in all directions.


static func _define_type(type: HammeriteEntityType) -> void:
	type.needs_world_meshes = false
	type.redraws_gizmos = false
	type.applies_all_defaults = false
	type.always_switchable = false


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	if gizmos.picked:
		gizmos.draw_sphere(position, light_range, light_color)


func _get_editor_handles() -> Array:
	var edge := position + Vector3.RIGHT * light_range
	return [HammeriteEditorHandle.create(&"range", edge, Vector3.RIGHT)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"range", position.distance_to(to))
