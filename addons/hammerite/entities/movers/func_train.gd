class_name HammeriteFuncTrain
extends HammeriteBrushEntityAnimatableBody3D
## Brushes that follow a chain of path_corner entities.
##
## As in Quake, its least corner rides the path, and one with no name sets off by itself. With an
## origin brush or an origin key, that rides the path instead.

signal arrived(corner: Node)
## It has reached the last corner.
signal finished

## The first corner.
@export var target := ""
@export var speed := 3.125
## After the last corner it goes to the first.
@export var loop := false
## It turns to face the way that it goes, taking the way that it is drawn for the first stretch's.
@export var orient := false

var is_moving := false

var _next: Node3D
## The target that finds the next corner, which a reset or an edit may build anew.
var _next_name := ""
var _speed := 0.0
## Seconds until it leaves a corner.
var _countdown := 0.0
## From its pivot to the point that rides the path.
var _anchor := Vector3.ZERO
var _drawn_yaw := NAN
var _is_placed := false
var _is_running := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.CORNFLOWER_BLUE
	type.mark_length(&"speed")
	type.alias_input(&"StartForward", &"start")
	type.alias_input(&"Resume", &"start")
	type.needs_world_meshes = false


## Any number of trains may come to one corner.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"roams": true}


func _ready() -> void:
	_wake()


func _physics_process(delta: float) -> void:
	if _countdown > 0.0:
		_countdown -= delta
		return
	_find_start()
	if not is_instance_valid(_next):
		_next = HammeriteKeys.find(self, _next_name)
	if _next == null:
		if (_next_name if _is_placed else target).is_empty():
			stop()
		return
	var goal := _next.position - basis * _anchor
	if orient:
		_steer(goal - position, delta)
	position = position.move_toward(goal, _speed * delta)
	if position.is_equal_approx(goal):
		_pass(_next)


func start() -> void:
	_find_start()
	is_moving = true
	_wake()


func stop() -> void:
	is_moving = false
	_wake()


func toggle() -> void:
	if is_moving:
		stop()
	else:
		start()


func _pass(corner: Node3D) -> void:
	var post := corner as HammeritePathCorner
	_next_name = post.target if post else ""
	_next = HammeriteKeys.find(self, _next_name)
	var is_last := _next == null and not loop
	if _next == null:
		_next_name = target if loop else ""
	_countdown = post.wait if post else 0.0
	if post and post.speed > 0.0:
		_speed = post.speed
	if is_last or _countdown < 0.0:
		stop()
	arrived.emit(corner)
	if is_instance_valid(post):
		post.reached.emit(self)
	if is_last:
		finished.emit()


func _steer(way: Vector3, delta: float) -> void:
	if Vector2(way.x, way.z).length() > 0.01:
		var yaw := atan2(way.x, way.z)
		_drawn_yaw = yaw if is_nan(_drawn_yaw) else _drawn_yaw
		rotation.y = rotate_toward(rotation.y, yaw - _drawn_yaw, PI * delta)


## The corners are not there until the whole map is built.
func _find_start() -> void:
	var first: Node3D = null if _is_placed else HammeriteKeys.find(self, target)
	if first == null:
		return
	_is_placed = true
	position = first.position - _anchor
	var post := first as HammeritePathCorner
	_next = null
	_next_name = post.target if post else ""
	_speed = post.speed if post and post.speed > 0.0 else _speed


func _wake() -> void:
	set_physics_process(_is_running and is_moving)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"speed":
		_speed = speed if speed > 0.0 else 3.125
	elif prop_name == &"origin" and is_inside_tree():
		_measure()


func _update_properties() -> void:
	_measure()
	_reset_runtime_properties()


func _measure() -> void:
	var marks_origin := func(brush: HammeriteBrush) -> bool: return brush.is_origin
	var has_pivot := (
		orient
		or HammeriteKeys.has(entity, &"origin")
		or HammeriteKeys.brushes(entity).any(marks_origin)
	)
	_anchor = Vector3.ZERO if has_pivot else HammeriteKeys.aabb(entity).position - position


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_find_start()
	_wake()


func _stop_simulation() -> void:
	_is_running = false
	_wake()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	start()


func _get_runtime_properties() -> Dictionary:
	return {&"moving": is_moving}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"moving" and value != is_moving:
		toggle()


func _reset_runtime_properties() -> void:
	var was_placed := _is_placed
	_is_placed = false
	_next = null
	_next_name = ""
	_countdown = 0.0
	_drawn_yaw = NAN
	rotation = Vector3.ZERO
	_apply_entity_property(&"speed", speed)
	is_moving = not HammeriteKeys.is_named(entity)
	if was_placed:
		_find_start()
	_wake()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	if gizmos.picked:
		gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	var first := HammeriteKeys.find(self, target)
	if first:
		gizmos.draw_arrow(position + _anchor, first.position, HammeriteKeys.color(entity))
