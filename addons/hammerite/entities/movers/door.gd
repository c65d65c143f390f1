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

const _GROUP := &"hammerite_doors"
const _KEYS_GROUP := &"hammerite_keys"
## A door that is narrower than this many map units has no room for an agent to ride on it.
const _MIN_LIFT_WIDTH := 48
## In map units.
const _MAX_REACH := 512.0
const _START_OPEN := 1
const _DONT_LINK := 4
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
	&"ignores_while_moving":
	[false, "Whether `trigger`, `use` and `toggle` do nothing while it moves."],
	&"damage_needed": [0.0, "How much damage opens a door that has health. At 0, any hit does."],
	&"fires_when": ["opening", "When it fires its targets.", ["opening", "open", "at_either_end"]],
	&"close_target": ["", "The entities that are triggered when it is fully closed.", &"target"],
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
## The linked doors. They are typed as movers because a script that names its own class is a
## reference cycle, which Godot may leak at exit.
var _team: Array[HammeriteMover] = []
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
	type.node_groups = [_GROUP]
	type.casts_baked_shadow = true
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnOpen", &"started_opening")
	type.alias_output(&"OnClose", &"started_closing")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")
	HammeriteKeys.skip_unused_work(type)


func _exit_tree() -> void:
	_unlink_team()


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


func _is_usable() -> bool:
	return HammeriteKeys.is_set(self, &"usable")


func _trigger(_impulse: Variant) -> void:
	# Only players need the key.
	if is_locked and not locked and _needed_key():
		_unlock_team()
	_trigger_team(HammeriteKeys.activator(self), spawnflags & _TOGGLE)


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _update_geometry() -> void:
	_is_reversed = spawnflags & _START_OPEN
	_rest_aabb = HammeriteKeys.aabb(entity)
	_unlink_team()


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
	_move_team(_get_activator(), true)


func _waited() -> void:
	close()


func _touched(body: Node3D, is_new: bool) -> void:
	_try_key(body, is_new)
	if not is_instance_valid(body):
		return
	if not _sensor_stays and HammeriteKeys.word(self, &"opens_on") != "touch":
		if is_new and not _has_opened:
			HammeriteKeys.show_message(self, _team_word(&"message"), body)
	elif is_new:
		_move_team(body, spawnflags & _TOGGLE)
	elif not is_locked and not spawnflags & _TOGGLE:
		_move_team(body, false)


## Returns the first value that a door of the team has for [param key].
func _team_word(key: StringName) -> String:
	for door: Variant in _get_team():
		if is_instance_valid(door) and HammeriteKeys.word(door, key):
			return HammeriteKeys.word(door, key)
	return ""


func _needed_key() -> String:
	return _team_word(&"needs_key")


## Unlocks and opens the team if [param body] is a player with its key.
func _try_key(body: Node, says_why_not: bool) -> void:
	var key_name := _needed_key() if is_locked and body and body.is_in_group(&"player") else ""
	if key_name and _spend_key(body, key_name):
		HammeriteEntitySounds.play(self, &"unlock_sound")
		_unlock_team()
		if not _sensor_stays and HammeriteKeys.word(self, &"opens_on") != "touch":
			_move_team(body, false)
	elif key_name and says_why_not:
		HammeriteEntitySounds.play(self, &"locked_sound")
		var message := _team_word(&"message")
		HammeriteKeys.show_message(
			self, message if message else "This door needs the %s key." % key_name, body
		)


## A game with its own inventory gives its player the method `_spend_key(key_name) -> bool`.
func _spend_key(player: Node, key_name: String) -> bool:
	if player.has_method(&"_spend_key") and player.call(&"_spend_key", key_name):
		return true
	for key in get_tree().get_nodes_in_group(_KEYS_GROUP):
		var is_own := HammeriteMap3D.get_level_of(key) == get_map_3d()
		if is_own and key.get(&"is_held") and key_name.nocasecmp_to(key.get(&"key_name")) == 0:
			key.set(&"is_held", false)
			return true
	return false


func _unlock_team() -> void:
	for door: Variant in _get_team():
		if is_instance_valid(door):
			door.unlock()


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
	for door in _get_team():
		door._team_input_frame = -1 if door == self else frame
	_move_team(activator, toggles)


func _move_team(activator: Node, toggles: bool) -> void:
	var closes := toggles and _goal == 1.0
	for door: Variant in _get_team().duplicate():
		if is_instance_valid(door) and closes:
			door.close()
		elif is_instance_valid(door):
			door.open(activator if is_instance_valid(activator) else null)


## The doors of a team share one array, so clearing it makes each of them look for its team again.
func _unlink_team() -> void:
	for door: Variant in _team:
		if is_instance_valid(door):
			door._queue_sensor_update()
	_team.clear()


func _get_team() -> Array[HammeriteMover]:
	if _team.is_empty() and is_inside_tree():
		_link_all()
	if _team.is_empty():
		return [self]
	return _team


## Finds all of a map's teams at once, because a search from each door would take quadratic time.
func _link_all() -> void:
	var map_3d := get_map_3d()
	var unit := HammeriteKeys.unit(self)
	var doors: Array[HammeriteMover] = []
	var boxes: Array[AABB] = []
	var named_teams: Dictionary[String, Array] = {}
	for door: HammeriteMover in get_tree().get_nodes_in_group(_GROUP):
		if door.get_map_3d() != map_3d or door.is_queued_for_deletion():
			continue
		var team_name := HammeriteKeys.word(door, &"team")
		if team_name:
			named_teams.get_or_add(team_name, [] as Array[HammeriteMover]).append(door)
		elif door.spawnflags & _DONT_LINK:
			_form_team([door], unit)
		else:
			doors.append(door)
			boxes.append(door._rest_aabb.grow(unit / 2))
	for team: Array[HammeriteMover] in named_teams.values():
		_form_team(team, unit)
	for cluster in HammeriteTouch.clusters(boxes):
		var team: Array[HammeriteMover] = []
		for index in cluster:
			team.append(doors[index])
		_form_team(team, unit)


## As in Quake, the first door has one sensor for the whole team, unless any of the doors is named
## or can be shot. Each of them then senses only what is against it, if anything comes of that.
static func _form_team(team: Array[HammeriteMover], unit: float) -> void:
	var box: AABB = team[0]._rest_aabb
	var needs_trigger := false
	for door in team:
		door._team = team
		box = box.merge(door._rest_aabb)
		needs_trigger = needs_trigger or door._needs_trigger()
	var senses_contact := (
		needs_trigger
		and team.any(func(door: HammeriteMover) -> bool: return door._reacts_to_contact())
	)
	for door in team:
		if senses_contact:
			door._set_contact_sensor()
		elif needs_trigger or door != team[0]:
			door._remove_sensor()
		else:
			var reach := Vector3.ONE * HammeriteKeys.amount(door, &"side_reach")
			reach.y = 8
			reach[0 if box.size.x < box.size.z else 2] = HammeriteKeys.amount(door, &"reach")
			reach = reach.clampf(0.0, _MAX_REACH) * unit
			door._set_sensor(AABB(box.position - reach, box.size + reach * 2), true)
