class_name HammeriteLogic
extends HammeritePointEntityNode3D
## The base of an entity that has no body, and only takes inputs and fires outputs.
##
## A subclass names its state in [method _state_variables], and sets it up in
## [method _reset_runtime_properties].


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.LIGHT_GREEN
	type.needs_world_meshes = false


## The variables that are its runtime properties.
func _state_variables() -> Array[StringName]:
	return []


func _update_properties() -> void:
	reset_runtime_properties()


func _get_runtime_properties() -> Dictionary:
	var values := {}
	for variable in _state_variables():
		values[variable] = get(variable)
	return values


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key in _state_variables():
		set(key, value)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	gizmos.draw_box(get_aabb(), color)
	gizmos.draw_label(position + Vector3.UP * 0.5, name, color)
