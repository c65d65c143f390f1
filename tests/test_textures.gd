extends "res://tests/map_case.gd"
## From a texture's name to the material on its surface.

const OWN := "res://tests/textures"


## Builds a cube of each texture, and returns the map's node.
func _build(textures: Array, keys := {}, map_3d: HammeriteMap3D = null) -> HammeriteMap3D:
	var brushes := ""
	for index in textures.size():
		brushes += cube(Vector3(index * 2, 0, 0), textures[index])
	return build_text(world(brushes, keys), map_3d)


func _material(map_3d: HammeriteMap3D, texture: String) -> Material:
	return surface_named(map_3d, texture).get("material")


## How many repeats of the texture a face of one metre shows.
func _repeats(map_3d: HammeriteMap3D, texture: String) -> Vector2:
	var uvs: PackedVector2Array = surface_named(map_3d, texture).arrays[Mesh.ARRAY_TEX_UV]
	return (uvs[0] - uvs[2]).abs()


func test_an_image_is_found_in_any_case_and_sizes_the_uvs() -> void:
	write_file("Base/BRICK.png", png(Vector2i(128, 16)))
	var map_3d := _build(["base/Brick", "BASE/brick"])
	check_eq(map_3d.warnings, [])
	check_eq(_material(map_3d, "base/Brick").albedo_texture.get_size(), Vector2(128, 16))
	check_eq(_material(map_3d, "base/Brick"), _material(map_3d, "BASE/brick"))
	check_near(_repeats(map_3d, "base/Brick"), Vector2(0.25, 2))


func test_a_missing_texture_is_a_checker_and_one_warning() -> void:
	var map_3d := _build(["gone", "gone", "GONE"])
	check_eq(map_3d.warnings.size(), 1)
	check_has(map_3d.warnings, 'level.map:4: the texture "gone" is missing')
	check_eq(_material(map_3d, "gone").albedo_texture.get_size(), Vector2(64, 64))


func test_maps_are_found_by_suffix() -> void:
	for file in ["a", "a_normal", "a_roughness", "a_emission", "b_albedo", "b_orm"]:
		write_file(file + ".png", png(Vector2i(4, 4)))
	var map_3d := _build(["a", "b"])
	var a: StandardMaterial3D = _material(map_3d, "a")
	check(a.normal_enabled and a.normal_texture and a.roughness_texture)
	check(a.emission_enabled and a.emission_texture and not a.ao_enabled)
	var b: StandardMaterial3D = _material(map_3d, "b")
	check(b.albedo_texture and b.ao_enabled and b.metallic_texture == b.roughness_texture)
	check_eq(b.metallic_texture_channel, BaseMaterial3D.TEXTURE_CHANNEL_BLUE)


func test_a_template_is_copied_for_each_texture() -> void:
	write_file("a.png", png(Vector2i(4, 4)))
	write_file("a_bump.png", png(Vector2i(8, 8)))
	var template := ShaderMaterial.new()
	template.shader = Shader.new()
	template.shader.code = "shader_type spatial; uniform sampler2D paint; uniform sampler2D bump;"
	var map_3d := new_map_3d()
	map_3d.settings.material_template = template
	map_3d.settings.albedo_uniform = &"paint"
	map_3d.settings.map_patterns = {"bump": "%s_b, %s_bump"}
	var material: ShaderMaterial = _material(_build(["a"], {}, map_3d), "a")
	check(material != template and material.shader == template.shader)
	check_eq(material.get_shader_parameter("paint").get_width(), 4)
	check_eq(material.get_shader_parameter("bump").get_width(), 8)


func test_the_games_own_material_and_imported_image_are_used() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = [OWN]
	_build(["GLASS", "tile"], {}, map_3d)
	check_eq(map_3d.warnings, [])
	check_eq(_material(map_3d, "GLASS"), load(OWN + "/glass.tres"))
	check_near(_repeats(map_3d, "GLASS"), Vector2(4, 4), 0.001, "sized by its own albedo")
	check_eq(
		_material(map_3d, "tile").albedo_texture.get_size(), load(OWN + "/tile.png").get_size()
	)


func test_a_material_outside_the_project_is_never_loaded() -> void:
	write_file("a.tres", '[gd_resource type="StandardMaterial3D" format=3]\n[resource]\n')
	check_has(_build(["a"]).warnings, "is missing")


func test_liquids_cut_outs_and_animations() -> void:
	for file in ["#water", "{fence", "+0lamp", "+1lamp", "+2lamp"]:
		write_file(file + ".png", png(Vector2i(4, 4)))
	var map_3d := _build(["*water", "{fence", "+0lamp"])
	check_eq(map_3d.warnings, [])
	check_eq(_material(map_3d, "*water").cull_mode, BaseMaterial3D.CULL_DISABLED)
	check_eq(_material(map_3d, "{fence").transparency, BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR)
	check_eq(_material(map_3d, "+0lamp").albedo_texture.frames, 3)


