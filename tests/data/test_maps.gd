extends "res://tests/map_case.gd"
## Maps as data files.


func test_a_map_is_saved_and_loaded_at_its_own_scale() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.units_per_meter = 16
	build_text(world(cube()) + entity_text("odd", {"targetname": "a", "out.x": "b,c"}), map_3d)
	map_3d.map.custom_data = {
		"z": 1.0, &"a": [Vector3.ONE, Gradient.new()], "e": map_3d.map.entities[1]
	}
	map_3d.map.entities[1].set_property("tint", Color(2, 0, 0))
	var path := write_file("level.hmap", "")
	check_eq(map_3d.save_map(path), OK)
	var other := new_map_3d()
	check_eq(other.load_map(path), OK)
	check_near(drawn_bounds(other).size, Vector3.ONE * 2)
	check_eq(other.map.custom_data.e, other.map.entities[1])
	check_eq(other.map.entities[1].get_property("tint"), Color(2, 0, 0))
	check_eq(HammeriteDataFile.to_text(other.map), HammeriteDataFile.to_text(map_3d.map))
	check_eq(HammeriteDataFile.MAP_EXTENSION, "hmap")


func test_duplicates_are_whole_and_apart() -> void:
	var map := read_text(world(cube()) + entity_text("odd"))
	map.entities[1].set_property("count", 3)
	var copy: HammeriteMap = map.duplicate()
	copy.entities[0].remove_brush(copy.entities[0].get_brush(0))
	check_eq([map.entities[0].get_brush_count(), copy.entities[1].get_property("count")], [1, 3])
	var entity: HammeriteEntity = map.entities[0].duplicate()
	check_eq([entity.classname, entity.get_brush_count()], ["worldspawn", 1])
