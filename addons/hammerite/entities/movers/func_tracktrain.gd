class_name HammeriteFuncTracktrain
extends HammeriteFuncTrain
## A train that can run both ways along its path. Draw it facing along the map's X axis.
##
## If it is `drivable`, a player on it drives it with the input `use`: each use is one step of the
## throttle toward the end of the train that the player looks at.

signal started
signal stopped

## The steps of the throttle from rest to the full speed.
const _THROTTLE_STEPS := 4
## How far above the train's brushes a rider may be, in map units.
const _RIDER_HEIGHT := 72

const _TRACKTRAIN_KEYS: Dictionary[StringName, Array] = {
	&"drivable": [false, "Whether a player can drive it. The points then do not change its speed."],
	&"reverse_throttle": [1.0, "The fraction of its `speed` at which it can be driven backward."],
}

## How far above the path the train runs.
@export var height := 0.0

## Whether a player can drive the train now.
var is_drivable := false

var _is_backward := false
## Whether the train has yet to move away from the corner [member _last_name].
var _is_at_corner := false
## The name of the corner that the train has last left.
var _last_name := ""


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TRACKTRAIN_KEYS)
	type.mark_length(&"height")
	type.set_default(&"orient", true)
	type.set_default(&"anchor", "origin")
	type.set_default(&"on_trigger", "toggle")
	type.alias_input(&"StartForward", &"start_forward")
	type.alias_output(&"OnStart", &"started")
	type.alias_output(&"OnStop", &"stopped")
	HammeriteKeys.skip_unused_work(type)


## Going backward, it looks through every corner for the next, so it counts as several entities.
static func _get_cost(source: HammeriteEntity) -> Dictionary:
	return super(source).merged({"entities": 200})


func _physics_process(delta: float) -> void:
	if _countdown <= 0.0:
		_move_to_first_corner()
		# A switch may be thrown for as long as the train stands on it.
		if _is_at_corner and _is_switch(_find_corner(_last_name)):
			_choose_next()
		if _is_way_closed():
			_stop_short()
			return
		_is_at_corner = _is_at_corner and _next_name.is_empty()
	super(delta)


func start() -> void:
	var was_moving := is_moving
	super()
	if not was_moving:
		started.emit()


func stop() -> void:
	var was_moving := is_moving
	super()
	if was_moving:
		stopped.emit()


func start_forward() -> void:
	if _is_backward:
		reverse()
	start()


func start_backward() -> void:
	if not _is_backward:
		reverse()
	start()


## Runs at [param fraction] of the `speed`.
func set_throttle(fraction: float) -> void:
	if fraction > 0.0:
		start()
		_speed = speed * minf(fraction, 1.0)
	else:
		stop()


## Moves the throttle by [param steps] quarters of the `speed`: forward if that is positive, and
## else toward rest and then backward. It does nothing unless the train can be driven.
func step_throttle(steps: int) -> void:
	if not is_drivable or speed <= 0.0:
		return
	var step := mini(roundi(_speed / speed * _THROTTLE_STEPS), _THROTTLE_STEPS) if is_moving else 0
	var lowest := -clampf(HammeriteKeys.amount(self, &"reverse_throttle"), 0.0, 1.0)
	var fraction := clampf(
		float((-step if _is_backward else step) + steps) / _THROTTLE_STEPS, lowest, 1.0
	)
	# A train that has been brought to rest runs forward at full speed if the map starts it.
	if _is_backward != (fraction < 0.0):
		reverse()
	_speed = speed
	set_throttle(absf(fraction))


## A player who rides on the train moves its throttle. From another entity, this is a trigger.
func use(activator: Node = null) -> void:
	var is_wired := get_map_3d() != null and get_map_3d().get_caller() != null
	var player := activator as Node3D
	if is_wired or player == null or not player.is_in_group(&"player"):
		_trigger(null)
	elif _carries(player):
		step_throttle(1 if HammeriteTouch.view_direction(player).dot(_get_forward()) >= 0.0 else -1)


