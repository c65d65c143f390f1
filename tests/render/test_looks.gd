extends "res://tests/render/render_case.gd"
## See-through entities, liquids and decals, over a floor whose top is at 0.

const EYE := Vector3(2, 3, 2)
const MIDDLE := Vector3(2, 0, 2)
const SHADER := "shader_type spatial;\nrender_mode unshaded, blend_mix; // }\n"


func _ready() -> void:
	write_file("floor.png", png(Vector2i(8, 8), Color.BLUE))
	write_file("white.png", png(Vector2i(8, 8), Color.WHITE))
	write_file("red.png", png(Vector2i(32, 32), Color.RED))


func _light_evenly() -> void:
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE


static func _floor(texture := "floor") -> String:
	return box(Vector3(0, 0, -16), Vector3(128, 128, 0), texture)


static func _pane(texture := "red") -> String:
	return box(Vector3(32, 32, 8), Vector3(96, 96, 16), texture)


## Returns an image whose top left quarter is red, and whose rest is `other`.
static func _quartered(other: Color) -> PackedByteArray:
	var image := Image.create_empty(64, 64, false, Image.FORMAT_RGBA8)
	image.fill(other)
	image.fill_rect(Rect2i(0, 0, 32, 32), Color.RED)
	return image.save_png_to_buffer()


func _middle(title: String) -> Color:
	return color_at(await picture(EYE, MIDDLE, title), MIDDLE)


## Whether both colours show, and neither in full. The renderers blend in different colour spaces.
static func _is_mixed(color: Color) -> bool:
	return color.r > 0.4 and color.r < 0.85 and color.b > 0.4 and color.b < 0.85


func test_brushes_and_props_show_what_is_behind_them() -> void:
	_light_evenly()
	var map_3d := build_text(world(_floor()) + entity_text("func_wall", {"alpha": 0.5}, _pane()))
	check(_is_mixed(await _middle("look-alpha")))
	var wall := map_3d.map.entities[1]
	wall.set_property("alpha", 1)
	check_near(await _middle("look-opaque"), Color.RED, 0.1)
	wall.set_property("rendermode", 5)
	check_near(await _middle("look-added"), Color.MAGENTA, 0.1)
	wall.set_property("renderamt", 0)
	check_near(await _middle("look-invisible"), Color.BLUE, 0.1)
	var keys := {"model": load("res://tests/looks/crate.tscn"), "origin": MIDDLE, "alpha": 0.5}
	map_3d.spawn_entity("prop_model", keys)
	check(_is_mixed(await _middle("look-prop")))


func test_a_games_shader_gets_the_look() -> void:
	var include := '#define HOLES 0\n#include "res://tests/shaders/shared.gdshaderinc"\n'
	var cut_out := (
		"uniform sampler2D image : source_color;\n"
		+ "void fragment() { ALBEDO = texture(image, UV).rgb; ALPHA_SCISSOR_THRESHOLD = 0.7; }"
	)
	for code: String in [include, cut_out]:
		var map_3d := new_map_3d()
		map_3d.settings.material_template = ShaderMaterial.new()
		map_3d.settings.material_template.shader = Shader.new()
		map_3d.settings.material_template.shader.code = SHADER + code
		build_text(world(_floor()) + entity_text("func_wall", {"alpha": 0.5}, _pane()), map_3d)
		check(_is_mixed(await _middle("look-shader")))
		map_3d.map.entities[1].set_property("alpha", 1)
		map_3d.map.entities[1].set_property("rendermode", 5)
		check_near(await _middle("look-shader-added"), Color.MAGENTA, 0.1)
		map_3d.free()


func test_see_through_faces_keep_their_baked_light() -> void:
	write_file("#water.png", png(Vector2i(8, 8), Color.RED))
	var lamp := entity_text("light", {"origin": "64 64 80", "light_energy": 2, "range": 400})
	var glass := world(_floor()) + entity_text("func_door", {"alpha": 0.5}, _pane())
	for text: String in [glass, world(_floor() + _pane("*water"), {"_wateralpha": 0.5})]:
		var map_3d := build_text(text + lamp)
		check_eq(map_3d.bake_lighting(), OK)
		var seen := await _middle("look-baked-%s" % ("glass" if text == glass else "water"))
		check(seen.r > 0.3 and seen.b > 0.15, str(seen))
		map_3d.free()


