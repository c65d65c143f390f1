extends SceneTree
## Builds a floor in a project that holds nothing but the unzipped addon, and stands a ray on it.

const MAP := """{
"classname" "worldspawn"
{
( -64 0 0 ) ( -64 1 0 ) ( -64 0 1 ) floor 0 0 0 1 1
( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) floor 0 0 0 1 1
( 0 -64 0 ) ( 0 -64 1 ) ( 1 -64 0 ) floor 0 0 0 1 1
( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) floor 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) floor 0 0 0 1 1
( 0 0 32 ) ( 0 1 32 ) ( 1 0 32 ) floor 0 0 0 1 1
}
}
"""


func _initialize() -> void:
	await process_frame
	printerr("@@test begin the_package_builds_a_map_in_an_empty_project")
	var problem := await _build()
	if problem != "none":
		printerr("@@test fail ", problem)
	printerr("@@test end")
	printerr("@@test done")
	quit()


## A script error answers "", so success has a word of its own.
func _build() -> String:
	var file := FileAccess.open("user://floor.map", FileAccess.WRITE)
	file.store_string(MAP)
	file.close()
	var map_3d := HammeriteMap3D.new()
	root.add_child(map_3d)
	if map_3d.load_map("user://floor.map") != OK:
		return map_3d.error
	if map_3d.find_children("*", "MeshInstance3D", true, false).is_empty():
		return "nothing is drawn"
	await physics_frame
	await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(Vector3(0, 5, 0), Vector3(0, -5, 0))
	var hit := map_3d.get_world_3d().direct_space_state.intersect_ray(ray)
	if hit.is_empty() or absf(hit.position.y - 1.0) > 0.01:
		return "the floor is not solid at a height of 1 m: %s" % hit
	return "none"