func test_sky_is_painted_if_it_has_an_image_and_else_left_open() -> void:
	write_file("sky1.png", png(Vector2i(8, 4)))
	var map_3d := _build(["sky1", "sky2"])
	check_eq(map_3d.warnings, [])
	check(_material(map_3d, "sky1") is ShaderMaterial and _material(map_3d, "sky2") == null)
	check_eq(surface_named(map_3d, "sky1").instance.cast_shadow, 0)


func test_a_wad_is_painted_with_the_palette_beside_it() -> void:
	var palette := PackedByteArray()
	for index in 256:
		palette.append_array([index, 0, 255])
	write_file("gfx/palette.lmp", palette)
	write_file("gfx/Base.wad", wad({"WALL": 51, "lamp": 240}))
	var map_3d := _build(["wall", "lamp"], {"wad": "C:\\quake\\gone.wad;gfx\\base.wad"})
	check_eq(map_3d.warnings, [])
	var wall: StandardMaterial3D = _material(map_3d, "wall")
	check_near(wall.albedo_texture.get_image().get_pixel(3, 3), Color(0.2, 0, 1))
	check(not wall.emission_enabled and _material(map_3d, "lamp").emission_enabled)
	check_near(_repeats(map_3d, "wall"), Vector2(2, 2))


func test_a_bad_or_huge_image_is_a_warning() -> void:
	var huge := png(Vector2i(4, 4))
	huge[17] = 1
	write_file("huge.png", huge)
	write_file("text.png", "not an image at all")
	write_file(
		"misnamed.png", Image.create_empty(8, 8, false, Image.FORMAT_RGB8).save_jpg_to_buffer()
	)
	var map_3d := _build(["huge", "text", "misnamed"])
	check_has(map_3d.warnings, "huge.png:0: is 65540 by 4, and the limit")
	check_has(map_3d.warnings, "text.png:0: is not a PNG")
	check_eq(_material(map_3d, "misnamed").albedo_texture.get_width(), 8)


func test_an_untrusted_map_cannot_leave_its_folder() -> void:
	write_file("secret.png", png(Vector2i(4, 4)))
	var map_3d := new_map_3d()
	map_3d.load_map(write_file("inner/level.map", world(cube(Vector3.ZERO, "../secret"))))
	check_has(map_3d.warnings, "is missing")


func test_a_load_writes_no_file() -> void:
	var folder := write_file("a.png", png(Vector2i(4, 4))).get_base_dir()
	_build(["a"])
	check_eq(DirAccess.get_files_at(folder), ["a.png", "level.map"])
	check_eq(DirAccess.get_directories_at(folder), [])


func test_only_a_wad_makes_any_name_that_begins_with_sky_a_sky() -> void:
	var walls := ["skyscraper_wall", "skylight", "city/sky_blue_tiles"]
	for texture: String in walls:
		write_file(texture + ".png", png(Vector2i(8, 4)))
	write_file("level.wad", wad({"skyblue": 1}))
	var map_3d := _build(walls + ["skyblue", "skybridge"])
	for texture: String in walls + ["skybridge"]:
		check(_material(map_3d, texture) is StandardMaterial3D, texture)
	check(_material(map_3d, "skyblue") is ShaderMaterial)
	check_has(map_3d.warnings, '"skybridge" is missing')


func test_a_face_that_is_named_for_its_albedo_gets_the_whole_set() -> void:
	for file in ["rock_albedo", "rock_normal", "moss/moss_albedo", "moss/moss_normal"]:
		write_file(file + ".png", png(Vector2i(4, 4)))
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = [OWN]
	_build(["ROCK_Albedo", "moss/moss_albedo", "glass_diffuse"], {}, map_3d)
	check(_material(map_3d, "ROCK_Albedo").normal_enabled)
	check(_material(map_3d, "moss/moss_albedo").normal_enabled)
	check_eq(_material(map_3d, "glass_diffuse"), load(OWN + "/glass.tres"))


func test_an_imported_image_has_mipmaps_unless_the_filter_has_no_use_for_them() -> void:
	var imported: Texture2D = load(OWN + "/tile.png")
	check(not imported.get_image().has_mipmaps())
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = [OWN]
	var material: BaseMaterial3D = _material(_build(["tile"], {}, map_3d), "tile")
	check(material.albedo_texture.get_image().has_mipmaps())
	check_eq(material.texture_filter, BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC)
	map_3d.settings.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material = _material(_build(["tile"], {}, map_3d), "tile")
	check_eq(material.texture_filter, BaseMaterial3D.TEXTURE_FILTER_NEAREST)
	check_eq(material.albedo_texture, imported)
