class_name HammeriteFuncBobbing
extends HammeriteOscillator
## Brushes that move smoothly up and down, or along another axis.

## How far it moves to each side of where it is drawn.
@export var height := 1.0
## The time of one cycle, in seconds.
@export var period := 4.0
## The direction in which it moves.
@export var axis := Vector3.UP


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_length(&"height")
	type.mark_direction(&"axis")
	HammeriteKeys.skip_unused_work(type)


func _pose_at(radians: float) -> Transform3D:
	var reach := clampf(height, -HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE)
	return super(radians).translated(HammeriteKeys.axis(axis) * reach * sin(radians))


func _get_period() -> float:
	return period
