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
## Whether its `move_sound` is on, though the game may have no file for that.
var _has_move_sound_on := false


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
	_loop_move_sound(false)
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
	var body := _get_pinning().find_body(next * transform.affine_inverse())
	_crush_countdown = maxf(_crush_countdown - delta, 0.0)
	if body == null:
		return false
	if damage > 0.0 and _crush_countdown <= 0.0001:
		_crush_countdown = HammeriteKeys.amount(self, &"crush_interval")
		HammeriteTouch.hurt(body, damage, self)
	if action == "reverse":
		_turn_back()
	return action != "go_on"


## Takes the upward speed that this frame's move gives to the rigid bodies on the entity.
func _steady_load_after_step() -> void:
	if not get_tree().physics_frame.is_connected(_steady_load):
		get_tree().physics_frame.connect(_steady_load, CONNECT_ONE_SHOT)


func _steady_load() -> void:
	for body: PhysicsBody3D in _get_pinning().nearby_bodies() if is_inside_tree() else []:
		var rigid := body as RigidBody3D
		if rigid and rigid.global_position.y > global_position.y:
			rigid.linear_velocity.y = minf(rigid.linear_velocity.y, 0.0)


func _get_pinning() -> HammeritePinning:
	if _pinning == null:
		_pinning = HammeritePinning.new(self)
	return _pinning


## Called when the entity pins a body, if `when_blocked` is "reverse".
func _turn_back() -> void:
	pass


## Returns whether the entity is in a move that its `move_sound` goes with.
func _is_moving_audibly() -> bool:
	return false


## Plays the sounds of a start or of a stop, if [method _is_moving_audibly] has changed.
func _follow_move_with_sounds() -> void:
	if _is_moving_audibly() != _has_move_sound_on:
		_loop_move_sound(not _has_move_sound_on)
		var key := &"start_sound" if _has_move_sound_on else &"stop_sound"
		HammeriteEntitySounds.play(self, _get_move_sound_key(key))


## Returns the key that takes the place of [param key] in the present move.
func _get_move_sound_key(key: StringName) -> StringName:
	return key


func _loop_move_sound(on: bool, key := _get_move_sound_key(&"move_sound")) -> void:
	if on != _has_move_sound_on:
		_has_move_sound_on = on
		HammeriteEntitySounds.set_loop(self, key if on else &"")


func _can_simulate() -> bool:
	return _entity_state.can_simulate()


func _start_simulation() -> void:
	# A client that has lost its host may have been left with the sound on.
	_loop_move_sound(_has_move_sound_on and _is_moving_audibly())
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
	_loop_move_sound(_is_moving_audibly())


func _save_shared_state() -> Dictionary:
	var state := _get_runtime_properties()
	if _has_move_sound_on and _entity_state.is_running:
		state[&"move_sound_key"] = _get_move_sound_key(&"move_sound")
	return state


func _load_shared_state(state: Dictionary) -> void:
	_entity_state.set_properties(state)
	_loop_move_sound(state.has(&"move_sound_key"), str(state.get(&"move_sound_key", "")))
