class_name HammeriteDoorTeam
extends RefCounted
## Doors that move together, and share their sensor, their key and their message.

## The Godot group of all doors.
const GROUP := &"hammerite_doors"
const _DONT_LINK := 4
## In map units.
const _MAX_REACH := 512.0
const _VERTICAL_REACH := 8.0

## It is empty once the team has been dissolved. The doors are typed as movers because two scripts
## that name each other are a reference cycle, which Godot may leak at exit.
var doors: Array[HammeriteMover] = []
## The first value that any of the doors has for `needs_key`, and for `message`.
var needed_key := ""
var message := ""

## It is negative until it has been worked out.
var _seconds_to_travel := -1.0


func _init(members: Array[HammeriteMover]) -> void:
	doors = members
	for door in doors:
		needed_key = needed_key if needed_key else HammeriteKeys.word(door, &"needs_key")
		message = message if message else HammeriteKeys.word(door, &"message")


## Returns the doors of each team in the level of [param any_door]. All are found at once, because a
## search from each door would take quadratic time.
static func find_all(any_door: HammeriteMover) -> Array[Array]:
	var map_3d := any_door.get_map_3d()
	var unit := HammeriteKeys.unit(any_door)
	var teams: Array[Array] = []
	var named: Dictionary[String, Array] = {}
	var by_touch: Array[HammeriteMover] = []
	var boxes: Array[AABB] = []
	for door: HammeriteMover in any_door.get_tree().get_nodes_in_group(GROUP):
		if door.get_map_3d() != map_3d or door.is_queued_for_deletion():
			continue
		var team_name := HammeriteKeys.word(door, &"team")
		if team_name:
			named.get_or_add(team_name, [] as Array[HammeriteMover]).append(door)
		elif door.spawnflags & _DONT_LINK:
			teams.append([door] as Array[HammeriteMover])
		else:
			by_touch.append(door)
			boxes.append(door._rest_aabb.grow(unit / 2))
	for cluster in HammeriteTouch.clusters(boxes):
		var team: Array[HammeriteMover] = []
		for index in cluster:
			team.append(by_touch[index])
		teams.append(team)
	teams.append_array(named.values())
	return teams


## As in Quake, the first door has one sensor for the whole team, unless any of the doors is named
## or can be shot. Each of them then senses only what is against it, if anything comes of that.
func place_sensors() -> void:
	var box: AABB = doors[0]._rest_aabb
	var needs_trigger := false
	var reacts_to_contact := false
	for door in doors:
		box = box.merge(door._rest_aabb)
		needs_trigger = needs_trigger or door._needs_trigger()
		reacts_to_contact = reacts_to_contact or door._reacts_to_contact()
	for door in doors:
		if needs_trigger and reacts_to_contact:
			door._set_contact_sensor()
		elif needs_trigger or door != doors[0]:
			door._remove_sensor()
		else:
			var reach := Vector3.ONE * HammeriteKeys.amount(door, &"side_reach")
			reach.y = _VERTICAL_REACH
			reach[0 if box.size.x < box.size.z else 2] = HammeriteKeys.amount(door, &"reach")
			reach = reach.clampf(0.0, _MAX_REACH) * HammeriteKeys.unit(door)
			door._set_sensor(AABB(box.position - reach, box.size + reach * 2), true)


## Makes each of the doors look for its team again.
func dissolve() -> void:
	call_each(&"_queue_sensor_update")
	doors = []


## Calls a method on each door. An output of one may free another, or an argument.
func call_each(method: StringName, arguments := []) -> void:
	for door: Variant in doors.duplicate():
		if is_instance_valid(door):
			door.callv(method, arguments.map(_or_null))


## Returns how long the shortest of the doors' moves takes at the speed of the first door.
func get_seconds_to_travel() -> float:
	if _seconds_to_travel < 0.0:
		var first_length: float = doors[0]._travel_length()
		var shortest := first_length
		for door in doors:
			shortest = minf(shortest, door._travel_length())
		_seconds_to_travel = doors[0]._seconds_to_travel()
		if first_length > 0.0:
			_seconds_to_travel *= shortest / first_length
	return _seconds_to_travel


static func _or_null(node: Variant) -> Node:
	return node if is_instance_valid(node) else null
