extends "res://tests/render/render_case.gd"
## What Quake 3's shaders and Source's materials look like.

const Files := preload("../other_games.gd")


func test_stages_blend_glow_and_move_before_a_sky_box() -> void:
	var bodies := {
		"sky": "skyParms env/day - -",
		"added": "surfaceparm trans; { map red; blendFunc add; tcMod rotate 90 }",
		"glowing": "{ map $lightmap } { map red } { map green; blendFunc add; tcMod scroll 1 0 }",
		"holes": "{ map clear; alphaFunc GE128; tcMod scroll 1 0 }",
	}
	var contents := {
		"scripts/a.shader": Files.shaders(bodies), "clear.png": png(Vector2i.ONE, Color.TRANSPARENT)
	}
	contents.merge({"red.png": png(Vector2i.ONE), "green.png": png(Vector2i.ONE, Color.GREEN)})
	for side in ["rt", "lf", "bk", "ft", "up", "dn"]:
		contents["env/day_%s.png" % side] = png(Vector2i.ONE, Color.BLUE)
	var blended := "WorldVertexTransition { $basetexture a $basetexture2 red $selfillum 1 }"
	contents["materials/two.vmt"] = blended
	contents["materials/a.vtf"] = Files.vtf(4, Color(1, 1, 0, 0.98))
	Files.write_pk3(write_file("a.pk3", ""), contents)
	var brushes := box(Vector3(-96, -512, -512), Vector3(-64, 512, 512), "sky")
	var textures := ["added", "glowing", "holes", "two"]
	for index in textures.size():
		brushes += cube(Vector3(2 * index - 3.5, -0.5, 0), textures[index])
	check_eq(build_text(world(brushes)).warnings, [])
	var image := await picture(Vector3(0, 0, 7), Vector3.ZERO, "shaders")
	var expected := [Color.MAGENTA, Color.GREEN, Color.BLUE, Color.YELLOW]
	for index in textures.size():
		check_near(
			color_at(image, Vector3(2 * index - 3, 0, 1)), expected[index], 0.1, textures[index]
		)


func test_an_index_map_chooses_the_textures_of_terrain() -> void:
	var index_map := Image.create(4, 1, false, Image.FORMAT_L8)
	index_map.fill_rect(Rect2i(2, 0, 2, 1), Color.WHITE)
	var contents := {
		"scripts/a.shader": Files.shaders({"land": "q3map_terrain; surfaceparm nodraw"})
	}
	contents["index.png"] = index_map.save_png_to_buffer()
	contents.merge(
		{"hill_0.png": png(Vector2i(4, 4)), "hill_1.png": png(Vector2i(8, 8), Color.GREEN)}
	)
	Files.write_pk3(write_file("a.pk3", ""), contents)
	var keys := {"_indexmap": "index.png", "_layers": "2", "_shader": "hill"}
	var land := box(Vector3(-96, -96, -8), Vector3(96, 96, 0), "land")
	var level := build_text(world("", {"_minlight": "128"}) + entity_text("func_group", keys, land))
	check_eq([level.warnings, level.bake_lighting()], [[], OK])
	var image := await picture(Vector3(0.1, 7, 0), Vector3.ZERO, "terrain")
	var colors := [-2, 2].map(func(z): return color_at(image, Vector3(0, 0, z)))
	check(
		colors[0].r > 0.3 and colors[0].g < 0.05 and colors[1].g > 0.3 and colors[1].r < 0.05,
		str(colors)
	)


func test_a_face_that_is_not_terrain_shows_the_first_texture_of_a_blend() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/render/textures"]
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	build_text(world(cube(Vector3.ZERO, "green_red")), map_3d)
	var middle := Vector3(0.5, 0.5, 1)
	var image := await picture(middle + Vector3.BACK, middle, "plain-blend")
	check_near(color_at(image, middle), Color.GREEN, 0.1)


func test_lt128_keeps_what_is_clear_and_cuts_out_what_is_opaque() -> void:
	var bodies := {"kept": "{ map clear; alphaFunc LT128 }", "cut": "{ map red; alphaFunc LT128 }"}
	var contents := {"scripts/a.shader": Files.shaders(bodies), "red.png": png(Vector2i.ONE)}
	contents["clear.png"] = png(Vector2i.ONE, Color(0, 1, 0, 0.2))
	Files.write_pk3(write_file("a.pk3", ""), contents)
	build_text(world(cube(Vector3(-1.5, -0.5, 0), "kept") + cube(Vector3(0.5, -0.5, 0), "cut")))
	var image := await picture(Vector3(0, 0, 3), Vector3.ZERO, "lt128")
	check_near(color_at(image, Vector3(-1, 0, 1)), Color.GREEN, 0.1)
	check_near(color_at(image, Vector3(1, 0, 1)), Color.BLACK, 0.1)
