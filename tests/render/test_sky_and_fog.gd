extends "res://tests/render/render_case.gd"
## A map's fog and sky, in a game that has no environment, in a WorldEnvironment, and in a camera's.

## Each side, the way that it is seen in the map's axes, and its image's right and up.
const SIDES := {
	"rt": [Vector3(1, 0, 0), Vector3(0, -1, 0), Vector3(0, 0, 1)],
	"lf": [Vector3(-1, 0, 0), Vector3(0, 1, 0), Vector3(0, 0, 1)],
	"bk": [Vector3(0, 1, 0), Vector3(1, 0, 0), Vector3(0, 0, 1)],
	"ft": [Vector3(0, -1, 0), Vector3(-1, 0, 0), Vector3(0, 0, 1)],
	"up": [Vector3(0, 0, 1), Vector3(0, -1, 0), Vector3(-1, 0, 0)],
	"dn": [Vector3(0, 0, -1), Vector3(0, -1, 0), Vector3(1, 0, 0)],
}
const GREEN_FOG := {"fog": "0.1 0 1 0"}
const FAR := Vector3(0, 0, 64)
const NEAR := Vector3(-0.5, 0, 1)


## Writes a sky in which each texel's colour is the direction that it is seen in.
func _write_sky() -> void:
	for side: String in SIDES:
		var image := Image.create_empty(32, 32, false, Image.FORMAT_RGB8)
		for y in 32:
			for x in 32:
				var way: Vector3 = SIDES[side][0] + SIDES[side][1] * (x - 15.5) / 16
				way += SIDES[side][2] * (15.5 - y) / 16
				image.set_pixel(x, y, _color_toward(Vector3(way.y, way.z, way.x)))
		write_file("gfx/env/day%s.png" % side, image.save_png_to_buffer())


static func _color_toward(direction: Vector3) -> Color:
	var color := direction.normalized() * 0.4 + Vector3.ONE * 0.55
	return Color(color.x, color.y, color.z)


## A black wall far away, and a black box near by.
func _foggy(keys: Dictionary, entities := "", map_3d: HammeriteMap3D = null) -> HammeriteMap3D:
	write_file("wall.png", png(Vector2i(8, 8), Color.BLACK))
	var far := box(Vector3(2048, -512, -512), Vector3(2064, 512, 512))
	return build_text(world(far + cube(Vector3(-1.3, -0.5, 1)), keys) + entities, map_3d)


func _far(title: String) -> Color:
	return color_at(await picture(Vector3.ZERO, FAR, title), FAR)


func _add_environment() -> Environment:
	var node := WorldEnvironment.new()
	node.environment = camera.environment
	camera.environment = null
	add_child(node)
	return node.environment


func test_fog_shows_with_any_environment_and_goes_with_the_level() -> void:
	for where in ["camera", "world", "none"]:
		if where == "world":
			_add_environment()
		elif where == "none":
			find_children("*", "WorldEnvironment", false, false)[0].free()
		var map_3d := _foggy(GREEN_FOG)
		var image := await picture(Vector3.ZERO, FAR, "fog-" + where)
		check_near(color_at(image, FAR), Color.GREEN, 0.05, where)
		check(color_at(image, NEAR).g < 0.15, where)
		map_3d.hide()
		await frames()
		check_eq(camera.get_world_3d().fallback_environment, null)
		map_3d.show()
		check_near(await _far("fog-shown"), Color.GREEN, 0.05, where)
		_foggy({}, "", map_3d)
		check_near(await _far("fog-next"), Color.BLACK, 0.05, where)
		map_3d.free()


func test_a_games_environment_keeps_its_values_and_gets_them_back() -> void:
	_write_sky()
	var environment := _add_environment()
	environment.fog_enabled = true
	environment.fog_light_color = Color.RED
	environment.fog_density = 1.0
	environment.fog_sky_affect = 0.0
	environment.background_color = Color.BLUE
	var before := var_to_bytes_with_objects(environment)
	var map_3d := _foggy(GREEN_FOG.merged({"sky": "day"}))
	check_near(await _far("own-replaced"), Color.GREEN, 0.05)
	check_eq(var_to_bytes_with_objects(environment), before)
	environment.fog_density = 2.0
	check_near(await _far("own-changed"), Color.GREEN, 0.05)
	map_3d.map.entities[0].set_property("fog", "")
	check_near(await _far("own-fog"), Color.RED, 0.05)
	map_3d.free()
	check_near(await _far("own-restored"), Color.BLUE, 0.05)


func test_a_game_can_turn_them_off() -> void:
	_write_sky()
	var map_3d := new_map_3d()
	map_3d.settings.map_fog = false
	map_3d.settings.map_sky = false
	_foggy(
		GREEN_FOG.merged({"sky": "day"}),
		entity_text("env_fog_controller", {"fogenable": 1}),
		map_3d
	)
	check_eq(lit_share(await picture(Vector3.ZERO, FAR, "turned-off")), 0.0)


func test_a_fog_controller_and_a_games_own_fog() -> void:
	var keys := {"targetname": "fog", "fogenable": 1, "fogcolor": "255 0 0", "spawnflags": 1}
	var other := entity_text("env_fog_controller", {"fogenable": 1})
	var map_3d := _foggy(GREEN_FOG, other + entity_text("env_fog_controller", keys))
	check_near(await _far("controller"), Color.RED, 0.05)
	map_3d.fire_input("fog", "SetColor", "0 0 255")
	check_near(await _far("controller-blue"), Color.BLUE, 0.05)
	var blue := map_3d.save_state()
	map_3d.fire_input("fog", "TurnOff")
	check_near(await _far("controller-off"), Color.BLACK, 0.05)
	map_3d.set_fog(self, Color.YELLOW, 0, 10)
	check_near(await _far("fog-of-game"), Color.YELLOW, 0.05)
	map_3d.clear_fog(self)
	map_3d.reset_simulation()
	check_near(await _far("controller-reset"), Color.RED, 0.05)
	check_eq(map_3d.load_state(blue), OK)
	check_near(await _far("controller-loaded"), Color.BLUE, 0.05)


func test_a_sky_has_no_seams_as_a_background_or_on_faces() -> void:
	_write_sky()
	write_file("sky1.png", png(Vector2i(8, 8)))
	for brushes: String in ["", "".join(room(Vector3.ONE * -64, Vector3.ONE * 64, "sky1"))]:
		var map_3d := build_text(world(brushes, {"sky": "day"}))
		map_3d.rotation.y = 1.0
		for corner: Vector3 in [Vector3.ONE, -Vector3.ONE]:
			var title := "sky-%s-%d" % ["faces" if brushes else "background", corner.x]
			var image := await picture(Vector3.ZERO, map_3d.basis * corner, title)
			for way: Vector3 in [Vector3(1, 0.6, 0.2), Vector3(0.2, 1, 0.6), Vector3(0.6, 0.2, 1)]:
				var seen := color_at(image, map_3d.basis * (way * corner))
				check_near(seen, _color_toward(way * corner), 0.05, title)
		map_3d.map.entities[0].set_property("fog", "0.001 0 0 0")
		map_3d.map.entities[0].set_property("skyfog", 1)
		await frames()
		check_eq(lit_share(await picture(Vector3.ZERO, FAR, "sky-in-fog")), 0.0)
		map_3d.free()
