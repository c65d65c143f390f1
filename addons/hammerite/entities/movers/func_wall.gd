class_name HammeriteFuncWall
extends HammeriteBrushEntityStaticBody3D
## Solid brushes that are separate from the world, so that they can be hidden, shown or killed.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SLATE_GRAY
	type.needs_world_meshes = false


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
