class_name HammeriteDoor
extends HammeriteMover
## The base of the sliding door and the rotating door.
##
## As in Quake, a door with no name opens when a body comes near, and doors that touch each other
## move as one team.

## The door is fully open.
signal opened
## The door is fully closed.
signal closed
signal started_opening
signal started_closing
## Something tried to open the door while it was locked.
signal locked_use(activator: Node)

## A door that is narrower than this many map units has no room for an agent to ride on it.
const _MIN_LIFT_WIDTH := 48
const _START_OPEN := 1
const _TOGGLE := 32

const _DOOR_KEYS: Dictionary[StringName, Array] = {
	&"opens_on":
	[
		"near",
		"What opens it by itself. With `near`, it must have no name and no health.",
		["near", "touch", "nothing"]
	],
	&"reach": [60.0, "How near a body must come to its face."],
	&"side_reach": [60.0, "How near a body must come to its edge."],
	&"usable": [true, "Whether a player can open it with the input `use`."],
	&"needs_key":
	["", "The `key_name` of the item_key that unlocks it. The door then starts locked."],
	&"message": ["", "The text that a player who touches it is shown, until it has first opened."],
	&"team": ["", "Doors with the same team move together, even if they do not touch."],
	&"matches_team":
	[
		false,
		"Whether it takes as long as its team's shortest move would at the first door's `speed`."
	],
	&"ignores_while_moving":
	[false, "Whether `trigger`, `use` and `toggle` do nothing while it moves."],
	&"damage_needed": [0.0, "How much damage opens a door that has health. At 0, any hit does."],
	&"fires_when": ["opening", "When it fires its targets.", ["opening", "open", "at_either_end"]],
	&"close_target": ["", "The entities that are triggered when it is fully closed.", &"target"],
	&"closing_start_sound": ["", "It takes the place of `start_sound` when it closes.", &"sound"],
	&"closing_move_sound": ["", "It takes the place of `move_sound` when it closes.", &"sound"],
	&"closing_stop_sound": ["", "It takes the place of `stop_sound` when it closes.", &"sound"],
}

## Whether the door is locked. A locked door does not open.
@export var locked := false
## Whether the door is open at the start.
@export var start_open := false
@export_flags("Starts Open:1", "Don't Link:4", "Gold Key:8", "Silver Key:16", "Toggle:32")
var spawnflags := 0
## If this is above 0, the door opens when it is damaged, and not when a body comes near.
@export var health := 0.0

## Whether the door is locked now.
var is_locked := false

## Quake's "starts open" flag swaps the two ends of the move.
var _is_reversed := false
var _team: HammeriteDoorTeam
var _rest_aabb := AABB()
var _has_opened := false
## The frame in which another door of the team last handled an input for this one.
var _team_input_frame := -1


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _DOOR_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteTouch.KEYS)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MASTER_KEY)
	HammeriteEntitySounds.declare_movement(type, "door")
	HammeriteEntitySounds.declare_message(type)
	HammeriteEntitySounds.declare(
		type, &"open_sound", "", "The sound that plays when it starts to open."
	)
	HammeriteEntitySounds.declare(
		type, &"locked_sound", "door_locked", "The sound of trying it locked."
	)
	HammeriteEntitySounds.declare(
		type, &"unlock_sound", "door_unlock", "The sound of its key opening it."
	)
	type.is_abstract = true
	type.node_groups = [HammeriteDoorTeam.GROUP]
	type.casts_baked_shadow = true
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnOpen", &"started_opening")
	type.alias_output(&"OnClose", &"started_closing")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")
	HammeriteKeys.skip_unused_work(type)


func _exit_tree() -> void:
	_leave_team()


func open(activator: Node = null) -> void:
	if is_locked or not HammeriteKeys.is_master_on(self):
		HammeriteEntitySounds.play(self, &"locked_sound")
		locked_use.emit(activator)
	elif _goal != 1.0:
		_activator = activator
		_has_opened = true
		_before_opening(activator)
		HammeriteEntitySounds.play(self, &"open_sound")
		_start_moving_to(1.0)
		started_opening.emit()
		_fire_targets_if(["opening"])
		if progress == 1.0 and _goal == 1.0:
			_arrived()
	elif _countdown >= 0.0:
		_begin_waiting(wait)


func close() -> void:
	if _goal != 0.0:
		_start_moving_to(0.0)
		started_closing.emit()
		if progress == 0.0 and _goal == 0.0:
			_arrived()


func toggle(activator: Node = null) -> void:
	if _is_busy():
		return
	if _goal == 1.0:
		close()
	else:
		open(activator)


func lock() -> void:
	is_locked = true


func unlock() -> void:
	is_locked = false


## Opens the door and the doors that touch it. If they are open and do not close by themselves, it
## closes them.
func use(activator: Node = null) -> void:
	if activator and activator.is_in_group(&"player") and not _is_usable():
		return
	_try_key(activator, true)
	if is_locked:
		HammeriteEntitySounds.play(self, &"locked_sound")
		locked_use.emit(activator)
	else:
		_trigger_team(activator, spawnflags & _TOGGLE or wait < 0.0)


func take_damage(amount := 0.0, source: Node = null) -> void:
	if health > 0.0 and _add_damage(amount):
		_trigger_team(source, spawnflags & _TOGGLE)


func _is_busy() -> bool:
	return progress != _goal and HammeriteKeys.is_set(self, &"ignores_while_moving")


func _get_move_sound_key(key: StringName) -> StringName:
	if _goal == 0.0 and HammeriteKeys.word(self, "closing_" + key):
		return "closing_" + key
	return key


func _is_usable() -> bool:
	return HammeriteKeys.is_set(self, &"usable")


