class_name HammeriteFuncPhysbox
extends HammeriteBrushEntityRigidBody3D
## Source's brushes that physics moves.

## In kilograms.
const _MIN_MASS := 0.1
const _MAX_MASS := 50000.0

const _PHYSBOX_KEYS: Dictionary[StringName, Array] = {
	&"density":
	[
		0.03277,
		"The kilograms in a cubic map unit. The default is 2000 kg/m³, if a unit is an inch."
	],
	&"mass_scale": [1.0, "What the mass of its brushes is multiplied by."],
}


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _PHYSBOX_KEYS)
	type.in_fgd = false
	type.needs_world_meshes = false


func _update_properties() -> void:
	var volume := 0.0
	for brush in HammeriteKeys.brushes(entity):
		if not brush.is_origin:
			volume += _volume_of(brush) / HammeriteKeys.unit(self) ** 3
	var unscaled := minf(volume * HammeriteKeys.amount(self, &"density"), _MAX_MASS)
	mass = clampf(unscaled * HammeriteKeys.amount(self, &"mass_scale"), _MIN_MASS, _MAX_MASS)


## In cubic metres. A brush is convex, so it is made of the tetrahedra from its faces to any of its
## corners.
static func _volume_of(brush: HammeriteBrush) -> float:
	var volume := 0.0
	var apex := Vector3.INF
	for face: HammeriteFace in brush.faces:
		var corners := face.vertices
		for index in range(2, corners.size()):
			apex = apex if apex.is_finite() else corners[0]
			var normal := (corners[index - 1] - corners[0]).cross(corners[index] - corners[0])
			volume += absf(normal.dot(apex - corners[0])) / 6
	return volume


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