func reverse() -> void:
	_move_to_first_corner()
	_is_backward = not _is_backward
	_next = null
	var ahead := _next_name
	if _is_at_corner or _find_corner(ahead) == null:
		_choose_next()
	else:
		_next_name = _last_name
		_last_name = ahead


func _is_usable() -> bool:
	return is_drivable


func _carries(body: Node3D) -> bool:
	var box := HammeriteTouch.brush_box(self)
	box.size.y += _RIDER_HEIGHT * HammeriteKeys.unit(self)
	return (
		is_inside_tree() and body.is_inside_tree() and box.has_point(to_local(body.global_position))
	)


## Returns the direction in which the path runs forward here, in global space.
func _get_forward() -> Vector3:
	var from := _find_corner(_last_name)
	var to := _find_corner(_next_name)
	if from and to == null:
		to = from
		from = _find_corner(_find_neighbor_name(to, not _is_backward))
	if from == null or to == null:
		return global_basis.z
	var heading := to.global_position - from.global_position
	return -heading if _is_backward else heading


static func _is_switch(corner: Node3D) -> bool:
	return corner != null and HammeriteKeys.word(corner, &"alternate_target") != ""


func _choose_next() -> void:
	var corner := _find_corner(_last_name)
	if corner:
		_next = null
		_leave(corner)
		_next_name = target if loop and _next_name.is_empty() else _next_name


## A train that is between two points can always back up to the one before it.
func _is_way_closed() -> bool:
	if not is_instance_valid(_next):
		_next = _find_corner(_next_name)
	var track := _next as HammeritePathTrack
	return track != null and not track.is_enabled and (_is_at_corner or not _is_backward)


func _stop_short() -> void:
	stop()
	finished.emit()
	var corner := _find_corner(_last_name)
	if corner:
		HammeriteKeys.fire_key(corner, &"dead_end_target", self)


func _arrive_at(corner: Node3D) -> void:
	if HammeriteKeys.is_set(corner, &"ends_driving"):
		is_drivable = false
	super(corner)
	if _next_name.is_empty() and is_instance_valid(corner):
		HammeriteKeys.fire_key(corner, &"dead_end_target", self)


func _take_speed_of(corner: HammeritePathCorner) -> void:
	if not is_drivable:
		super(corner)


func _leave(corner: Node3D) -> void:
	_is_at_corner = true
	_last_name = HammeriteKeys.word(corner, &"targetname")
	_next_name = _find_neighbor_name(corner, _is_backward)


## Returns the name of the corner after or before [param corner], as the switches are now.
func _find_neighbor_name(corner: Node3D, is_backward: bool) -> String:
	var track := corner as HammeritePathTrack
	var branch := track._get_branch(is_backward) if track else ""
	if branch:
		return branch
	if not is_backward:
		return (corner as HammeritePathCorner).target if corner is HammeritePathCorner else ""
	var own_name := HammeriteKeys.word(corner, &"targetname").to_lower()
	var own_branch := HammeriteKeys.word(corner, &"alternate_target").to_lower()
	var found := ""
	for other in get_tree().get_nodes_in_group(&"path_corner"):
		var leads_here := (
			HammeriteKeys.word(other, &"target").to_lower() == own_name
			or HammeriteKeys.word(other, &"alternate_target").to_lower() == own_name
		)
		if leads_here and HammeriteMap3D.get_level_of(other) == get_map_3d():
			var other_name := HammeriteKeys.word(other, &"targetname")
			found = found if other_name.to_lower() == own_branch else other_name
	return found


func _steer(heading: Vector3, delta: float) -> void:
	_initial_yaw = 0.0
	super(-heading if _is_backward else heading, delta)


func _update_geometry() -> void:
	super()
	_anchor.y -= clampf(height, -HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"drivable", &"is_drivable")
	state.add_saved([&"_is_backward", &"_last_name", &"_is_at_corner"])


func _reset_runtime_properties() -> void:
	is_drivable = HammeriteKeys.is_set(self, &"drivable")
	_is_backward = false
	super()
