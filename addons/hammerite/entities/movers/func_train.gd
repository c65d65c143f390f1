class_name HammeriteFuncTrain
extends HammeriteStockAnimatableBody3D
## Brushes that follow a chain of path_corner entities.
##
## As in Quake, the minimum corner of the train's bounding box follows the path, and a train with no
## name starts by itself. If the train has an origin brush or an origin key, that point follows the
## path instead.

## The train has reached a corner.
signal arrived(corner: Node)
## The train has reached the last corner.
signal finished

const _TRAIN_KEYS: Dictionary[StringName, Array] = {
	&"start_on":
	[false, "Whether it starts by itself. For a train with no name, the default is yes."],
	&"anchor":
	[
		"automatic",
		"The point of the train that follows the path.",
		["automatic", "corner", "center", "origin"]
	],
	&"on_trigger":
	[
		"start",
		"What a trigger does. `start_once` starts only a train that has not yet moved.",
		["start", "start_once", "toggle"]
	],
}

## The name of the first corner.
@export var target := ""
## How fast the train moves, until a corner changes it.
@export var speed := 3.125
## Whether the train goes on from the last corner to the first.
@export var loop := false
## Whether the train turns to face its direction of travel. Draw it facing along the first part of
## the path.
@export var orient := false

## Whether the train has been started. It may still be waiting at a corner.
var is_moving := false

var _next: Node3D
## The name of the next corner. It is kept because a reset or an edit may replace the corner's node.
var _next_name := ""
var _speed := 0.0
## The seconds until the train leaves a corner.
var _countdown := 0.0
## The offset from the train's pivot to the point that follows the path.
var _anchor := Vector3.ZERO
var _initial_yaw := NAN
var _is_on_path := false
var _has_started := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TRAIN_KEYS)
	HammeriteEntitySounds.declare_movement(type, "train")
	type.color = Color.CORNFLOWER_BLUE
	type.mark_length(&"speed")
	type.alias_input(&"StartForward", &"start")
	type.alias_input(&"Resume", &"start")
	HammeriteKeys.skip_unused_work(type)


## Any number of trains may meet at one corner.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"roams": true}


func _physics_process(delta: float) -> void:
	_follow_move_with_sounds()
	if _countdown > 0.0:
		_countdown -= delta
		return
	_move_to_first_corner()
	if not is_instance_valid(_next):
		_next = _find_corner(_next_name)
	if _next == null:
		if (_next_name if _is_on_path else target).is_empty():
			stop()
		return
	var goal := _next.position - basis * _anchor
	var step := position.move_toward(goal, _speed * delta) - position
	if HammeriteKeys.is_set(_next, &"teleports"):
		step = goal - position
	elif _is_blocked(transform.translated(step), delta):
		return
	if orient:
		_steer(goal - position, delta)
	position += step
	if position.is_equal_approx(goal):
		_arrive_at(_next)


func start() -> void:
	_move_to_first_corner()
	is_moving = true
	_has_started = true
	_entity_state.update_processing()


func stop() -> void:
	is_moving = false
	_follow_move_with_sounds()
	_entity_state.update_processing()


func toggle() -> void:
	if is_moving:
		stop()
	else:
		start()


func _arrive_at(corner: Node3D) -> void:
	var path_corner := corner as HammeritePathCorner
	_leave(corner)
	_next = _find_corner(_next_name)
	var is_last := _next == null and not loop
	if _next == null:
		_next_name = target if loop else ""
	_countdown = path_corner.wait if path_corner else 0.0
	_take_speed_of(path_corner)
	if is_last or _countdown < 0.0:
		stop()
	arrived.emit(corner)
	if is_instance_valid(path_corner):
		path_corner._on_reached(self)
	if is_last:
		finished.emit()


func _take_speed_of(corner: HammeritePathCorner) -> void:
	if corner and corner.speed > 0.0:
		_speed = corner.speed


## Chooses the corner that comes after [param corner].
func _leave(corner: Node3D) -> void:
	_next_name = (corner as HammeritePathCorner).target if corner is HammeritePathCorner else ""


## Other entities may share the name of a corner, so that the corner before it fires them.
func _find_corner(corner_name: String) -> Node3D:
	if corner_name and get_map_3d():
		for node in get_map_3d().find_entity_nodes(corner_name, self):
			if node is HammeritePathCorner:
				return node
	return HammeriteKeys.find(self, corner_name)


func _steer(heading: Vector3, delta: float) -> void:
	if Vector2(heading.x, heading.z).length() > 0.01:
		var yaw := atan2(heading.x, heading.z)
		_initial_yaw = yaw if is_nan(_initial_yaw) else _initial_yaw
		rotation.y = rotate_toward(rotation.y, yaw - _initial_yaw, PI * delta)


## Does nothing if the train is already on its path. This cannot be done as the train is built,
## because the corners may not exist yet.
func _move_to_first_corner() -> void:
	var first: Node3D = null if _is_on_path else _find_corner(target)
	if first == null:
		return
	_is_on_path = true
	position = first.position - _anchor
	_next = null
	_leave(first)
	_take_speed_of(first as HammeritePathCorner)


## Quake's trains pause for a tenth of a second at every corner, and that is no stop.
func _is_moving_audibly() -> bool:
	return is_moving and _is_on_path and _countdown <= (0.1001 if _has_move_sound_on else 0.0)


func _needs_physics_frames() -> bool:
	return is_moving


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"speed":
		_speed = speed if speed > 0.0 else 3.125
	elif prop_name == &"origin" and is_inside_tree():
		_update_geometry()


func _update_properties() -> void:
	_update_geometry()
	super()


func _update_geometry() -> void:
	var marks_origin := func(brush: HammeriteBrush) -> bool: return brush.is_origin
	var has_pivot := (
		orient
		or HammeriteKeys.has(entity, &"origin")
		or HammeriteKeys.brushes(entity).any(marks_origin)
	)
	var box := HammeriteKeys.aabb(entity)
	match HammeriteKeys.word(self, &"anchor"):
		"origin":
			_anchor = Vector3.ZERO
		"center":
			_anchor = box.get_center() - position
		"corner":
			_anchor = box.position - position
		_:
			_anchor = Vector3.ZERO if has_pivot else box.position - position


func _running_changed(is_running: bool) -> void:
	if is_running:
		_move_to_first_corner()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var action := HammeriteKeys.word(self, &"on_trigger")
	if action == "toggle":
		toggle()
	elif action == "start" or not _has_started:
		start()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_has_started"])
	state.add_property(&"moving", &"is_moving", _set_moving)
	state.add_saved([&"_next", &"_next_name", &"_is_on_path", &"_speed", &"_countdown"])
	state.add_saved([&"_initial_yaw", &"rotation"])


func _set_moving(moving: bool) -> void:
	if moving != is_moving:
		toggle()


func _reset_runtime_properties() -> void:
	super()
	var was_on_path := _is_on_path
	_is_on_path = false
	_next = null
	_next_name = ""
	_countdown = 0.0
	_initial_yaw = NAN
	rotation = Vector3.ZERO
	_apply_entity_property(&"speed", speed)
	is_moving = HammeriteKeys.is_set(self, &"start_on")
	_has_started = is_moving
	if was_on_path:
		_move_to_first_corner()
	_entity_state.update_processing()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	if gizmos.picked:
		gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	var first := HammeriteKeys.find(self, target)
	if first:
		gizmos.draw_arrow(position + _anchor, first.position, HammeriteKeys.color(entity))
