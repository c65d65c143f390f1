class_name HammeriteInfoOverlay
extends HammeritePointEntityNode3D
## A decal with the corners that Hammer has given it, which may span several faces and
## displacements. It shows from the start, even if it has a name. Without Hammer's keys, it is
## placed as an `infodecal` is.

## The overlay's texture, which is found like that of a face.
@export var material := ""
## Where overlays overlap, the one with the higher order is on top.
@export_range(0, 3) var render_order := 0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.aabb = AABB(Vector3.ONE * -0.125, Vector3.ONE * 0.25)
	type.is_decal = true
	type.map_key(&"RenderOrder", &"render_order")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
