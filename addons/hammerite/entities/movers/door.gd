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
## How near a body must come to a door that opens by itself, in map units.
const _SENSOR_MARGIN := Vector3(60, 8, 60)
## A door that is narrower than this many map units has no room for an agent to ride on it.
const _MIN_LIFT_WIDTH := 48
const _START_OPEN := 1
const _DONT_LINK := 4
const _QUAKE_KEYS := 8 | 16
const _TOGGLE := 32
const _SOURCE_TOUCH_OPENS := 1024
const _SOURCE_LOCKED := 2048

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
## The frame in which another door of the team last handled an input for this one.
var _team_input_frame := -1


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.node_groups = [_GROUP]
	type.casts_baked_shadow = true
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnOpen", &"started_opening")
	type.alias_output(&"OnClose", &"started_closing")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")
	type.needs_world_meshes = false


func _exit_tree() -> void:
	_unlink_team()


func open(activator: Node = null) -> void:
	if is_locked:
		locked_use.emit(activator)
	elif _goal != 1.0:
		_before_opening(activator)
		_start_moving_to(1.0)
		started_opening.emit()
		HammeriteKeys.fire_targets(self, activator)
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
	if is_locked:
		locked_use.emit(activator)
	else:
		_trigger_team(activator, spawnflags & _TOGGLE or wait < 0.0)


func take_damage(_amount := 0.0, source: Node = null) -> void:
	if health > 0.0:
		_trigger_team(source, spawnflags & _TOGGLE)


func _trigger(_impulse: Variant) -> void:
	_trigger_team(HammeriteKeys.activator(self), spawnflags & _TOGGLE)


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _update_geometry() -> void:
	_is_reversed = spawnflags & _START_OPEN and not HammeriteKeys.is_source(self)
	_rest_aabb = HammeriteKeys.aabb(entity)
	_unlink_team()


func _update_sensor() -> void:
	if not HammeriteKeys.is_source(self):
		if _sensor or not _needs_trigger():
			_get_team()
	elif spawnflags & _SOURCE_TOUCH_OPENS:
		_set_sensor(_rest_aabb.grow(2 * HammeriteKeys.unit(self)), false)
	else:
		_remove_sensor()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"locked", &"is_locked")


func _reset_runtime_properties() -> void:
	_team_input_frame = -1
	var is_source := HammeriteKeys.is_source(self)
	is_locked = locked or spawnflags & (_SOURCE_LOCKED if is_source else _QUAKE_KEYS)
	var starts_open_in_source := (
		spawnflags & _START_OPEN or HammeriteKeys.number(entity, &"spawnpos") > 0
	)
	_jump_to(1.0 if start_open or (is_source and starts_open_in_source) else 0.0)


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
		closed.emit()
		return
	if not spawnflags & _TOGGLE:
		_begin_waiting(wait)
	opened.emit()


func _waited() -> void:
	close()


func _touched(body: Node3D, is_new: bool) -> void:
	if is_new:
		_move_team(body, spawnflags & _TOGGLE)
	elif not is_locked and not spawnflags & _TOGGLE:
		_move_team(body, false)


func _before_opening(_activator: Node) -> void:
	pass


func _needs_trigger() -> bool:
	return health > 0.0 or HammeriteKeys.is_named(entity)


## Moves the team only once for an input, even if several of its doors have the targeted name.
func _trigger_team(activator: Node, toggles: bool) -> void:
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
	if _team.is_empty() and is_inside_tree() and not HammeriteKeys.is_source(self):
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
	for door: HammeriteMover in get_tree().get_nodes_in_group(_GROUP):
		if door.get_map_3d() != map_3d or door.is_queued_for_deletion():
			continue
		if door.spawnflags & _DONT_LINK:
			_form_team([door], unit)
		else:
			doors.append(door)
			boxes.append(door._rest_aabb.grow(unit / 2))
	for cluster in HammeriteTouch.clusters(boxes):
		var team: Array[HammeriteMover] = []
		for index in cluster:
			team.append(doors[index])
		_form_team(team, unit)


## As in Quake, the first door has one sensor for the whole team. There is no sensor if any of the
## doors is named or can be shot.
static func _form_team(team: Array[HammeriteMover], unit: float) -> void:
	var box: AABB = team[0]._rest_aabb
	var needs_trigger := false
	for door in team:
		door._team = team
		box = box.merge(door._rest_aabb)
		needs_trigger = needs_trigger or door._needs_trigger()
	for door in team:
		if needs_trigger or door != team[0]:
			door._remove_sensor()
		else:
			door._set_sensor(
				AABB(box.position - _SENSOR_MARGIN * unit, box.size + _SENSOR_MARGIN * unit * 2),
				true
			)
