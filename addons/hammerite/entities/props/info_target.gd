class_name HammeriteInfoTarget
extends HammeritePointEntityNode3D
## A named position and direction, for other entities to aim at.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SKY_BLUE
	type.turns = true
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	gizmos.draw_box(get_aabb(), color)
	gizmos.draw_arrow(position, position - basis.z, color)
