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
var _touch_frame := -2


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.node_groups = [_GROUP]
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnOpen", &"started_opening")
	type.alias_output(&"OnClose", &"started_closing")
	type.alias_output(&"OnFullyOpen", &"opened")
	type.alias_output(&"OnFullyClosed", &"closed")


func open(activator: Node = null) -> void:
	if is_locked:
		locked_use.emit(activator)
	elif _goal != 1.0:
		_before_opening(activator)
		_head_for(1.0)
		started_opening.emit()
		HammeriteKeys.fire_targets(self, activator)
		if progress == 1.0:
			_arrived()
	elif _countdown >= 0.0:
		_begin_waiting(wait)


func close() -> void:
	if _goal != 0.0:
		_head_for(0.0)
		started_closing.emit()
		if progress == 0.0:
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
		_move_team(activator, spawnflags & _TOGGLE or wait < 0.0)


func take_damage(_amount := 0.0, source: Node = null) -> void:
	if health > 0.0:
		_move_team(source, spawnflags & _TOGGLE)


func _trigger(_impulse: Variant) -> void:
	_move_team(HammeriteKeys.activator(self), spawnflags & _TOGGLE)


func _measure() -> void:
	_is_reversed = spawnflags & _START_OPEN and not HammeriteKeys.is_source(self)
	_drawn = entity.get_aabb()
	_team = []


func _start_simulation() -> void:
	if HammeriteKeys.is_source(self):
		if spawnflags & _SOURCE_TOUCH_OPENS:
			_add_sensor(_drawn.grow(2 * HammeriteKeys.unit(self)), false)
	elif not HammeriteKeys.is_named(entity) and health <= 0.0 and _opens_when_neared():
		var reach := _REACH * HammeriteKeys.unit(self)
		_add_sensor(AABB(_drawn.position - reach, _drawn.size + reach * 2), true)
	super()


func _get_runtime_properties() -> Dictionary:
	return super().merged({&"locked": is_locked})


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"locked":
		is_locked = value
	super(key, value)


func _reset_runtime_properties() -> void:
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


func _touched(body: Node3D) -> void:
	var frame := Engine.get_physics_frames()
	var was_touched := frame - _touch_frame <= 1
	_touch_frame = frame
	if not was_touched:
		_move_team(body, spawnflags & _TOGGLE)
	elif not is_locked and not spawnflags & _TOGGLE:
		_move_team(body, false)


func _before_opening(_activator: Node) -> void:
	pass


## A leaf that touches a named or a shootable one waits for that to be set off.
func _opens_when_neared() -> bool:
	for door in _linked():
		if HammeriteKeys.is_named(door.entity) or door.health > 0.0:
			return false
	return true


func _move_team(activator: Node, toggles: bool) -> void:
	var closes := toggles and _goal == 1.0
	for door in _linked():
		if is_instance_valid(door) and closes:
			door.close()
		elif is_instance_valid(door):
			door.open(activator)


func _linked() -> Array[HammeriteMover]:
	if _team:
		return _team
	_team = [self]
	if spawnflags & _DONT_LINK or HammeriteKeys.is_source(self) or not is_inside_tree():
		return _team
	var doors := get_tree().get_nodes_in_group(_GROUP)
	var place := 0
	while place < _team.size():
		var box: AABB = _team[place]._drawn.grow(HammeriteKeys.unit(self))
		for door: HammeriteMover in doors:
			if box.intersects(door._drawn) and door not in _team and door._links_with(self):
				_team.append(door)
				door._team = _team
		place += 1
	return _team


func _links_with(other: HammeriteMover) -> bool:
	return get_map_3d() == other.get_map_3d() and not spawnflags & _DONT_LINK
