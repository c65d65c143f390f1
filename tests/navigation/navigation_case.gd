extends "res://tests/map_case.gd"
## What tests of navigation share. Points are in map units, unless they are said to be global.

## A bake that has not ended by now never will.
const TIMEOUT_MSEC := 30000
const WEST := Vector3(-200, 0, 0)
const EAST := Vector3(200, 0, 0)

var level: HammeriteMap3D


static func agent() -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.cell_height = 0.125
	mesh.agent_height = 1.75
	mesh.agent_radius = 0.5
	mesh.agent_max_climb = 0.5
	return mesh


## A sealed map of two rooms, with a doorway between them at the origin.
static func two_rooms(brushes := "") -> String:
	var walls := "".join(room(Vector3(-256, -128, 0), Vector3(256, 128, 256)))
	walls += box(Vector3(-8, -128, 0), Vector3(8, -48, 256))
	walls += box(Vector3(-8, 48, 0), Vector3(8, 128, 256))
	return world(walls + brushes) + entity_text("info_player_start", {origin = "-200 0 24"})


static func doorway(texture := "wall") -> String:
	return box(Vector3(-4, -48, 0), Vector3(4, 48, 128), texture)


func new_level(mesh := agent()) -> HammeriteMap3D:
	if level:
		level.free()
	level = new_map_3d()
	level.settings.navigation_mesh = mesh
	return level


func build(text: String, mesh := agent()) -> void:
	build_text(text, new_level(mesh))
	await settle()


## Waits until paths follow the level.
func settle() -> void:
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while level.is_navigation_out_of_date() and Time.get_ticks_msec() < deadline:
		await _pause()
	check(not level.is_navigation_out_of_date(), "the mesh is made")


## Waits for the signal alone, so that the level has to notice a change by itself.
func updated() -> void:
	var heard := []
	level.navigation_updated.connect(heard.append.bind(true), CONNECT_ONE_SHOT)
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while not heard and Time.get_ticks_msec() < deadline:
		await _pause()
	check(heard, "navigation_updated is emitted")


func global(point: Vector3) -> Vector3:
	return level.global_transform * (Vector3(point.y, point.z, point.x) / 32)


func navigation_map() -> RID:
	return level.get_world_3d().navigation_map


## Returns global points.
func path(from: Vector3, to: Vector3) -> PackedVector3Array:
	return NavigationServer3D.map_get_path(navigation_map(), global(from), global(to), true)


func connects(from := WEST, to := EAST) -> bool:
	var points := path(from, to)
	return points and points[-1].distance_to(global(to)) < 0.3


func is_on_mesh(point: Vector3) -> bool:
	var nearest := NavigationServer3D.map_get_closest_point(navigation_map(), global(point))
	return nearest.distance_to(global(point)) < 0.3


func mesh_vertices() -> PackedVector3Array:
	return level.get_navigation_region().navigation_mesh.vertices


func links() -> Array[Node]:
	return level.get_navigation_region().get_children()


func node(targetname: String) -> Node3D:
	return level.find_entity_nodes(targetname)[0]


## Leaves the cores to the bake.
func _pause() -> void:
	OS.delay_msec(1)
	await get_tree().process_frame