func test_a_liquid_ripples() -> void:
	_light_evenly()
	write_file("#water.png", _quartered(Color.GREEN))
	for ripples: bool in [true, false]:
		var map_3d := new_map_3d()
		map_3d.settings.liquids_ripple = ripples
		build_text(world(_floor("*water")), map_3d)
		var first := await picture(EYE, MIDDLE, "ripple-%s-first" % ripples)
		await frames(20)
		var later := await picture(EYE, MIDDLE, "ripple-%s-later" % ripples)
		check(lit_share(first) > 0.3)
		check_eq(first.get_data() != later.get_data(), ripples)
		map_3d.free()


func test_a_decal_is_upright_and_has_holes() -> void:
	_light_evenly()
	write_file("sign.png", _quartered(Color.TRANSPARENT))
	var wall := box(Vector3(-16, 0, 0), Vector3(0, 128, 128), "floor")
	build_text(world(wall) + entity_text("infodecal", {"texture": "sign", "origin": "0 64 64"}))
	var image := await picture(Vector3(2, 2, 2), Vector3(2, 2, 0), "decal-wall")
	check_near(image.get_pixel(48, 48), Color.RED, 0.1)
	for pixel: Vector2i in [Vector2i(80, 48), Vector2i(48, 80), Vector2i(20, 48)]:
		check_near(image.get_pixelv(pixel), Color.BLUE, 0.1)
	camera.fov = 2
	image = await picture(Vector3(20, 10, 60), Vector3(1.5, 2.5, 0), "decal-far")
	check_near(image.get_pixel(64, 64), Color.RED, 0.1)


func test_the_later_of_two_decals_is_on_top_from_any_side() -> void:
	_light_evenly()
	var first := entity_text("infodecal", {"texture": "red", "origin": "64 56 0"})
	var second := {"texture": "white", "origin": "64 72 0", "texture_scale": 4}
	build_text(world(_floor()) + first + entity_text("infodecal", second))
	for side: float in [-2.0, 2.0]:
		var image := await picture(EYE + Vector3.RIGHT * side, MIDDLE, "decal-order-%d" % side)
		check_near(color_at(image, MIDDLE), Color.WHITE, 0.1)


## A red decal on a white floor has the floor's red, in light and in shadow.
func _check_lit_like_the_floor(decal: Node3D, title: String) -> float:
	var eye := Vector3(2, 1.2, 4)
	decal.hide()
	var bare := await picture(eye, MIDDLE, title + "-bare")
	decal.show()
	var covered := await picture(eye, MIDDLE, title)
	var reds := []
	for x: float in [0.7, 1.3, 1.9, 2.5, 3.3]:
		var point := Vector3(x, 0, 2)
		check_near(color_at(covered, point).r, color_at(bare, point).r, 0.03, str([title, x]))
		check(color_at(covered, point).g < 0.1, title)
		reds.append(color_at(covered, point).r)
	return reds.max() - reds.min()


func test_a_decal_is_lit_like_its_face() -> void:
	var shelf := box(Vector3(0, 0, 56), Vector3(128, 60, 64), "white")
	var keys := {"texture": "red", "origin": "64 64 0", "texture_scale": 3}
	var lamp := {"origin": "64 64 110", "light_energy": 3, "range": 400, "targetname": "lamp"}
	var map_3d := new_map_3d()
	map_3d.settings.light_bounces = 0
	var entities := entity_text("infodecal", keys) + entity_text("light", lamp)
	build_text(world(_floor("white") + shelf) + entities, map_3d)
	var decal := map_3d.get_entity_node(map_3d.map.entities[1])
	await _check_lit_like_the_floor(decal, "decal-real-time")
	check_eq(map_3d.bake_lighting(), OK)
	check(await _check_lit_like_the_floor(decal, "decal-baked") > 0.4)

	map_3d.map.entities[1].set_property("texture_scale", 3.5)
	await frames()
	check(await _check_lit_like_the_floor(decal, "decal-resized") > 0.4)
	map_3d.map.entities[0].remove_brush(map_3d.map.entities[0].brushes[1])
	while map_3d.is_light_out_of_date():
		OS.delay_msec(2)
		await frames(1)
	check(await _check_lit_like_the_floor(decal, "decal-edited") < 0.2)
	check(color_at(await picture(EYE, MIDDLE, "decal-relit"), Vector3(1, 0, 2)).r > 0.5)
	map_3d.fire_input("lamp", "turn_off")
	check_eq(lit_share(await picture(EYE, MIDDLE, "decal-off")), 0.0)
