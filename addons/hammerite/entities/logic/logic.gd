class_name HammeriteLogic
extends HammeriteStockNode3D
## The base of an entity that has no body, and only takes inputs and fires outputs.
##
## A subclass lists its state in [method _state_variables], and gives it its starting values in
## `_reset_runtime_properties()`.


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.LIGHT_GREEN
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## Returns the names of the variables that are the entity's runtime properties.
func _state_variables() -> Array[StringName]:
	return []


func _define_state(state: HammeriteEntityState) -> void:
	for variable in _state_variables():
		state.add_property(variable, variable)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	gizmos.draw_box(get_aabb(), color)
	gizmos.draw_label(position + Vector3.UP * 0.5, name, color)
