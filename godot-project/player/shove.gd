class_name DemoShove
## Pushes the rigid bodies that the player walks into, which a CharacterBody3D does not do.

## Metres a second.
const SPEED := 3.5
## Newtons; friction holds a body of more than about 300 kg against it.
const STRENGTH := 3000.0


## Call it after move_and_slide(). `wish` is the way that the player is trying to go.
static func push_touched(player: DemoPlayer, wish: Vector3, delta: float) -> void:
	var pushed: Array[RigidBody3D] = []
	var way := wish.normalized()
	for index in player.get_slide_collision_count():
		var collision := player.get_slide_collision(index)
		var body := collision.get_collider() as RigidBody3D
		var is_ahead := collision.get_normal().dot(way) < -0.3
		if body and is_ahead and body not in pushed:
			pushed.append(body)
			var lacking := maxf(SPEED - body.linear_velocity.dot(way), 0.0)
			body.apply_central_impulse(way * minf(lacking * body.mass, STRENGTH * delta))
