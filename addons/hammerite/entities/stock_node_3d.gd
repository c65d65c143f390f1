class_name HammeriteStockNode3D
extends HammeritePointEntityNode3D
## The base of the stock point entities that have state.
##
## A subclass describes its state as [HammeriteEntityState] shows, and gives it its starting values
## in `_reset_runtime_properties()`, which also runs when the entity is built.

var _entity_state := HammeriteEntityState.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.needs_world_meshes = false


func _ready() -> void:
	_entity_state.update_processing()


func _define_state(_state: HammeriteEntityState) -> void:
	pass


func _update_properties() -> void:
	reset_runtime_properties()


func _can_simulate() -> bool:
	return _entity_state.can_simulate()


func _start_simulation() -> void:
	_entity_state.set_running(true)


func _stop_simulation() -> void:
	_entity_state.set_running(false)


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _save_state() -> Dictionary:
	return _entity_state.get_saved()


func _load_state(state: Dictionary) -> void:
	_entity_state.set_saved(state)
