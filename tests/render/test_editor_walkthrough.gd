extends "res://tests/editor/input_case.gd"
## Goes from an empty map to an opened door with only the mouse and the keys. It reads the editor's
## state only to aim them.

const PLAYER := preload("res://player/player.tscn")

var _player: DemoPlayer


func _start_game() -> void:
	level = new_map_3d()
	level.settings.texture_dirs = ["res://level/textures"]
	editor = new_editor()
	_player = PLAYER.instantiate()
	add_child(_player)
	_player.use_ray.map_3d = level


## Draws a box in the top view, and then resizes it from `low` to `high` in the front view.
func _draw_box(from: Vector3, to: Vector3, low: float, high: float) -> void:
	await press("Escape")
	await drag_in("Top", from, to)
	var middle := selected_box().get_center() * Vector3(1, 0, 1)
	for ends in [[selected_box().end.y, high], [selected_box().position.y, low]]:
		await drag_in(
			"Front", middle + Vector3.UP * ends[0], middle + Vector3.UP * ends[1], "Shift"
		)
	check_eq(selected_box(), AABB(from + Vector3.UP * low, to - from + Vector3.UP * (high - low)))


func _build() -> void:
	await drag_in("Top", Vector3(-4, 0, -4), Vector3(4, 0, 4))
	await press("Ctrl+Shift+K")
	check_eq(brushes().size(), 6, "a room")

	await _draw_box(Vector3(3.5, 0, -1.5), Vector3(4, 0, 1.5), 0.5, 3.0)
	for keys in ["Ctrl+C", "Ctrl+K"]:
		await press(keys)
	check_eq(editor.pick(Vector3.UP, Vector3.RIGHT), {}, "a doorway")
	await press("Ctrl+Alt+V")
	await choose_class("func_door")
	await show_tab("Entity/Keys")
	await fill(field("targetname"), "gate")
	await fill(field("wait"), "-1")

	await move(at("Top", Vector3.ZERO))
	await _draw_box(Vector3(-1, 0, -3.5), Vector3(1, 0, -3), 1.0, 2.5)
	await choose_class("func_button")
	await show_tab("Entity/Outputs")
	await click(button("Add an output"))
	await type("ga")
	await fill(part("Input").line, "open")
	var wire: HammeriteConnection = of_class("func_button")[0].connections[0]
	check_eq([wire.output, wire.target, wire.input], ["pressed", "gate", "open"])

	await choose_class("light")
	await click(at("Top", Vector3.ZERO))
	await drag_in("Front", selected_box().get_center(), Vector3(0, 1, 0))
	check_eq(of_class("light")[0].get_property("origin"), Vector3(0, 1, 0))


func _look_at(point: Vector3) -> void:
	var wanted := Basis.looking_at(point - _player.camera.global_position).get_euler()
	var turn := _player.camera.rotation - wanted
	await move(_pointer + Vector2(wrapf(turn.y, -PI, PI), turn.x) / DemoPlayer.MOUSE_SENSITIVITY)


func _play(what: String) -> void:
	await click(at("Top", of_class("light")[0].get_property("origin")))
	for keys in ["Ctrl+U", "F5"]:
		await press(keys)
	check(not editor.is_open() and not get_tree().paused, what)
	await click(Vector2(SCREEN) / 2)
	await physics_frames(30)
	check(_player.is_on_floor(), what)
	await _look_at(Vector3(0, 1.75, -3))
	var image := get_viewport().get_texture().get_image()
	check(image.get_pixelv(SCREEN / 2).get_luminance() > 0.05, what + ": the button is lit")
	check(ray(Vector3(3, 1, 0), Vector3(6, 1, 0)), what + ": the door is shut")
	var door := level.get_entity_node(named("gate"))
	hold("W", true)
	for _frame in 120:
		await physics_frames(1)
		if door.progress == 1.0:
			break
	hold("W", false)
	check_eq(ray(Vector3(3, 1, 0), Vector3(6, 1, 0)), {}, what + ": the door is open")


func test_the_perspective_view_draws_the_level_and_tints_the_selection() -> void:
	await open_over(world(box(Vector3.ZERO, Vector3.ONE * 64)), false)
	var colors := []
	for _turn in 2:
		await RenderingServer.frame_post_draw
		var image := get_viewport().get_texture().get_image()
		colors.append(image.get_pixelv(at("Perspective", Vector3(0.7, 2, 0.7))))
		check(colors[-1] != image.get_pixelv(at("Perspective", Vector3(3, 4, 0))))
		await click(at("Perspective", Vector3(1, 2, 1)))
	check(colors[1].r - colors[1].g > colors[0].r - colors[0].g + 0.03, str(colors))


func test_a_level_is_built_wired_lit_saved_and_played() -> void:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		skip("one renderer is enough")
		return
	_start_game()
	for keys in ["F2", "Space"]:
		await press(keys)
	await _build()
	await press("F6")
	while part("Baking"):
		await slow_frame()
	check(level.has_baked_light() and not level.is_light_out_of_date())
	await press("Ctrl+S")
	await fill(part("Chooser").get_line_edit(), "first.hmap")
	check(not editor.is_modified(), editor.error)
	await _play("as built")

	for node in [editor, level, _player]:
		node.free()
	_start_game()
	for keys in ["F2", "Space", "Ctrl+O"]:
		await press(keys)
	await fill(part("Chooser").get_line_edit(), "first.hmap")
	check(level.has_baked_light() and not level.is_light_out_of_date())
	await _play("reloaded")
