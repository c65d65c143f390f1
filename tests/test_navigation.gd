extends "res://tests/test_case.gd"
## Bakes the demo's level as docs/building.md says, and has an agent lead the player over it.

const PLAYER := preload("res://player/player.tscn")

const CRYPT := Vector3(-28, -3, 0)
const STOREROOM := Vector3(20.5, 0, -0.5)
const QUAY := Vector3(0, 3, 18)
## Leaves out the open sea, whose mesh takes seconds to bake.
const CASTLE := AABB(Vector3(-36, -4, -26), Vector3(68, 12, 48))
## Frames that one walk may take.
const TIMEOUT_FRAMES := 1500

var _map_3d: HammeriteMap3D
var _player: DemoPlayer
var _agent: NavigationAgent3D


func _ready() -> void:
	_map_3d = HammeriteMap3D.new()
	_map_3d.settings.texture_dirs = DemoOptions.new([]).texture_dirs
	add_child(_map_3d)
	_player = PLAYER.instantiate()
	add_child(_player)
	_player.teleport(CRYPT)
	_agent = NavigationAgent3D.new()
	# The baked surface lies two cells over the floor.
	_agent.path_height_offset = 0.25
	_agent.path_desired_distance = 0.6
	_player.add_child(_agent)


func _exit_tree() -> void:
	Input.action_release(&"move_forward")
	var usual: float = ProjectSettings.get_setting("navigation/3d/default_cell_height")
	NavigationServer3D.map_set_cell_height(get_viewport().world_3d.navigation_map, usual)


func test_an_agent_crosses_a_bake_of_the_colliders() -> void:
	await _cross(NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS)


func test_an_agent_crosses_a_bake_of_the_meshes() -> void:
	await _cross(NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES)


func _cross(source: NavigationMesh.ParsedGeometryType) -> void:
	check_eq(_map_3d.load_map(DemoOptions.DEMO_LEVEL), OK, _map_3d.error)
	await _bake(source)
	# Up the crypt's stairs, round the fountain, and through doors that were shut in the bake.
	var walked := await _walk_to(STOREROOM)
	walked += await _walk_to(QUAY)
	check(walked > 70.0, "walked %.1f m" % walked)


func _bake(source: NavigationMesh.ParsedGeometryType) -> void:
	_map_3d.get_node("worldspawn").add_to_group(&"walkable")
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = source
	mesh.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
	mesh.geometry_source_group_name = &"walkable"
	mesh.cell_height = 0.125
	mesh.agent_height = 1.75
	mesh.agent_radius = 0.75
	mesh.agent_max_climb = 0.5
	mesh.filter_baking_aabb = CASTLE
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	var map := region.get_navigation_map()
	NavigationServer3D.map_set_cell_height(map, mesh.cell_height)
	region.bake_navigation_mesh(false)
	check(mesh.get_polygon_count() > 0)
	# The server takes the region in on a thread, after no fixed count of frames.
	while mesh.get_polygon_count() > 0:
		await physics_frames(1)
		if NavigationServer3D.map_get_iteration_id(map) > 0:
			if NavigationServer3D.map_get_closest_point_owner(map, CRYPT) == region.get_rid():
				return


## Returns the distance walked, in metres.
func _walk_to(goal: Vector3) -> float:
	_agent.target_position = goal
	var walked := 0.0
	Input.action_press(&"move_forward", 0.6)
	for _frame in TIMEOUT_FRAMES:
		var before := _player.global_position
		var way := _agent.get_next_path_position() - before
		if _agent.is_navigation_finished():
			break
		_player.look(atan2(-way.x, -way.z), 0.0)
		await physics_frames(1)
		walked += before.distance_to(_player.global_position)
	Input.action_release(&"move_forward")
	check_near(_player.global_position, goal, _agent.target_desired_distance)
	check(_player.is_on_floor())
	return walked
