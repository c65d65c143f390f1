class_name HammeriteTriggerHurt
extends HammeriteTrigger
## A volume that repeatedly calls `take_damage(amount, source)` on each body inside it.

signal hurt(activator: Node)

## The damage of each hit. Quake's `dmg` key also sets it.
@export var damage := 5.0
## The time between hits, in seconds.
@export var interval := 1.0

## The seconds until each body's next hit.
var _countdowns := {}


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.RED
	type.alias_output(&"OnHurtPlayer", &"hurt")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"dmg":
		damage = HammeriteKeys.number(entity, &"dmg", damage)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_countdowns"])


func _reset_runtime_properties() -> void:
	_apply_entity_property(&"dmg", null)
	super()


func _physics_process(delta: float) -> void:
	super(delta)
	if _inside.is_empty():
		_countdowns.clear()


func _affect(body: Node3D, is_new: bool, delta: float) -> void:
	_countdowns[body] = 0.0 if is_new else _countdowns.get(body, 0.0) - delta
	if _countdowns[body] > 0.0001:
		return
	_countdowns[body] = interval
	if get_map_3d() and body.has_method(&"take_damage"):
		get_map_3d().fire_input(body, "take_damage", [damage, self], body, 0.0, self)
	if is_instance_valid(body):
		hurt.emit(body)
	if is_new and is_instance_valid(body):
		_fire(body)
