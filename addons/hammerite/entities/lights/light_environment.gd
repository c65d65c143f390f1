@tool
class_name HammeriteLightEnvironment
extends HammeriteLightSource
## The sun. It shines in the direction that the entity faces, and its position does not matter.


static func _define_type(type: HammeriteEntityType) -> void:
	type.light = HammeriteEntityType.LIGHT_SUN
	type.set_default(&"shadows", true)
	var keys: Dictionary[StringName, Array] = {
		&"angles": ["60 30 0", "Pitch, yaw and roll. A positive pitch shines down."],
		&"sun_angle": [0.0, "The sun's radius in degrees. A larger sun softens baked shadows."],
		&"sky_energy": [0.0, "The energy of the light from the whole sky, in a bake."],
		&"sky_color": [Color.WHITE, "The colour of the sky's light."],
	}
	HammeriteKeys.declare_keys(type, keys)
	type.needs_world_meshes = false
	type.redraws_gizmos = false
	type.applies_all_defaults = false
	type.always_switchable = false


func _make_light() -> Light3D:
	return DirectionalLight3D.new()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	gizmos.draw_arrow(position, position - basis.z * 2, light_color)
