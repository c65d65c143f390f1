class_name HammeriteLogicRelay
extends HammeriteLogic
## Forwards a trigger and its activator, unless the relay is disabled.

signal triggered(activator: Node)
## The world has begun to run, or has been reset.
signal on_spawn

## In seconds. The other entities are built by then.
const _SPAWN_DELAY := 0.01
const _RELAY_KEYS: Dictionary[StringName, Array] = {
	&"once": [false, "Whether the relay is disabled after it has fired once."],
	&"target_impulse":
	[
		"",
		"The value that the targets are triggered with. If it is empty, they get the relay's own."
	],
	&"waits_for_outputs":
	[
		false,
		"Whether the relay ignores triggers until the longest delay of its connections is over."
	],
}

## Whether the relay is disabled at the start.
@export var start_disabled := false

## Whether the relay forwards triggers.
var is_enabled := true

var _is_waiting := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _RELAY_KEYS)
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteEntitySounds.declare_message(type)
	type.alias_output(&"OnTrigger", &"triggered")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func enable() -> void:
	is_enabled = true


func disable() -> void:
	is_enabled = false


func toggle() -> void:
	is_enabled = not is_enabled


## Drops the calls of the relay's that are waiting for their delay.
func cancel_pending() -> void:
	_is_waiting = false
	if get_map_3d():
		get_map_3d().cancel_calls(self)


func fire_on_spawn() -> void:
	on_spawn.emit()


## Ends the wait of `waits_for_outputs`.
func enable_refire() -> void:
	_is_waiting = false


func _can_trigger() -> bool:
	return is_enabled and not _is_waiting


func _trigger(impulse: Variant) -> void:
	if not _can_trigger():
		return
	is_enabled = not HammeriteKeys.is_set(self, &"once")
	var activator: Node = impulse if impulse is Node else HammeriteKeys.activator(self)
	var own_impulse := HammeriteKeys.word(self, &"target_impulse")
	var wait := _longest_delay() if HammeriteKeys.is_set(self, &"waits_for_outputs") else 0.0
	_is_waiting = wait > 0.0
	triggered.emit(activator)
	if _is_waiting:
		get_map_3d().fire_input(self, "enable_refire", null, null, wait, self)
	HammeriteKeys.show_own_message(self, activator if is_instance_valid(activator) else null)
	if own_impulse:
		_fire_targets(activator if is_instance_valid(activator) else null, own_impulse)
	else:
		_fire_targets(
			activator if is_instance_valid(activator) else null,
			null if impulse is Node else impulse
		)


func _fire_targets(activator: Node, impulse: Variant) -> void:
	HammeriteKeys.fire_targets(self, activator, impulse)


func _longest_delay() -> float:
	var longest := 0.0
	for connection in entity.connections:
		longest = maxf(longest, connection.delay)
	return longest


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_is_waiting"])


func _state_variables() -> Array[StringName]:
	return [&"is_enabled"]


func _reset_runtime_properties() -> void:
	is_enabled = not start_disabled
	for connection: HammeriteConnection in entity.connections if entity and get_map_3d() else []:
		if connection.output.replace("_", "").nocasecmp_to("OnSpawn") == 0:
			get_map_3d().fire_input(self, "fire_on_spawn", null, null, _SPAWN_DELAY, self)
			break
	_is_waiting = false
