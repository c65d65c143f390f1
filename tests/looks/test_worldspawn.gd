extends "res://tests/looks/looks_case.gd"
## Liquids and the sky, as far as they can be checked without drawing.

const LIQUIDS := ["*water", "*lava", "*slime", "*teleport"]


static func _pools() -> String:
	var brushes := ""
	for index in LIQUIDS.size():
		brushes += cube(Vector3(index * 2, 0, 0), LIQUIDS[index])
	return brushes


static func _opacities(map_3d: HammeriteMap3D) -> Array:
	var opacity := func(texture: String) -> float:
		return snappedf(material_of(map_3d, texture).get_shader_parameter("albedo_color").a, 0.1)
	return LIQUIDS.map(opacity).map(func(it: float): return roundi(it * 10))


func _write_sky(stem: String, size := 4) -> void:
	for side in ["rt", "lf", "ft", "bk", "up", "dn"]:
		write_file("%s%s.png" % [stem, side], png(Vector2i(size, size)))


func test_each_liquid_has_its_opacity_and_follows_edits() -> void:
	var map_3d := build_text(world(_pools()))
	check_eq(_opacities(map_3d), [10, 10, 10, 10])
	check(not "ALPHA" in material_of(map_3d, "*water").shader.code)
	var keys := map_3d.map.entities[0]
	keys.set_property("wateralpha", 0.6)
	await frames()
	check_eq(_opacities(map_3d), [6, 6, 6, 6])
	check_has(material_of(map_3d, "*water").shader.code, "ALPHA")
	keys.set_property("_lavaalpha", 0.3)
	keys.set_property("_slimealpha", 0.4)
	keys.set_property("telealpha", 0.2)
	await frames()
	check_eq(_opacities(map_3d), [6, 3, 4, 2])


func test_an_entitys_alpha_replaces_that_of_its_liquid() -> void:
	var pool := entity_text("func_illusionary", {"alpha": 0.8}, _pools())
	check_eq(_opacities(build_text(world("", {"_wateralpha": 0.5}) + pool)), [8, 8, 8, 8])


func test_a_game_can_keep_its_liquids_still() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.liquids_ripple = false
	check_near(opacity_of(build_text(world(_pools(), {"_wateralpha": 0.5}), map_3d)), 0.5, 0.01)


func test_a_games_override_outlasts_an_edit() -> void:
	var map_3d := build_text(world(cube(Vector3.ZERO, "*water")))
	var own := StandardMaterial3D.new()
	surfaces(map_3d)[0].instance.set_surface_override_material(0, own)
	map_3d.map.entities[0].set_property("_wateralpha", 0.5)
	await frames()
	check_eq(material_of(map_3d), own)


func test_a_sky_is_found_where_each_game_keeps_it() -> void:
	write_file("sky1.png", png(Vector2i(4, 4)))
	var places := {
		"gfx/env/a_": {"_sky": "a_"},
		"env/b": {"sky": "B"},
		"skybox/c": {"skyname": "c"},
		"env/d/d_": {"_skybox": "env/d/d"},
		"gfx/env/desert": HALF_LIFE,
	}
	for stem: String in places:
		_write_sky(stem)
		var map_3d := build_text(world(cube(Vector3.ZERO, "sky1"), places[stem]))
		check_eq(map_3d.warnings, PackedStringArray(), stem)
		check(material_of(map_3d).get_shader_parameter("up") is Texture2D, stem)


func test_a_sky_follows_edits_and_is_missed_once() -> void:
	write_file("sky1.png", png(Vector2i(4, 4)))
	_write_sky("day")
	var map_3d := build_text(world(cube(Vector3.ZERO, "sky1"), {"sky": "lost"}))
	check_has(map_3d.warnings, '"lostrt" is missing')
	var plain := material_of(map_3d)
	map_3d.map.entities[0].set_property("sky", "day")
	await frames()
	check(material_of(map_3d) != plain)
	map_3d.map.entities[0].set_property("sky", "")
	await frames()
	check_eq(material_of(map_3d), plain)
	check_eq(build_text(world("", HALF_LIFE)).warnings, PackedStringArray(), "it named none")


func test_a_sky_keeps_to_the_trust_and_the_budget() -> void:
	_write_sky("outside")
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(write_file("maps/a.map", world("", {"sky": "../outside"}))), OK)
	check_has(map_3d.warnings, "is missing")
	_write_sky("large", 64)
	map_3d.settings.max_pixels = 64 * 64 * 5
	expect_error("max_pixels")
	check(map_3d.load_map(write_file("a.map", world("", {"sky": "large"}))) != OK)
	check_has(map_3d.error, "max_pixels")


func test_a_save_elsewhere_takes_the_images_along() -> void:
	_write_sky("day")
	for texture in ["+0button", "+abutton", "stain"]:
		write_file(texture + ".png", png(Vector2i(4, 4)))
	var text := world("", {"sky": "day"}) + entity_text("infodecal", {"texture": "stain"})
	var map_3d := build_text(text + entity_text("func_wall", {}, cube(Vector3.ZERO, "+0button")))
	var folder := write_file("other/keep", "").get_base_dir()
	check_eq(map_3d.save_map(folder.path_join("copy.map")), OK, map_3d.error)
	for file in ["dayup.png", "+abutton.png", "stain.png"]:
		check(FileAccess.file_exists(folder.path_join(file)), file)
