@tool
class_name HammeriteAudibleLight
extends HammeriteLight
## The base of Quake's lights that hum or crackle, whether they are on or off.


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	HammeriteKeys.declare_keys(type, HammeriteEntitySounds.RADIUS_KEY)
	type.set_default(&"sound_radius", HammeriteEntitySounds.AMBIENT_RADIUS)
	type.needs_world_meshes = false
	type.redraws_gizmos = false
	type.applies_all_defaults = false
	type.always_switchable = false


static func _declare_sound(type: HammeriteEntityType, default: String) -> void:
	HammeriteEntitySounds.declare(type, &"ambient_sound", default, "The sound that loops there.")


func _update_properties() -> void:
	super()
	HammeriteEntitySounds.set_loop(self, &"ambient_sound", 0.5)
