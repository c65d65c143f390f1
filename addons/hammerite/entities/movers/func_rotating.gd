class_name HammeriteFuncRotating
extends HammeriteStockAnimatableBody3D
## Brushes that spin around their origin brush, or around their centre if they have none.

const _START_ON := 1
const _REVERSE := 2
const _X_AXIS := 4
const _Y_AXIS := 8

## The speed of the spin, in degrees per second. Source's `maxspeed` key also sets it.
@export var speed := 100.0
## The axis that the brushes spin around.
@export var axis := Vector3.UP
## Whether the brushes spin from the start.
@export var start_on := false
@export_flags("Start On:1", "Reverse:2", "X Axis:4", "Y Axis:8") var spawnflags := 0

## Whether the spin is switched on.
var is_spinning := false

var _radians := 0.0
var _spin_sign := 1.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.CORNFLOWER_BLUE
	# A lightmap would have to be worked out again in every frame.
	type.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	type.mark_direction(&"axis")
	type.alias_input(&"StartForward", &"start")
	HammeriteKeys.skip_unused_work(type)


func _physics_process(delta: float) -> void:
	var next := _radians + deg_to_rad(speed) * _spin_sign * delta
	if not _is_blocked(Transform3D(Basis(_get_spin_axis(), next), position), delta):
		_set_spin_angle(next)


func start() -> void:
	_set_spinning(true)


func stop() -> void:
	_set_spinning(false)


func toggle() -> void:
	_set_spinning(not is_spinning)


func reverse() -> void:
	_spin_sign = -_spin_sign


func _turn_back() -> void:
	reverse()


func _set_spinning(on: bool) -> void:
	is_spinning = on
	_entity_state.update_processing()


func _get_spin_axis() -> Vector3:
	if spawnflags & (_X_AXIS | _Y_AXIS):
		return Vector3.BACK if spawnflags & _X_AXIS else Vector3.RIGHT
	return HammeriteKeys.axis(axis)


func _set_spin_angle(radians: float) -> void:
	_radians = fmod(radians, TAU)
	basis = Basis(_get_spin_axis(), _radians)


func _needs_physics_frames() -> bool:
	return is_spinning


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	toggle()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"spinning", &"is_spinning", _set_spinning)
	state.add_saved([&"_radians", &"_spin_sign"])


func _reset_runtime_properties() -> void:
	super()
	_spin_sign = -1.0 if spawnflags & _REVERSE else 1.0
	_set_spin_angle(0.0)
	_set_spinning(start_on or spawnflags & _START_ON)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	var radius := HammeriteKeys.aabb(entity).get_longest_axis_size() / 2
	gizmos.draw_circle(position, _get_spin_axis(), radius, color)
	gizmos.draw_arrow(position, position + _get_spin_axis() * radius, color)
