class_name HammeriteFuncBreakable
extends HammeriteFuncWall
## Solid brushes that vanish when they have taken enough damage, or are triggered.

signal damaged(health: float)
signal broken

const _ONLY_ON_TRIGGER := 1

## The damage that it takes to break it. In a Source map, at 0 damage does not.
@export var health := 1.0
@export_flags("Only Break On Trigger:1") var spawnflags := 0

var health_left := 1.0
var is_broken := false

var _layer := 1


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	type.alias_input(&"Break", &"smash")
	type.alias_input(&"RemoveHealth", &"take_damage")
	type.alias_output(&"OnBreak", &"broken")
	type.alias_output(&"OnHealthChanged", &"damaged")
	type.needs_world_meshes = false


func take_damage(amount := 1.0, source: Node = null) -> void:
	var is_unbreakable := health <= 0.0 and HammeriteKeys.is_source(self)
	if is_broken or is_unbreakable or spawnflags & _ONLY_ON_TRIGGER:
		return
	health_left -= amount
	damaged.emit(maxf(health_left, 0.0))
	if health_left <= 0.0:
		smash(source)


func smash(activator: Node = null) -> void:
	if not is_broken:
		_set_broken(true)
		broken.emit()
		HammeriteKeys.fire_targets(self, activator)


## The node stays, so that its delayed calls are still made.
func _set_broken(value: bool) -> void:
	if value != is_broken:
		is_broken = value
		_layer = collision_layer if value else _layer
		collision_layer = 0 if value else _layer
		visible = not value


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"health":
		health_left = health


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	smash(HammeriteKeys.activator(self))


func _get_runtime_properties() -> Dictionary:
	return {&"health": health_left, &"broken": is_broken}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"health":
		health_left = value
	elif key == &"broken":
		_set_broken(value)


func _reset_runtime_properties() -> void:
	health_left = health
	_set_broken(false)
