class_name HammeriteFuncPendulum
extends HammeriteOscillator
## Brushes that swing around their origin brush. The longer they hang below it, the slower they
## swing.

## In map units per second squared, as in Quake 3.
const _GRAVITY := 800.0

## How far it swings to each side, in degrees.
@export var amplitude := 30.0
## The axis that it swings around.
@export var axis := Vector3.BACK
## Whether it is drawn at one end of its swing, and not in the middle.
@export var from_end := false
## Its speed in the middle of the swing, in degrees per second. At 0 that follows from its length.
@export var top_speed := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_direction(&"axis")
	HammeriteKeys.skip_unused_work(type)


func _pose_at(radians: float) -> Transform3D:
	var swing := (
		deg_to_rad(clampf(amplitude, -360.0, 360.0))
		* (1.0 - cos(radians) if from_end else sin(radians))
	)
	return Transform3D(Basis(HammeriteKeys.axis(axis), swing), _rest_position)


func _get_period() -> float:
	if top_speed > 0.0:
		return TAU * absf(amplitude) / top_speed
	var unit := HammeriteKeys.unit(self)
	var length := maxf(absf(_rest_position.y - HammeriteKeys.aabb(entity).position.y) / unit, 8.0)
	return TAU * sqrt(3 * length / _GRAVITY)
