class_name HammeriteFuncStatic
extends HammeriteBrushEntityStaticBody3D
## Quake 3's brushes that are separate from the world, and do nothing.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.needs_world_meshes = false


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