func _trigger(_impulse: Variant) -> void:
	# Only players need the key.
	if is_locked and not locked and _get_team().needed_key:
		_get_team().call_each(&"unlock")
	_trigger_team(HammeriteKeys.activator(self), spawnflags & _TOGGLE)


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _update_geometry() -> void:
	_is_reversed = spawnflags & _START_OPEN
	_rest_aabb = HammeriteKeys.aabb(entity)
	_leave_team()


func _update_sensor() -> void:
	if _sensor or not _needs_trigger() or _reacts_to_contact():
		_get_team()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"locked", &"is_locked")
	state.add_saved_if_set([&"_has_opened"])


func _reset_runtime_properties() -> void:
	super()
	_team_input_frame = -1
	_has_opened = false
	is_locked = locked or HammeriteKeys.word(self, &"needs_key") != ""
	if start_open:
		_jump_to(1.0)


## An unlocked door opens for an agent. A door that lies flat is a floor, such as a trapdoor.
func _blocks_navigation() -> bool:
	var is_flat := _rest_aabb.size.y * 2 <= minf(_rest_aabb.size.x, _rest_aabb.size.z)
	return is_locked or is_flat


func _get_navigation_transform() -> Transform3D:
	return _pose_at(_goal)


## Many lifts in Quake's maps are doors that move up and down.
func _get_navigation_links() -> Array[Dictionary]:
	var width := minf(_rest_aabb.size.x, _rest_aabb.size.z)
	if is_locked or width < _MIN_LIFT_WIDTH * HammeriteKeys.unit(self):
		return []
	var from_rest := _rest_transform.affine_inverse()
	var shut := _pose_at(0.0) * from_rest
	var opened_fully := _pose_at(1.0) * from_rest
	if (opened_fully.origin - shut.origin).abs().normalized().y < 0.99:
		return []
	return [HammeriteLiftLink.between(_rest_aabb, shut, opened_fully)]


func _arrived() -> void:
	if progress == 0.0:
		HammeriteKeys.emit_for(self, closed, self)
		_fire_targets_if(["at_either_end"])
		HammeriteKeys.fire_key(self, &"close_target", _get_activator())
		return
	if not spawnflags & _TOGGLE:
		_begin_waiting(wait)
	HammeriteKeys.emit_for(self, opened, self)
	_fire_targets_if(["open", "at_either_end"])


func _fire_targets_if(moments: Array[String]) -> void:
	if HammeriteKeys.word(self, &"fires_when") in moments:
		HammeriteKeys.fire_targets(self, _get_activator())


func _turn_back() -> void:
	if not is_locked:
		_move_team(_get_activator(), true)


func _waited() -> void:
	close()


func _touched(body: Node3D, is_new: bool) -> void:
	_try_key(body, is_new)
	if not is_instance_valid(body):
		return
	if not _sensor_stays and HammeriteKeys.word(self, &"opens_on") != "touch":
		if is_new and not _has_opened:
			HammeriteKeys.show_message(self, _get_team().message, body)
	elif is_new:
		_move_team(body, spawnflags & _TOGGLE)
	elif not is_locked and not spawnflags & _TOGGLE:
		_move_team(body, false)


## Unlocks and opens the team if [param body] is a player with its key.
func _try_key(body: Node, says_why_not: bool) -> void:
	var key_name := (
		_get_team().needed_key if is_locked and body and body.is_in_group(&"player") else ""
	)
	if key_name and HammeriteKeys.spend_key(self, key_name, body):
		HammeriteEntitySounds.play(self, &"unlock_sound")
		_get_team().call_each(&"unlock")
		if not _sensor_stays and HammeriteKeys.word(self, &"opens_on") != "touch":
			_move_team(body, false)
	elif key_name and says_why_not:
		HammeriteEntitySounds.play(self, &"locked_sound")
		var message := _get_team().message
		HammeriteKeys.show_message(
			self, message if message else "This door needs the %s key." % key_name, body
		)


## Returns the length of the move, in map units or in degrees.
func _travel_length() -> float:
	return 0.0


func _seconds_to_travel_together() -> float:
	if HammeriteKeys.is_set(self, &"matches_team"):
		return _get_team().get_seconds_to_travel()
	return _seconds_to_travel()


func _before_opening(_activator: Node) -> void:
	pass


func _needs_trigger() -> bool:
	return (
		health > 0.0
		or HammeriteKeys.is_named(entity)
		or HammeriteKeys.word(self, &"opens_on") != "near"
	)


func _reacts_to_contact() -> bool:
	var has_text := (
		HammeriteKeys.word(self, &"message") + HammeriteKeys.word(self, &"needs_key") != ""
	)
	return has_text or HammeriteKeys.word(self, &"opens_on") == "touch"


## Moves the team only once for an input, even if several of its doors have the targeted name.
func _trigger_team(activator: Node, toggles: bool) -> void:
	if _is_busy():
		return
	var frame := Engine.get_physics_frames() + Engine.get_process_frames()
	if _team_input_frame == frame:
		_team_input_frame = -1
		return
	for door in _get_team().doors:
		door._team_input_frame = -1 if door == self else frame
	_move_team(activator, toggles)


func _move_team(activator: Node, toggles: bool) -> void:
	if toggles and _goal == 1.0:
		_get_team().call_each(&"close")
	else:
		_get_team().call_each(&"open", [activator])


func _get_team() -> HammeriteDoorTeam:
	if (_team == null or _team.doors.is_empty()) and is_inside_tree():
		for doors: Array[HammeriteMover] in HammeriteDoorTeam.find_all(self):
			var team := HammeriteDoorTeam.new(doors)
			for door in doors:
				door._team = team
			team.place_sensors()
	return _team if _team and _team.doors else HammeriteDoorTeam.new([self])


func _leave_team() -> void:
	if _team:
		_team.dissolve()
