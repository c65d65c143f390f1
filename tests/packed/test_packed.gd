extends "res://tests/map_case.gd"
## Files that Godot would not export by itself. It does not even see those in `ignored/`.

const LEVEL := "res://tests/packed/level.map"


func _load() -> HammeriteMap3D:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/packed/wads"]
	check_eq(map_3d.load_map(LEVEL), OK, map_3d.error)
	return map_3d


func test_a_map_finds_its_wads_palettes_images_and_instances() -> void:
	var map_3d := _load()
	check_eq(map_3d.warnings, [])
	var colors := {"named": Color.GREEN, "spare": Color.BLUE, "ignored/raw": Color.RED}
	for texture in colors:
		var image: Image = surface_named(map_3d, texture).material.albedo_texture.get_image()
		check_near(image.get_pixel(0, 0), colors[texture], 0.01, texture)


func test_a_map_finds_the_shader_and_the_image_that_it_uses_of_an_archive() -> void:
	var map_3d := new_map_3d()
	check_eq([map_3d.load_map("res://tests/packed/archived.map"), map_3d.warnings], [OK, []])
	var image: Image = surface_named(map_3d, "moss").material.albedo_texture.get_image()
	check_near(image.get_pixel(0, 0), Color.GREEN, 0.01)


func test_a_map_is_a_resource_with_its_bake() -> void:
	var map_3d := new_map_3d()
	map_3d.map = load(LEVEL)
	await frames()
	check(map_3d.map.trusted and map_3d.has_baked_light())
	check(map_3d.sample_light(Vector3(2, 1, 1), Vector3.UP).r > 0.1)


func test_a_map_is_edited_baked_and_saved_for_the_player() -> void:
	var map_3d := _load()
	map_3d.map.remove_entity(map_3d.map.entities[2])
	map_3d.map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.UP, Vector3.ONE), "spare"))
	check_eq(map_3d.bake_lighting(), OK)
	for path in ["user://packed.map", "user://packed.hmap"]:
		check_eq([map_3d.save_lighting(path), map_3d.save_map(path), map_3d.warnings], [OK, OK, []])
		var other := new_map_3d()
		other.settings = map_3d.settings
		other.settings.wad_paths = ["res://tests/packed/ignored/named.wad"]
		check_eq(other.load_map(path), OK, other.error)
		check_near(drawn_area(other), drawn_area(map_3d))
		check(other.has_baked_light() and not other.is_light_out_of_date(), path)


func test_a_damaged_bake_is_ignored() -> void:
	var bake := FileAccess.get_file_as_bytes(LEVEL + ".hlight")
	write_file("level.map.hlight", bake.slice(0, bake.size() / 2))
	var map_3d := build_text(world(cube()))
	check_has(map_3d.warnings, "level.map.hlight:0: the baked light is not used")
	check(not map_3d.has_baked_light())


func test_loading_a_broken_map_fails() -> void:
	expect_error("broken.map:")
	expect_error("Failed loading resource")
	check_eq(load(write_file("broken.map", world(cube()).left(-30))), null)
