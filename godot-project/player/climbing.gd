class_name DemoClimbing
## Moves the player on a ladder, which is any area in the group `ladder`.
##
## Walking into a ladder climbs it, or goes down it if the player looks down. Jumping lets go.

## The speeds are in metres per second.
const SPEED := 160.0 / 32.0
const LETTING_GO_SPEED := 200.0 / 32.0
## In radians. A player who looks further down than this climbs down.
const DOWNWARD_PITCH := -0.5
## In metres. A ladder's wall must be this near.
const REACH := 0.3


static func is_at_ladder(player: DemoPlayer) -> bool:
	var query := player.hull_query(player.global_position)
	query.collide_with_areas = true
	query.collide_with_bodies = false
	for hit in player.get_world_3d().direct_space_state.intersect_shape(query):
		if (hit.collider as Node).is_in_group(&"ladder"):
			return true
	return false


## [param wish] is the level direction that the player's keys ask for. Returns false, and does not
## move the player, if the player does not hold on to a ladder.
static func climb(player: DemoPlayer, wish: Vector3) -> bool:
	if not is_at_ladder(player):
		return false
	var facing := Vector3.FORWARD.rotated(Vector3.UP, player.camera.rotation.y)
	var rise := wish.dot(facing) * (-1.0 if player.camera.rotation.x < DOWNWARD_PITCH else 1.0)
	var is_pressing := player.test_move(player.global_transform, wish * REACH)
	if player.is_on_floor() and not (rise > 0.0 and is_pressing):
		return false
	if Input.is_action_pressed(&"jump") and not wish:
		player.velocity = -facing * LETTING_GO_SPEED
	elif rise < 0.0:
		player.velocity = (wish.slide(facing) + Vector3.UP * rise) * SPEED
	else:
		player.velocity = (wish + Vector3.UP * rise) * SPEED
	player.move_and_slide()
	return true
