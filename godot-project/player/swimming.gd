class_name DemoSwimming
## Moves the player through water, slime and lava, as Quake does.

## In metres above the feet. The player swims when a liquid reaches this high.
const WAIST_HEIGHT := 28.0 / 32.0
## The speeds are in metres per second.
const SPEED := 224.0 / 32.0
const SINKING_SPEED := 30.0 / 32.0
const LEAP_SPEED := 300.0 / 32.0
## In metres per second squared.
const ACCELERATION := 30.0
## In metres. The player can leap out onto a bank that is this high above the feet.
const BANK_HEIGHT := 56.0 / 32.0
## In metres. A bank must be this near.
const BANK_DISTANCE := 0.25
const LIQUIDS: Array[StringName] = [&"water", &"slime", &"lava"]


static func is_in_liquid(map_3d: HammeriteMap3D, point: Vector3) -> bool:
	return is_instance_valid(map_3d) and map_3d.get_contents_at(point) in LIQUIDS


static func can_swim(player: DemoPlayer) -> bool:
	return is_in_liquid(player.map_3d, player.global_position + Vector3.UP * WAIST_HEIGHT)


## [param wish] is the direction that the player's keys ask for, turned as the camera is.
static func swim(player: DemoPlayer, wish: Vector3, delta: float) -> void:
	wish.y += Input.get_axis(&"sink", &"jump")
	var goal := wish.limit_length() * SPEED if wish else Vector3.DOWN * SINKING_SPEED
	player.velocity = player.velocity.move_toward(goal, ACCELERATION * delta)
	var is_head_out := not is_in_liquid(
		player.map_3d, player.global_position + Vector3.UP * DemoPlayer.EYE_HEIGHT
	)
	if is_head_out and _faces_bank(player, wish):
		player.velocity.y = LEAP_SPEED
	elif is_head_out:
		# Any faster, and the player would jump out of open water.
		player.velocity.y = minf(player.velocity.y, SINKING_SPEED)
	var start := player.global_position
	var velocity := player.velocity
	player.move_and_slide()
	if (
		velocity.y < LEAP_SPEED
		and DemoSteps.climb(player, start, velocity.slide(Vector3.UP) * delta)
	):
		player.velocity = velocity


static func _faces_bank(player: DemoPlayer, wish: Vector3) -> bool:
	var ahead := Vector3(wish.x, 0.0, wish.z).normalized() * BANK_DISTANCE
	var raised := player.global_transform.translated(Vector3.UP * BANK_HEIGHT)
	return player.test_move(player.global_transform, ahead) and not player.test_move(raised, ahead)
