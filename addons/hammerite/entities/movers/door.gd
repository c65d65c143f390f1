class_name HammeriteDoor
extends HammeriteMover
## The base of the sliding and the rotating door.
##
## As in Quake, one with no name opens when a body comes near, and doors that touch move as one.

## It is fully open.
signal opened
## It is fully closed.
signal closed
signal started_opening
signal started_closing
## Someone tried it while it was locked.
signal locked_use(activator: Node)

const _GROUP := &"hammerite_doors"
## Map units, around a door that opens by itself.
const _REACH := Vector3(60, 8, 60)
const _START_OPEN := 1
const _DONT_LINK := 4
const _QUAKE_KEYS := 8 | 16
const _TOGGLE := 32
const _SOURCE_TOUCH_OPENS := 1024
const _SOURCE_LOCKED := 2048

## A locked door does not open.
@export var locked := false
## It begins open.
@export var start_open := false
@export_flags("Starts Open:1", "Don't Link:4", "Gold Key:8", "Silver Key:16", "Toggle:32")
var spawnflags := 0
## Above 0, damage opens it and coming near does not.
@export var health := 0.0

var is_locked := false

## Quake's "starts open" swaps the two ends.
var _is_reversed := false
## Other doors. A script that names its own class is a cycle, which Godot may fail to free on exit.
var _team: Array[HammeriteMover] = []
var _drawn := AABB()
## When another door of its team last took an input for it.
var _led_frame := -1


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.node_groups = [_GROUP]
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnOpen", &"started_opening")
	type.alias_output(&"OnClose", &"started_closing")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")
	type.needs_world_meshes = false


func _exit_tree() -> void:
	_disband()


func open(activator: Node = null) -> void:
	if is_locked:
		locked_use.emit(activator)
	elif _goal != 1.0:
		_before_opening(activator)
		_head_for(1.0)
		started_opening.emit()
		HammeriteKeys.fire_targets(self, activator)
		if progress == 1.0 and _goal == 1.0:
			_arrived()
	elif _countdown >= 0.0:
		_begin_waiting(wait)


func close() -> void:
	if _goal != 0.0:
		_head_for(0.0)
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


## Opens it with the doors that touch it, or closes them if it would not close by itself.
func use(activator: Node = null) -> void:
	if is_locked:
		locked_use.emit(activator)
	else:
		_lead_team(activator, spawnflags & _TOGGLE or wait < 0.0)


func take_damage(_amount := 0.0, source: Node = null) -> void:
	if health > 0.0:
		_lead_team(source, spawnflags & _TOGGLE)


func _trigger(_impulse: Variant) -> void:
	_lead_team(HammeriteKeys.activator(self), spawnflags & _TOGGLE)


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _measure() -> void:
	_is_reversed = spawnflags & _START_OPEN and not HammeriteKeys.is_source(self)
	_drawn = HammeriteKeys.aabb(entity)
	_disband()


func _sense() -> void:
	if not HammeriteKeys.is_source(self):
		if _sensor or not _waits_to_be_set_off():
			_linked()
	elif spawnflags & _SOURCE_TOUCH_OPENS:
		_set_sensor(_drawn.grow(2 * HammeriteKeys.unit(self)), false)
	else:
		_drop_sensor()


func _get_runtime_properties() -> Dictionary:
	return super().merged({&"locked": is_locked})


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"locked":
		is_locked = value
	super(key, value)


func _reset_runtime_properties() -> void:
	_led_frame = -1
	var is_source := HammeriteKeys.is_source(self)
	is_locked = locked or spawnflags & (_SOURCE_LOCKED if is_source else _QUAKE_KEYS)
	var by_source := spawnflags & _START_OPEN or HammeriteKeys.number(entity, &"spawnpos") > 0
	_jump_to(1.0 if start_open or (is_source and by_source) else 0.0)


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


func _waits_to_be_set_off() -> bool:
	return health > 0.0 or HammeriteKeys.is_named(entity)


## An input to a name that several leaves share moves their team once.
func _lead_team(activator: Node, toggles: bool) -> void:
	var frame := Engine.get_physics_frames() + Engine.get_process_frames()
	if _led_frame == frame:
		_led_frame = -1
		return
	for door in _linked():
		door._led_frame = -1 if door == self else frame
	_move_team(activator, toggles)


func _move_team(activator: Node, toggles: bool) -> void:
	var closes := toggles and _goal == 1.0
	for door: Variant in _linked().duplicate():
		if is_instance_valid(door) and closes:
			door.close()
		elif is_instance_valid(door):
			door.open(activator if is_instance_valid(activator) else null)


## The team shares one array, so this sends every member to look for its neighbours again.
func _disband() -> void:
	for door: Variant in _team:
		if is_instance_valid(door):
			door._sense_soon()
	_team.clear()


func _linked() -> Array[HammeriteMover]:
	if _team.is_empty() and is_inside_tree() and not HammeriteKeys.is_source(self):
		_link_all()
	if _team.is_empty():
		return [self]
	return _team


## All of a map's teams are found at once, as a search from each door would be quadratic.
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
			boxes.append(door._drawn.grow(unit / 2))
	for cluster in HammeriteTouch.clusters(boxes):
		var team: Array[HammeriteMover] = []
		for index in cluster:
			team.append(doors[index])
		_form_team(team, unit)


## As in Quake, the first leaf has one sensor for all, unless any is named or shootable.
static func _form_team(team: Array[HammeriteMover], unit: float) -> void:
	var box: AABB = team[0]._drawn
	var waits := false
	for door in team:
		door._team = team
		box = box.merge(door._drawn)
		waits = waits or door._waits_to_be_set_off()
	for door in team:
		if waits or door != team[0]:
			door._drop_sensor()
		else:
			door._set_sensor(AABB(box.position - _REACH * unit, box.size + _REACH * unit * 2), true)
