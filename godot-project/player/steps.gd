class_name DemoSteps
## Climbs steps as Quake does: a move that was blocked is tried again from a step higher.

## Metres: Quake's 18 units, and a little to clear the edge.
const REACH := 18.5 / 32.0
## Metres. With less of the box over a step, it rests on the edge, which counts as a wall.
const SHORTEST_STRIDE := 0.06
## Metres of progress that are only rounding.
const SLACK := 0.005
const MOST_SLIDES := 3


## Call it after the level `motion` from `start` has been made. Answers whether the player climbed.
static func climb(player: DemoPlayer, start: Vector3, motion: Vector3) -> bool:
	var direction := motion.normalized()
	var blocked_at := player.global_position
	var progress := (blocked_at - start).dot(direction)
	if progress > motion.length() - SLACK:
		return false

	player.global_position = start
	player.move_and_collide(Vector3.UP * REACH)
	var rise := player.global_position.y - start.y
	_slide(player, direction * maxf(motion.length(), SHORTEST_STRIDE))
	var landing := player.move_and_collide(Vector3.DOWN * rise)

	var moved := player.global_position - start
	var gained := moved.y > SLACK and moved.dot(direction) > progress + SLACK
	if gained and landing and player.can_stand_on(landing.get_normal()):
		player.apply_floor_snap()
		return true
	player.global_position = blocked_at
	return false


static func _slide(player: DemoPlayer, motion: Vector3) -> void:
	for _attempt in MOST_SLIDES:
		var collision := player.move_and_collide(motion)
		if collision == null:
			return
		motion = collision.get_remainder().slide(collision.get_normal())
		motion.y = 0.0
