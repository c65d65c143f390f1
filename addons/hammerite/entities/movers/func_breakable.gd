class_name HammeriteFuncBreakable
extends HammeriteFuncWall
## Solid brushes that vanish when they have taken enough damage, or when they are triggered.

## The entity has taken damage, and has this much health left.
@warning_ignore("unused_signal")
signal damaged(health: float)
@warning_ignore("unused_signal")
signal broken

const _ONLY_ON_TRIGGER := 1

const _BREAKABLE_KEYS: Dictionary[StringName, Array] = {
	&"breaks_underfoot": [false, "Whether it breaks when a player steps on it."],
}

## How much damage breaks the entity.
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

var _sensor: Area3D
var _entity_health := HammeriteEntityHealth.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _BREAKABLE_KEYS)
	HammeriteKeys.declare_targets(type)
	type.alias_input(&"Break", &"smash")
	type.alias_input(&"RemoveHealth", &"take_damage")
	type.alias_output(&"OnBreak", &"broken")
	type.alias_output(&"OnHealthChanged", &"damaged")
	HammeriteKeys.skip_unused_work(type)


func take_damage(amount := 1.0, source: Node = null) -> void:
	if not spawnflags & _ONLY_ON_TRIGGER:
		_entity_health.take_damage(amount, source)


func smash(activator: Node = null) -> void:
	_entity_health.smash(activator)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"health":
		health_left = health


func _update_properties() -> void:
	super()
	if _sensor == null and HammeriteKeys.is_set(self, &"breaks_underfoot"):
		var box := HammeriteKeys.aabb(entity)
		var top := box.position + Vector3.UP * box.size.y - position
		_sensor = HammeriteTouch.new_sensor(
			AABB(top, Vector3(box.size.x, 2 * HammeriteKeys.unit(self), box.size.z))
		)
		_sensor.body_entered.connect(_on_stepped_on, CONNECT_DEFERRED)
		add_child(_sensor)


func _on_stepped_on(body: Variant) -> void:
	if is_instance_valid(body) and body.is_in_group(&"player") and get_map_3d():
		get_map_3d().fire_input(self, "smash", null, body, 0.0, self)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	smash(HammeriteKeys.activator(self))


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	_entity_health.define_state(state)


func _reset_runtime_properties() -> void:
	_entity_health.reset(health)
	super()
