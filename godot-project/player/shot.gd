class_name DemoShot
## An instant shot, for the doors, buttons and triggers that open to damage.

const DAMAGE := 25.0
## In metres.
const RANGE := 100.0


## Calls the input `take_damage` on what [param player] is looking at.
static func fire(player: DemoPlayer) -> void:
	var from := player.camera.global_position
	var to := from - player.camera.global_basis.z * RANGE
	var mask := player.collision_mask & ~DemoPlayer.CLIP_LAYER
	var ray := PhysicsRayQueryParameters3D.create(from, to, mask)
	ray.exclude = [player.get_rid()]
	var hit: Object = player.get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	if player.map_3d and hit and hit.has_method(&"take_damage"):
		player.map_3d.fire_input(hit, "take_damage", [DAMAGE, player], player)
