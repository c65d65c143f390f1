class_name DemoSteps
## Climbs steps as Quake does: a move that was blocked is tried again from one step higher.

## In metres. This is Quake's 18 units, and a little more to clear the edge.
const MAX_HEIGHT := 18.5 / 32.0
## In metres. With less of the box over a step, the box rests on the edge, which counts as a wall.
const MIN_STRIDE := 0.06
## Progress of fewer metres than this is only rounding error.
const TOLERANCE := 0.005
const MAX_SLIDES := 3


## Call this after the horizontal [param motion] from [param start] has been made. Returns whether
## the player climbed.
static func climb(player: DemoPlayer, start: Vector3, motion: Vector3) -> bool:
	var direction := motion.normalized()
	var blocked_at := player.global_position
	var progress := (blocked_at - start).dot(direction)
	if progress > motion.length() - TOLERANCE:
		return false

	player.global_position = start
	player.move_and_collide(Vector3.UP * MAX_HEIGHT)
	var rise := player.global_position.y - start.y
	var stride := maxf(motion.length(), MIN_STRIDE)
	_slide(player, direction * stride)
	var landing := player.move_and_collide(Vector3.DOWN * rise)

	var moved := player.global_position - start
	var gained := moved.y > TOLERANCE and moved.dot(direction) > progress + TOLERANCE
	# Godot Physics can catch the box on a seam in a level floor, which a step clears too.
	var is_clear := moved.dot(direction) > stride - TOLERANCE
	if (gained or is_clear) and landing and player.can_stand_on(landing.get_normal()):
		player.apply_floor_snap()
		return true
	player.global_position = blocked_at
	return false


static func _slide(player: DemoPlayer, motion: Vector3) -> void:
	for _attempt in MAX_SLIDES:
		var collision := player.move_and_collide(motion)
		if collision == null:
			return
		motion = collision.get_remainder().slide(collision.get_normal())
		motion.y = 0.0
