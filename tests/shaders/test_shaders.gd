extends "res://tests/level/level_case.gd"
## What a build learns from a game's shaders.

const INCLUDE := '#include "res://tests/shaders/shared.gdshaderinc"\n'


func _with_template(code: String, text: String) -> HammeriteMap3D:
	var map_3d := with_faces(UNREACHABLE)
	map_3d.settings.material_template = ShaderMaterial.new()
	map_3d.settings.material_template.shader = Shader.new()
	map_3d.settings.material_template.shader.code = "shader_type spatial;\n" + code
	write_file("wall.png", png(Vector2i(4, 4)))
	return build_text(text, map_3d)


func test_only_code_that_is_compiled_makes_a_shader_see_through() -> void:
	var is_opaque := {
		"// No ALPHA.\n/* No discard,\nblend_add either. */ void fragment() {}": true,
		"uniform float ALPHA_GAIN; void fragment() { ALPHA = 1.0; }": true,
		"#define FADE ALPHA = 0.5;\nvoid fragment() {}": true,
		"#define FADE \\\nALPHA = 0.5;\nvoid fragment() { FADE }": false,
		"void fragment() { ALPHA = 1.0 - UV.x; }": false,
		"render_mode blend_add;": false,
		"#define HOLES 1\n" + INCLUDE: true,
		"#define HOLES 2\n" + INCLUDE: false,
		"#define HOLES 0\n#define GLASS\n" + INCLUDE: false,
		"#define HOLES 0\n#define GLASS\n#define FROSTED\n" + INCLUDE: true,
	}
	for code: String in is_opaque:
		var is_sealed := _with_template(code, room_text()).get_leak_path().is_empty()
		check_eq(is_sealed, is_opaque[code], code)


func test_a_templates_only_free_sampler_gets_the_image() -> void:
	var others := "uniform sampler2D normal_texture; uniform sampler2D depth : hint_depth_texture;\n"
	var map_3d := _with_template(others + "#define HOLES 0\n" + INCLUDE, room_text())
	check_eq(surfaces(map_3d)[0].material.get_shader_parameter("only_image").get_width(), 4)
	check_eq(map_3d.warnings, [])
	map_3d = _with_template("uniform sampler2D one; uniform sampler2D two;", world(cube()))
	check_has(map_3d.warnings, "has several images (one, two)")


func test_a_materials_only_image_gives_its_size() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/shaders", "res://tests/textures"]
	var brushes := cube(Vector3.ZERO, "shaded") + cube(Vector3.UP * 2, "tile")
	build_text(world(brushes + cube(Vector3.UP * 4, "twofold")), map_3d)
	var spans := ["shaded", "tile", "twofold"].map(
		func(texture):
			var uvs: PackedVector2Array = surface_named(map_3d, texture).arrays[Mesh.ARRAY_TEX_UV]
			return (uvs[0] - uvs[2]).abs()
	)
	check(spans[0].is_equal_approx(spans[1]) and not spans[0].is_equal_approx(spans[2]), str(spans))
	check_eq(map_3d.warnings.size(), 1)
	check_has(map_3d.warnings, "twofold.tres:0: its size is not known")
