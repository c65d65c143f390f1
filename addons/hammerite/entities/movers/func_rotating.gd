class_name HammeriteFuncRotating
extends HammeriteBrushEntityAnimatableBody3D
## Brushes that spin about their origin brush, or else about their centre.

const _START_ON := 1
const _REVERSE := 2
const _X_AXIS := 4
const _Y_AXIS := 8

## Degrees a second. Source's `maxspeed` is the same.
@export var speed := 100.0
## What it spins about.
@export var axis := Vector3.UP
## It spins from the start.
@export var start_on := false
@export_flags("Start On:1", "Reverse:2", "X Axis:4", "Y Axis:8") var spawnflags := 0

var is_spinning := false

var _radians := 0.0
var _way := 1.0
var _is_running := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.CORNFLOWER_BLUE
	type.mark_direction(&"axis")
	type.alias_input(&"StartForward", &"start")
	type.needs_world_meshes = false


func _ready() -> void:
	_spin(is_spinning)


func _physics_process(delta: float) -> void:
	_turn(_radians + deg_to_rad(speed) * _way * delta)


func start() -> void:
	_spin(true)


func stop() -> void:
	_spin(false)


func toggle() -> void:
	_spin(not is_spinning)


func reverse() -> void:
	_way = -_way


func _spin(on: bool) -> void:
	is_spinning = on
	set_physics_process(_is_running and on)


func _axis() -> Vector3:
	if spawnflags & (_X_AXIS | _Y_AXIS):
		return Vector3.BACK if spawnflags & _X_AXIS else Vector3.RIGHT
	return HammeriteKeys.axis(axis)


func _turn(radians: float) -> void:
	_radians = fmod(radians, TAU)
	basis = Basis(_axis(), _radians)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"maxspeed":
		speed = HammeriteKeys.number(entity, &"maxspeed", speed)


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_spin(is_spinning)


func _stop_simulation() -> void:
	_is_running = false
	_spin(is_spinning)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	toggle()


func _get_runtime_properties() -> Dictionary:
	return {&"spinning": is_spinning}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"spinning":
		_spin(value)


func _reset_runtime_properties() -> void:
	_apply_entity_property(&"maxspeed", null)
	_way = -1.0 if spawnflags & _REVERSE else 1.0
	_turn(0.0)
	_spin(start_on or spawnflags & _START_ON)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	var radius := HammeriteKeys.aabb(entity).get_longest_axis_size() / 2
	gizmos.draw_circle(position, _axis(), radius, color)
	gizmos.draw_arrow(position, position + _axis() * radius, color)
