extends "res://tests/map_case.gd"
## Quake 3's shaders, Source's materials, and the archives that hold them.

const Files := preload("other_games.gd")


func test_a_shader_says_what_is_drawn_and_what_is_solid() -> void:
	var bodies := {
		"a/wall": "surfaceparm metalsteps; qer_editorimage small; { map big; rgbGen vertex }",
		"a/fence": "surfaceparm nodraw; surfaceparm nonsolid; surfaceparm playerclip",
		"a/haze": "surfaceparm nonsolid; cull none; { map big; blendFunc add }",
		"a/pool": "surfaceparm slime; { map big; blendFunc blend }",
	}
	var images := {"big.png": png(Vector2i(64, 64)), "small.png": png(Vector2i(16, 16))}
	var level := _build(images.merged({"scripts/a.shader": Files.shaders(bodies)}), bodies.keys())
	await physics_frames()
	check_eq([level.warnings, surface_named(level, "a/fence")], [[], {}])
	check_eq([0, 2, 4].map(func(x): return ray_down(x + 0.5, 0.5).is_empty()), [false, false, true])
	check_eq(level.get_contents_at(Vector3(6.5, 0.5, 0.5)), &"slime")
	var wall := surface_named(level, "a/wall")
	var widths := Array(wall.arrays[Mesh.ARRAY_TEX_UV]).map(func(uv): return absf(uv.y))
	check_eq([wall.material.albedo_texture.get_width(), widths.max()], [64, 2.0])
	var haze: StandardMaterial3D = surface_named(level, "a/haze").material
	check_eq(haze.blend_mode, BaseMaterial3D.BLEND_MODE_ADD)
	check_eq(haze.cull_mode, BaseMaterial3D.CULL_DISABLED)
	check_eq(level.get_surface_at(Vector3(0.5, 1, 0.5), Vector3.UP).type, &"metal")


func test_a_source_material_gives_its_images_and_its_size() -> void:
	var contents := {
		"materials/a/wall.vmt": "LightmappedGeneric { $basetexture a/b $bumpmap a/n $selfillum 1 }",
		"materials/a/b.vtf": Files.vtf(8, Color(1, 0, 0, 0.2)),
		"materials/a/n.vtf": Files.vtf(4, Color(0.5, 0.2, 1)),
		"materials/a/bad.vmt": "LightmappedGeneric { $basetexture a/short }",
		"materials/a/short.vtf": Files.vtf(8, Color.RED).slice(0, 99),
	}
	var level := _build(contents, ["A/WALL", "a/bad"])
	var material: StandardMaterial3D = surface_named(level, "A/WALL").material
	check_near(material.emission_texture.get_image().get_pixel(0, 0).r, 0.2, 0.01)
	check_near(material.normal_texture.get_image().get_pixel(0, 0).g, 0.8, 0.01)
	check_eq(material.albedo_texture.get_width(), 8)
	check_has(level.warnings, "a.pk3/materials/a/short.vtf:0: is cut short")


func test_a_games_own_material_wins() -> void:
	var bodies := {"grass_rock": "{ map $whiteimage; blendFunc add; tcMod scroll 1 1 }"}
	var level := new_map_3d()
	level.settings.texture_dirs = ["res://level/textures"]
	write_file("scripts/a.shader", Files.shaders(bodies))
	build_text(world(cube(Vector3.ZERO, "grass_rock")), level)
	var material: Material = surface_named(level, "grass_rock").material
	check_eq(material.resource_path, "res://level/textures/grass_rock.tres")


func test_shaders_light_a_bake_in_the_colour_of_their_image() -> void:
	var contents := {"scripts/a.shader": Files.shaders({"lamp": "q3map_surfacelight 900"})}
	contents["lamp.png"] = png(Vector2i(4, 4), Color(0, 0.2, 0))
	var level := _build(contents, ["lamp", "wall"])
	check_eq(level.bake_lighting(), OK, level.error)
	var light := level.sample_light(Vector3(1.6, 0.5, 0.5), Vector3.LEFT)
	check(light.g > 0.1 and light.r < 0.001, str(light))


func test_a_bake_with_no_light_says_so_and_leaves_the_level_visible() -> void:
	var level := build_text(world(cube()))
	check_eq(level.bake_lighting(), OK)
	check_has(level.warnings, "the map has no light")
	check_near(level.sample_light(Vector3(0.5, 1.2, 0.5), Vector3.UP), Color.WHITE, 0.02)


func test_a_downloaded_archive_cannot_unpack_past_the_budget() -> void:
	var level := new_map_3d()
	var padding := PackedByteArray()
	padding.resize(80_000)
	var image := png(Vector2i.ONE) + padding
	Files.write_pk3(write_file("a.pk3", ""), {"a.png": image, "b.png": image})
	level.settings.max_file_bytes = 100_000
	var path := write_file("level.map", world(cube(Vector3.ZERO, "a") + cube(Vector3.ONE, "b")))
	expect_error("max_file_bytes")
	check(level.load_map(path) != OK)
	check_has(level.error, "a.pk3/b.png")


func test_the_layers_of_terrain_count_against_the_budget() -> void:
	var contents := {"scripts/a.shader": Files.shaders({"land": "q3map_terrain"})}
	for index in 8:
		contents["scripts/a.shader"] += Files.shaders({"hill_%d" % index: "{ map one }"})
	Files.write_pk3(write_file("a.pk3", ""), contents.merged({"one.png": png(Vector2i(64, 64))}))
	var keys := {"_indexmap": "one.png", "_layers": "8", "_shader": "hill"}
	var text := world() + entity_text("func_group", keys, cube(Vector3.ZERO, "land"))
	var level := new_map_3d()
	level.settings.max_pixels = 20_000
	expect_error("max_pixels")
	check(level.load_map(write_file("level.map", text)) != OK)


func test_a_map_that_is_saved_elsewhere_takes_its_archive_along() -> void:
	var level := _build({"a.png": png(Vector2i.ONE)}, ["a"])
	var folder := write_file("other/empty.txt", "").get_base_dir()
	check_eq(level.save_map(folder + "/copy.hmap"), OK, level.error)
	check(FileAccess.file_exists(folder + "/a.pk3"))


## Puts an archive beside the map, and a cube of each texture at every second metre.
func _build(contents: Dictionary, textures: Array) -> HammeriteMap3D:
	Files.write_pk3(write_file("a.pk3", ""), contents)
	var brushes := ""
	for index in textures.size():
		brushes += cube(Vector3(2 * index, 0, 0), textures[index])
	return build_text(world(brushes))
