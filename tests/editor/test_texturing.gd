extends "panel_case.gd"
## Copying, aligning and replacing textures. The perspective view sees the -X, -Z and top faces.

const TOP := Vector3(1, 2, 1)
const LEFT := Vector3(0, 1, 1)
const FRONT := Vector3(1, 1, 0)

var _top: HammeriteFace


## Opens on a box of two metres, whose top has a turned `moss` and is selected.
func _open() -> void:
	level = new_map_3d()
	level.settings.texture_dirs = [write_file("art/moss.png", png(Vector2i(32, 16))).get_base_dir()]
	build_text(world(box(Vector3.ZERO, Vector3.ONE * 64)), level)
	editor = new_editor()
	await press("F2")
	await click(at("Perspective", TOP), "Shift")
	_top = editor.get_selection()[0]
	editor.paint_selection("moss")
	await show_tab("Textures")
	await wait_for_refresh()


func _alignment() -> Dictionary:
	return editor.get_texture_alignment(_top)


func _texel_bounds() -> Rect2:
	var texels := Array(_alignment().texels)
	return texels.reduce(func(box, it): return box.expand(it), Rect2(texels[0], Vector2.ZERO))


func _count(texture: String) -> int:
	return brushes()[0].faces.filter(func(face): return face.texture == texture).size()


## Checks that the two faces have the same texel at a corner that they share.
func _check_runs_on(normals: Array, corner: Vector3) -> void:
	var texels := []
	for normal in normals:
		var face := face_of(brushes()[0], normal)
		var index := Array(face.vertices).find_custom(corner.is_equal_approx)
		texels.append(editor.get_texture_alignment(face).texels[index])
	check_near(texels[0], texels[1], 0.01, str(normals))


func _on_uv_view(texel: Vector2) -> Vector2:
	return screen_position(part("UvView"), part("UvView").project(texel))


func test_alt_click_wraps_the_texture_from_face_to_face() -> void:
	await _open()
	editor.rotate_texture(0.4)
	await click(at("Perspective", LEFT), "Alt")
	_check_runs_on([Vector3.UP, Vector3.LEFT], Vector3(0, 2, 2))
	await click(at("Perspective", FRONT), "Alt")
	_check_runs_on([Vector3.LEFT, Vector3.FORWARD], Vector3.ZERO)
	check_eq([_count("moss"), editor.get_selection()], [3, [_top]])
	await click(at("Perspective", FRONT), "Alt", true)
	check_eq(_count("moss"), 6)


func test_an_alt_drag_is_one_step_and_with_ctrl_copies_no_alignment() -> void:
	await _open()
	editor.shift_texture(Vector2(5, 0))
	for held in ["Alt", "Ctrl+Alt"]:
		await drag_in("Perspective", LEFT, FRONT, held)
		var offset: Vector2 = (
			editor.get_texture_alignment(face_of(brushes()[0], Vector3.LEFT)).offset
		)
		check_eq([_count("moss"), offset == Vector2.ZERO], [3, held != "Alt"], held)
		await press("Ctrl+Z")
		check_eq(_count("moss"), 1)


func test_offset_scale_and_rotation_are_typed() -> void:
	await _open()
	await fill(boxes_of("OffsetRow")[1], "7")
	await fill(boxes_of("ScaleRow")[0], "0.5")
	await fill(boxes_of("RotationRow")[0], "30")
	check_eq([_alignment().offset, _alignment().scale], [Vector2(0, 7), Vector2(0.5, 1)])
	check_near(_alignment().rotation, PI / 6)
	await fill(boxes_of("ScaleRow")[0], "0")
	check_eq(boxes_of("ScaleRow")[0].text, "0.5", "a refused number is put back")
	editor.select(brushes())
	await frames()
	check_eq(boxes_of("OffsetRow").map(func(it): return it.text), ["0", ""], "mixed")


func test_justify_and_align_to_an_edge() -> void:
	await _open()
	editor.shift_texture(Vector2(5, 3))
	await click(button("Left"))
	check_eq(_texel_bounds().position.posmodv(Vector2(32, 16)), Vector2(0, 3))
	editor.rotate_texture(0.3)
	await click(button("Align to an edge"))
	check_near(_texel_bounds().position, Vector2.ZERO)
	check_near(_texel_bounds().size, Vector2(64, 64))


func test_the_uv_view_shifts_scales_and_turns() -> void:
	await _open()
	var before := _texel_bounds()
	var centre := before.get_center()
	await drag(_on_uv_view(centre), _on_uv_view(centre + Vector2(16, 0)))
	check_eq(_texel_bounds().position, before.position + Vector2(16, 0))
	await press("Ctrl+Z")
	await drag(_on_uv_view(before.end), _on_uv_view(centre + Vector2(48, 16)))
	check_near(_texel_bounds().size, Vector2(96, 32), 0.01)
	await press("Ctrl+Z")
	var corner: Vector2 = _alignment().texels[0] - centre
	var spoke := Vector2.RIGHT * minf(part("UvView").size.x, part("UvView").size.y) * 0.46
	await drag(_on_uv_view(centre) + spoke, _on_uv_view(centre) + spoke.rotated(PI / 6))
	check_near(
		_alignment().texels[0] - centre, corner.rotated(PI / 6), 0.01, "it follows the mouse"
	)


func test_escape_cancels_a_drag_in_the_uv_view() -> void:
	await _open()
	var before := document()
	await move(screen_position(part("UvView")))
	await mouse(MOUSE_BUTTON_LEFT, true)
	await move(screen_position(part("UvView")) + Vector2(20, 0))
	check(document() != before)
	await press("Escape")
	await mouse(MOUSE_BUTTON_LEFT, false)
	check_eq([document(), editor.get_selection()], [before, [_top]])


func test_a_texture_is_selected_and_replaced_everywhere() -> void:
	await _open()
	await press("Escape")
	await fill(part("Search"), "wall")
	await click(button("Select its faces"))
	check_eq(editor.get_selection().size(), 5)
	await press("Ctrl+Shift+A")
	await click(button("Replace..."))
	await type("mo")
	check_eq(_count("moss"), 6)
	check_refused(editor.replace_texture.bind("wall", "moss"), "No face has that texture")


func test_the_browser_tells_used_tool_and_missing_textures_apart() -> void:
	await _open()
	var described := editor.describe_textures(["moss", "clip", "wall"])
	check_eq(described.map(func(it): return it.kind), ["opaque", "tool", "missing"])
	await click(button("Used"))
	check_eq(range(part("List").item_count).map(part("List").get_item_text), ["moss", "wall"])
	editor.paint_selection("wall")
	await wait_for_refresh()
	check_eq(part("List").item_count, 1)


func test_the_starting_texture_is_opaque() -> void:
	level = new_map_3d()
	level.settings.texture_dirs = ["res://level/textures"]
	editor = new_editor()
	await press("F2")
	await drag_in("Perspective", Vector3.ZERO, Vector3(2, 0, 2))
	check_eq(_count("brick"), 6)
	editor.paint_selection("beam")
	editor.save_map(editor.maps_dir.path_join("haze.hmap"))
	editor.open_map(editor.get_map_path())
	check_eq(editor.get_workspace().state.texture, "brick", "although the map uses only a haze")
