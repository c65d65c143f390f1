class_name HammeriteFuncBreakable
extends HammeriteFuncWall
## Solid brushes that vanish when they have taken enough damage, or when they are triggered.

## The entity has taken damage, and has this much health left.
@warning_ignore("unused_signal")
signal damaged(health: float)
@warning_ignore("unused_signal")
signal broken

const _ONLY_ON_TRIGGER := 1

## How much damage breaks the entity. In a Source map, 0 means that damage never breaks it.
@export var health := 1.0
@export_flags("Only Break On Trigger:1") var spawnflags := 0

## The damage that the entity can still take.
var health_left: float:
	get:
		return _entity_health.remaining
	set(value):
		_entity_health.remaining = value
## Whether the entity is broken. Setting this fires no output.
var is_broken: bool:
	get:
		return _entity_health.is_broken
	set(value):
		_entity_health.set_broken(value)

var _entity_state := HammeriteEntityState.new(self)
var _entity_health := HammeriteEntityHealth.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	type.alias_input(&"Break", &"smash")
	type.alias_input(&"RemoveHealth", &"take_damage")
	type.alias_output(&"OnBreak", &"broken")
	type.alias_output(&"OnHealthChanged", &"damaged")
	type.needs_world_meshes = false


func take_damage(amount := 1.0, source: Node = null) -> void:
	var is_unbreakable := health <= 0.0 and HammeriteKeys.is_source(self)
	if not is_unbreakable and not spawnflags & _ONLY_ON_TRIGGER:
		_entity_health.take_damage(amount, source)


func smash(activator: Node = null) -> void:
	_entity_health.smash(activator)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"health":
		health_left = health


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	smash(HammeriteKeys.activator(self))


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	_entity_health.define_state(state)


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	_entity_health.reset(health)
