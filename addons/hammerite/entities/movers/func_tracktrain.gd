class_name HammeriteFuncTracktrain
extends HammeriteFuncTrain
## A train that can run both ways along its path. Draw it facing along the map's X axis.

signal started
signal stopped

## How far above the path the train runs.
@export var height := 0.0

var _is_backward := false
## The name of the corner that the train has last left.
var _last_name := ""


static func _define_type(type: HammeriteEntityType) -> void:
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


func reverse() -> void:
	_move_to_first_corner()
	_is_backward = not _is_backward
	_next = null
	var ahead := _next_name
	if _find_corner(ahead):
		_next_name = _last_name
		_last_name = ahead
	elif _find_corner(_last_name):
		_leave(_find_corner(_last_name))


func _leave(corner: Node3D) -> void:
	super(corner)
	_last_name = HammeriteKeys.word(corner, &"targetname")
	if _is_backward:
		_next_name = ""
		for other in get_tree().get_nodes_in_group(&"path_corner"):
			var is_before := HammeriteKeys.word(other, &"target").nocasecmp_to(_last_name) == 0
			if is_before and HammeriteMap3D.get_level_of(other) == get_map_3d():
				_next_name = HammeriteKeys.word(other, &"targetname")


func _steer(heading: Vector3, delta: float) -> void:
	_initial_yaw = 0.0
	super(-heading if _is_backward else heading, delta)


func _update_geometry() -> void:
	super()
	_anchor.y -= clampf(height, -HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_is_backward", &"_last_name"])


func _reset_runtime_properties() -> void:
	_is_backward = false
	super()
