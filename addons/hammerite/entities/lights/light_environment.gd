@tool
class_name HammeriteLightEnvironment
extends HammeriteLightSource
## The sun. It shines the way that it faces, wherever it stands.


static func _define_type(type: HammeriteEntityType) -> void:
	type.light = HammeriteEntityType.LIGHT_SUN
	type.set_default(&"shadows", true)
	var keys: Dictionary[StringName, Array] = {
		&"sun_angle": [0.0, "Degrees from its middle to its edge, which soften baked shadows."],
		&"sky_energy": [0.0, "How much light the whole sky gives in a bake."],
		&"sky_color": [Color.WHITE, "The colour of the sky's light."],
	}
	HammeriteKeys.offer(type, keys)
	type.needs_world_meshes = false
	type.applies_all_defaults = false
	type.always_switchable = false


func _make_light() -> Light3D:
	return DirectionalLight3D.new()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	gizmos.draw_arrow(position, position - basis.z * 2, light_color)
