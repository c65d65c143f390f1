class_name DemoBodyPusher
## Pushes the rigid bodies that the player walks into, which a CharacterBody3D does not do.

## The speed that a pushed body is brought up to, in metres per second.
const SPEED := 3.5
## In newtons. Friction holds a body of more than about 300 kg against this force.
const STRENGTH := 3000.0


## Call this after `move_and_slide()`. [param wish] is the direction in which the player is trying
## to move.
static func push_touched(player: DemoPlayer, wish: Vector3, delta: float) -> void:
	var pushed: Array[RigidBody3D] = []
	var direction := wish.normalized()
	for index in player.get_slide_collision_count():
		var collision := player.get_slide_collision(index)
		var body := collision.get_collider() as RigidBody3D
		var is_ahead := collision.get_normal().dot(direction) < -0.3
		if body and is_ahead and body not in pushed:
			pushed.append(body)
			var missing_speed := maxf(SPEED - body.linear_velocity.dot(direction), 0.0)
			body.apply_central_impulse(
				direction * minf(missing_speed * body.mass, STRENGTH * delta)
			)
