class_name DemoSpawn
## Chooses where the player starts.

## The classname patterns to try, best first. Any other point entity is at least likely to be
## indoors.
const STARTS: Array[String] = [
	"info_player_start",
	"info_player_deathmatch",
	"info_player_coop",
	"info_player_team*",
	"info_player_*terrorist",
	"team_*spawn",
	"team_ctf_*player",
	"info_player_*",
	"*",
]

## In metres. Some games put a start on the floor itself, where a ray could miss the floor.
const RAY_LIFT := 0.25
const RAY_LENGTH := 200.0
## In metres. A ray that runs down the edge of a brush may report the brush's side, and not its top.
const OFF_GRID := Vector3(0.013, 0.0, 0.007)
## The heights above the floor to try, in metres. On a slope or a stair, a box must stand higher
## than the point under its centre.
const CLEARANCES: Array[float] = [0.01, 0.15, 0.3, 0.6]
## How many columns are searched on each side of the middle, if no entity is a usable start.
const GRID_RADIUS := 6
const MAX_FLOORS := 32


## Moves the player to its start, and returns a description of that start.
static func place_player(player: DemoPlayer, map_3d: HammeriteMap3D) -> String:
	var points := map_3d.map.entities.filter(_is_point)
	for pattern in STARTS:
		for entity: HammeriteEntity in points:
			var node := map_3d.get_entity_node(entity) as Node3D
			if node and entity.classname.matchn(pattern) and _stand_at(player, node):
				return entity.classname
	var bounds := DemoLevelStats.bounds(map_3d)
	if _stand_within(player, bounds):
		var from_middle := player.global_position - bounds.get_center()
		player.look(atan2(from_middle.x, from_middle.z), 0.0)
		return "a floor near the middle"
	player.flying = true
	player.teleport(bounds.get_center() + Vector3.BACK * (bounds.size.length() + 2.0))
	player.look(0.0, 0.0)
	return "a viewpoint, flying, as there is no floor"


static func _is_point(entity: HammeriteEntity) -> bool:
	return entity.get_brush_count() == 0 and not entity.get_property_text("origin").is_empty()


static func _stand_at(player: DemoPlayer, node: Node3D) -> bool:
	for offset: Vector3 in [Vector3.ZERO, OFF_GRID]:
		var hit := _cast(
			player, node.global_position + offset + Vector3.UP * RAY_LIFT, Vector3.DOWN
		)
		if hit and _stand_on(player, hit):
			player.look(node.global_rotation.y, 0.0)
			return true
	return false


## Prefers a floor under a ceiling, since the top of a sealed map is its outside.
static func _stand_within(player: DemoPlayer, bounds: AABB) -> bool:
	var floors: Array[Dictionary] = []
	for cell in _cells_from_middle():
		var across := Vector3(cell.x, 0.0, cell.y) / (2 * GRID_RADIUS + 1)
		var top := bounds.get_center() + (across + Vector3.UP * 0.5) * bounds.size
		floors.append_array(_floors_under(player, top + Vector3.UP))
	for hit in floors:
		if _cast(player, hit.position + Vector3.UP, Vector3.UP) and _stand_on(player, hit):
			return true
	return floors.any(func(hit: Dictionary) -> bool: return _stand_on(player, hit))


static func _cells_from_middle() -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for x in range(-GRID_RADIUS, GRID_RADIUS + 1):
		for y in range(-GRID_RADIUS, GRID_RADIUS + 1):
			cells.append(Vector2i(x, y))
	cells.sort_custom(func(a: Vector2i, b: Vector2i) -> bool: return a.length() < b.length())
	return cells


static func _floors_under(player: DemoPlayer, top: Vector3) -> Array[Dictionary]:
	var floors: Array[Dictionary] = []
	var hit := _cast(player, top, Vector3.DOWN)
	while hit and floors.size() < MAX_FLOORS:
		floors.append(hit)
		hit = _cast(player, hit.position + Vector3.DOWN * RAY_LIFT, Vector3.DOWN)
	return floors


static func _stand_on(player: DemoPlayer, hit: Dictionary) -> bool:
	if not player.can_stand_on(hit.normal):
		return false
	for clearance in CLEARANCES:
		var feet: Vector3 = hit.position + Vector3.UP * clearance
		if player.fits_at(feet):
			player.teleport(feet)
			return true
	return false


static func _cast(player: DemoPlayer, from: Vector3, direction: Vector3) -> Dictionary:
	var to := from + direction * RAY_LENGTH
	var ray := PhysicsRayQueryParameters3D.create(from, to, player.collision_mask)
	ray.exclude = [player.get_rid()]
	# The inside of a closed patch or displacement does not count as a floor.
	ray.hit_back_faces = false
	return player.get_world_3d().direct_space_state.intersect_ray(ray)
