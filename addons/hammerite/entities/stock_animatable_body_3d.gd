class_name HammeriteStockAnimatableBody3D
extends HammeriteBrushEntityAnimatableBody3D
## The base of the stock brush entities that move.
##
## A subclass describes its state as [HammeriteEntityState] shows, and gives it its starting values
## in `_reset_runtime_properties()`, which also runs when the entity is built.

const _MOVING_KEYS: Dictionary[StringName, Array] = {
	&"passable": [false, "Whether bodies pass through it."],
	&"when_blocked":
	["go_on", "What it does when it pins a body against something.", ["go_on", "wait", "reverse"]],
	&"crush_damage": [0.0, "The damage that a pinned body takes."],
	&"crush_interval": [0.5, "The time between hits on a body that stays pinned, in seconds."],
}

var _entity_state := HammeriteEntityState.new(self)
var _pinning: HammeritePinning
## The seconds until a pinned body is hit again.
var _crush_countdown := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _MOVING_KEYS)
	type.is_abstract = true
	HammeriteKeys.skip_unused_work(type)


func _ready() -> void:
	_entity_state.update_processing()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_saved_if_set([&"_crush_countdown"])


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	if prop_name == &"passable":
		HammeriteTouch.set_solid(self, not value)


func _update_properties() -> void:
	HammeriteTouch.set_solid(self, not HammeriteKeys.is_set(self, &"passable"))
	reset_runtime_properties()


func _reset_runtime_properties() -> void:
	_crush_countdown = 0.0


## Hurts a body that a move to [param next] would pin, and returns whether the entity has to stay
## where it is in this frame. The component `mover.blocking` takes the place of this.
func _is_blocked(next: Transform3D, delta: float) -> bool:
	var action := HammeriteKeys.word(self, &"when_blocked")
	var damage := HammeriteKeys.amount(self, &"crush_damage")
	if (
		(action == "go_on" and damage <= 0.0)
		or collision_layer == 0
		or get_component(&"mover.blocking")
	):
		return false
	if _pinning == null:
		_pinning = HammeritePinning.new(self)
	var body := _pinning.find_body(next * transform.affine_inverse())
	_crush_countdown = maxf(_crush_countdown - delta, 0.0)
	if body == null:
		return false
	if damage > 0.0 and _crush_countdown <= 0.0001:
		_crush_countdown = HammeriteKeys.amount(self, &"crush_interval")
		HammeriteTouch.hurt(body, damage, self)
	if action == "reverse":
		_turn_back()
	return action != "go_on"


## Called when the entity pins a body, if `when_blocked` is "reverse".
func _turn_back() -> void:
	pass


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
