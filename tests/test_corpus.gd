extends "res://tests/map_case.gd"
## Real maps, where the run has them.


func test_every_map_builds_with_what_it_holds() -> void:
	if corpus().is_empty():
		return skip("HAMMERITE_CORPUS is not set")
	var table := FileAccess.open(corpus().path_join("maps/expected.tsv"), FileAccess.READ)
	var columns := table.get_csv_line("\t")
	var count := 0
	while table.get_position() < table.get_length():
		var row := table.get_csv_line("\t")
		var map_3d := new_map_3d()
		map_3d.settings.texture_dirs = [corpus().path_join("maps/textures")]
		check_eq(map_3d.load_map(corpus().path_join("maps").path_join(row[0])), OK, row[0])
		var counts := {"brushes": 0, "patches": 0}
		for entity in map_3d.map.entities:
			counts.brushes += entity.get_brush_count()
			counts.patches += entity.patches.size()
		for column in counts:
			check_eq(counts[column], int(row[columns.find(column)]), row[0] + " " + column)
		var built := map_3d.get_entity_node(map_3d.map.entities[0])
		check(built.mesh_instance != null and not built.shapes.is_empty(), row[0])
		await physics_frames()
		map_3d.free()
		count += 1
	check(count >= 31)


func test_wad_and_png_maps_find_every_texture() -> void:
	if corpus().is_empty():
		return skip("HAMMERITE_CORPUS is not set")
	for file in ["lqdm11.map", "lqdm1.map"]:
		var map_3d := new_map_3d()
		map_3d.settings.texture_dirs = [corpus().path_join("maps/textures")]
		map_3d.load_map(corpus().path_join("maps/valve220").path_join(file))
		check_eq(Array(map_3d.warnings).filter(func(line): return "is missing" in line), [], file)
		check(surfaces(map_3d).size() > 2, file)
