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
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_countdowns"])


func _physics_process(delta: float) -> void:
	super(delta)
	if _inside.is_empty():
		_countdowns.clear()


func _affect(body: Node3D, is_new: bool, delta: float) -> void:
	_countdowns[body] = 0.0 if is_new else _countdowns.get(body, 0.0) - delta
	if _countdowns[body] > 0.0001:
		return
	_countdowns[body] = interval
	HammeriteTouch.hurt(body, damage, self)
	if is_instance_valid(body):
		hurt.emit(body)
	if is_new and is_instance_valid(body):
		_fire(body)
