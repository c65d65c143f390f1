class_name HammeriteLogicAuto
extends HammeriteClocked
## Fires in the first frame that the world runs, and again after each reset.

signal map_spawn

const _AUTO_KEYS: Dictionary[StringName, Array] = {
	&"target_impulse": ["", "The value that the targets are triggered with. It may be empty."],
}


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _AUTO_KEYS)
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnNewGame", &"map_spawn")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _elapsed() -> void:
	map_spawn.emit()
	HammeriteKeys.fire_targets(self, null, HammeriteKeys.word(self, &"target_impulse"))


func _trigger(_impulse: Variant) -> void:
	_elapsed()


func _reset_runtime_properties() -> void:
	time_left = 0.0
