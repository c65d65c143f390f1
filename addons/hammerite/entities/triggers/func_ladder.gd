class_name HammeriteFuncLadder
extends HammeriteBrushEntityArea3D
## An invisible volume in which a player can climb. It is an area in the group `ladder`, as the area
## of a ladder texture is. The game's own player does the climbing.


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.GOLDENROD
	type.node_groups = [&"ladder"]
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	for brush in HammeriteKeys.brushes(entity):
		gizmos.draw_box(brush.get_aabb(), HammeriteKeys.color(entity))
