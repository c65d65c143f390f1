class_name HammeritePathTrack
extends HammeritePathCorner
## A point on the path of a func_tracktrain. With an `alternate_target` it is a switch.
##
## A trigger throws the switch. If the point is no switch, a trigger disables or enables it.

const _TRACK_KEYS: Dictionary[StringName, Array] = {
	&"alternate_target": ["", "The next point while the switch is thrown.", &"target"],
	&"alternate_is_behind": [false, "Whether the switch is for trains that run backward."],
	&"start_disabled": [false, "Whether trains stop at the point before it, until it is enabled."],
	&"ends_driving": [false, "Whether a train that has reached it can no longer be driven."],
	&"dead_end_target":
	["", "The entities that are triggered when a train can go no further than this.", &"target"],
}

## Whether a train may run to this point.
var is_enabled := true
## Whether the switch is thrown, so that trains go on to the `alternate_target`.
var is_alternate := false

var _entity_state := HammeriteEntityState.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TRACK_KEYS)
	HammeriteKeys.skip_unused_work(type)


func enable_path() -> void:
	is_enabled = true


func disable_path() -> void:
	is_enabled = false


func toggle_path() -> void:
	is_enabled = not is_enabled


func enable_alternate_path() -> void:
	is_alternate = true


func disable_alternate_path() -> void:
	is_alternate = false


func toggle_alternate_path() -> void:
	is_alternate = not is_alternate


## Returns the name of the point that the switch sends a train to, or "" if it does not.
func _get_branch(is_backward: bool) -> String:
	var applies := (
		is_alternate and is_backward == HammeriteKeys.is_set(self, &"alternate_is_behind")
	)
	return HammeriteKeys.word(self, &"alternate_target") if applies else ""


func _can_trigger() -> bool:
	return true


## The impulse 1 opens the way to the `target`, and 0 closes it.
func _trigger(impulse: Variant) -> void:
	var is_given := impulse is bool or impulse is int
	if HammeriteKeys.word(self, &"alternate_target"):
		is_alternate = not bool(impulse) if is_given else not is_alternate
	else:
		is_enabled = bool(impulse) if is_given else not is_enabled


func _update_properties() -> void:
	_reset_runtime_properties()


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"enabled", &"is_enabled")
	state.add_property(&"alternate", &"is_alternate")


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	super()
	is_enabled = not HammeriteKeys.is_set(self, &"start_disabled")
	is_alternate = false
