@tool
extends "res://tests/godot_editor/editor_case.gd"
## The Godot editor makes a navigation mesh only to save it.


func test_a_saved_map_has_its_mesh_in_the_cache() -> void:
	var ground := box(Vector3(-256, -256, -16), Vector3(256, 256, 0))
	var level := await open_level(world(ground) + entity_text("func_door", {}, cube()))
	var sizes := []
	for mesh: NavigationMesh in [null, NavigationMesh.new()]:
		level.settings.navigation_mesh = mesh
		level.build()
		await frames()
		check_eq(level.save_map(folder + "saved.hmap", true), OK)
		sizes.append(FileAccess.get_file_as_bytes(folder + "saved.hcache").size())
	check(sizes[1] > sizes[0] + 50, str(sizes))
	check_eq(level.get_navigation_region(), null)
