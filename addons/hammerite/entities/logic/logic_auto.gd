class_name HammeriteLogicAuto
extends HammeriteClocked
## Fires in the first frame that the world runs, and again after each reset.

signal map_spawn


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnNewGame", &"map_spawn")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _elapsed() -> void:
	map_spawn.emit()
	HammeriteKeys.fire_targets(self, null)


func _trigger(_impulse: Variant) -> void:
	_elapsed()


func _reset_runtime_properties() -> void:
	time_left = 0.0
