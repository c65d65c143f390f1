class_name HammeriteFuncRotating
extends HammeriteStockAnimatableBody3D
## Brushes that spin around their origin brush, or around their centre if they have none.

const _START_ON := 1
const _REVERSE := 2
const _X_AXIS := 4
const _Y_AXIS := 8

const _ROTATING_KEYS: Dictionary[StringName, Array] = {
	&"acceleration":
	[
		0.0,
		(
			"The share of its speed that it gains or loses in a second. At 0 it starts and "
			+ "stops at once."
		)
	],
}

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
## The share of [member speed] that it spins at when it is on, and the share that it has now.
var _throttle := 1.0
var _share := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _ROTATING_KEYS)
	HammeriteEntitySounds.declare_movement(type, "")
	type.color = Color.CORNFLOWER_BLUE
	# A lightmap would have to be worked out again in every frame.
	type.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	type.mark_direction(&"axis")
	type.alias_input(&"StartForward", &"start")
	HammeriteKeys.skip_unused_work(type)


func _physics_process(delta: float) -> void:
	var acceleration := HammeriteKeys.amount(self, &"acceleration")
	var wanted := _throttle * _spin_sign if is_spinning else 0.0
	_share = move_toward(_share, wanted, acceleration * delta) if acceleration > 0.0 else wanted
	_follow_move_with_sounds()
	if _share == 0.0:
		_entity_state.update_processing()
	var next := _radians + deg_to_rad(speed) * _share * delta
	if not _is_blocked(Transform3D(Basis(_get_spin_axis(), next), position), delta):
		_set_spin_angle(next)


func start() -> void:
	_throttle = 1.0
	_set_spinning(true)


func stop() -> void:
	_set_spinning(false)


func toggle() -> void:
	_set_spinning(not is_spinning)


func reverse() -> void:
	_spin_sign = -_spin_sign


## Spins at [param fraction] of the `speed`.
func set_throttle(fraction: float) -> void:
	_throttle = clampf(absf(fraction), 0.0, 1.0) if is_finite(fraction) else _throttle
	_set_spinning(_throttle > 0.0)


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


func _is_moving_audibly() -> bool:
	return _share != 0.0


func _needs_physics_frames() -> bool:
	return is_spinning or _share != 0.0


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	toggle()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"spinning", &"is_spinning", _set_spinning)
	state.add_saved([&"_radians", &"_spin_sign", &"_throttle", &"_share"])


func _reset_runtime_properties() -> void:
	super()
	_spin_sign = -1.0 if spawnflags & _REVERSE else 1.0
	_throttle = 1.0
	_share = 0.0
	_set_spin_angle(0.0)
	_set_spinning(start_on or spawnflags & _START_ON)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	var radius := HammeriteKeys.aabb(entity).get_longest_axis_size() / 2
	gizmos.draw_circle(position, _get_spin_axis(), radius, color)
	gizmos.draw_arrow(position, position + _get_spin_axis() * radius, color)
