class_name HammeriteEnvRender
extends HammeriteLogic
## When it is triggered, gives its own render mode to the entities that its `target` names.

const _KEPT_BY_FLAG: Dictionary[StringName, int] = {
	&"renderamt": 2, &"rendermode": 4, &"rendercolor": 8
}

const _ENV_RENDER_KEYS: Dictionary[StringName, Array] = {
	&"rendermode": ["0", "The render mode that it gives."],
	&"renderamt": ["0", "The opacity that it gives, from 0 to 255."],
	&"rendercolor": ["0 0 0", "The colour that it gives."],
}

## The entities that it changes.
@export var target := ""
@export_flags("Keep opacity:2", "Keep mode:4", "Keep colour:8") var spawnflags := 0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _ENV_RENDER_KEYS)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	if get_map_3d() == null or target.is_empty():
		return
	for key: StringName in _KEPT_BY_FLAG:
		if not spawnflags & _KEPT_BY_FLAG[key]:
			var value := HammeriteKeys.word(self, key)
			get_map_3d().fire_input(target, key, value, HammeriteKeys.activator(self), 0.0, self)
