extends "input_case.gd"
## Each tool, by mouse and keys. The perspective view starts at (-6, 5, -6) and looks at the origin.

const TWO := AABB(Vector3.ZERO, Vector3.ONE * 2)


func _open_on_a_box() -> HammeriteBrush:
	await open_over(world(box(Vector3.ZERO, Vector3.ONE * 64)))
	await click(at("Perspective", Vector3(1, 2, 1)))
	return brushes()[0]


func test_clicks_select_objects_and_faces_and_the_pointer_shows_which() -> void:
	await open_over(wired_text())
	var door := at("Perspective", Vector3(2.5, 1, 0.5))
	await move(door)
	check_eq(part("Workspace").state.hovered, [named("door")])
	await click(door)
	await click(at("Top", Vector3(4.5, 0, 0.5)), "Ctrl")
	check_eq(editor.get_selection(), [named("door"), named("button")])
	await click(door, "", true)
	check_eq(editor.get_selection(), named("door").brushes)
	await click(door, "Shift")
	check_eq(editor.get_selection()[0].plane, Plane(Vector3.UP, 1))
	await press("Escape")
	await drag_in("Top", Vector3(1, 0, -1), Vector3(6, 0, 2), "Ctrl")
	check_eq(editor.get_selection(), [named("door"), named("button")])
	check_eq(editor.get_undo_title(), "")


func test_a_drag_in_the_perspective_view_draws_on_the_grid_and_alt_raises_it() -> void:
	await open_over(world(), false)
	await move(at("Perspective", Vector3(0.1, 0, -0.1)))
	await mouse(MOUSE_BUTTON_LEFT, true)
	await move(at("Perspective", Vector3(1.9, 0, 3.1)))
	await move(at("Perspective", Vector3(2, 1.5, 3)), "Alt")
	await mouse(MOUSE_BUTTON_LEFT, false, "Alt")
	check_eq(selected_box(), AABB(Vector3.ZERO, Vector3(2, 1.5, 3)))
	await press("Ctrl+Z")
	check_eq([brushes(), editor.get_undo_title()], [[], ""], "a drag is one step")


func test_moving_copying_nudging_and_cancelling() -> void:
	await _open_on_a_box()
	await drag_in("Perspective", Vector3(1, 2, 1), Vector3(2, 2, -1))
	check_eq(selected_box().position, Vector3(1, 0, -2))
	await drag_in("Top", Vector3(2, 0, -1), Vector3(2, 0, 3), "Ctrl")
	check_eq([brushes().size(), selected_box().position], [2, Vector3(1, 0, 2)])
	for keys in ["Equal", "Right", "PageUp"]:
		await press(keys)
	check_eq(selected_box().position, Vector3(1, 1, 3))
	var before := [document(), editor.get_undo_title()]
	await move(at("Top", selected_box().get_center()))
	await mouse(MOUSE_BUTTON_LEFT, true)
	await move(at("Top", Vector3.ZERO))
	check(document() != before[0])
	await press("Escape")
	await mouse(MOUSE_BUTTON_LEFT, false)
	check_eq([document(), editor.get_undo_title()], before)


func test_a_dragged_entity_is_previewed_until_it_is_let_go() -> void:
	await open_over(wired_text())
	var lamp := named("lamp")
	await click(at("Top", Vector3(-2, 2, 0)))
	await mouse(MOUSE_BUTTON_LEFT, true)
	await move(at("Top", Vector3(-2, 2, 3)))
	check_eq(level.get_entity_node(lamp).position, Vector3(-2, 2, 3))
	check_eq(lamp.get_property("origin"), Vector3(-2, 2, 0))
	await mouse(MOUSE_BUTTON_LEFT, false)
	check_eq(lamp.get_property("origin"), Vector3(-2, 2, 3))
	check_eq(level.get_entity_node(lamp).position, Vector3(-2, 2, 3))


func test_a_handle_is_dragged_to_the_grid() -> void:
	await open_over(wired_text())
	await click(at("Top", Vector3(2.5, 0, 0.5)))
	var handle: HammeriteEditorHandle = level.get_entity_node(named("door")).get_editor_handles()[0]
	await drag_in("Top", handle.position, Vector3(2.6, 0, 4.4))
	check_near(named("door").get_property("travel"), Vector3(0, 0, 4))


func test_the_rotate_and_scale_tools() -> void:
	await _open_on_a_box()
	await press("T")
	await drag_in("Top", Vector3(1, 0, 2), Vector3(1, 0, 6))
	check_eq(selected_box(), AABB(Vector3.ZERO, Vector3(2, 2, 6)))
	await press("R")
	var middle := at("Top", Vector3(1, 0, 3))
	await drag(middle + Vector2(70, 0), middle + Vector2(0, -70))
	check_eq(selected_box(), AABB(Vector3(-2, 0, 2), Vector3(6, 2, 2)))


func test_the_vertex_edge_and_face_tools() -> void:
	var brush := await _open_on_a_box()
	var drags := {"V": Vector3(0, 2, 0), "E": Vector3(0, 2, 1), "F": Vector3(0, 1, 1)}
	var volumes := []
	for key in drags:
		await press(key)
		await drag_in("Perspective", drags[key], drags[key] + Vector3.LEFT)
		check_eq(selected_box(), TWO.expand(Vector3.LEFT), key)
		volumes.append(snappedf(volume([brush]), 0.01))
		await press("Ctrl+Z")
	check_eq(volumes, [9.33, 10.0, 12.0])


func test_the_clip_tool_keeps_either_side_or_both() -> void:
	await _open_on_a_box()
	await press("C")
	var kept := []
	for _side in 3:
		await drag_in("Top", Vector3(-1, 0, 0.5), Vector3(3, 0, 0.5))
		for keys in ["Ctrl+Enter", "Enter"]:
			await press(keys)
		kept.append(snappedf(volume(brushes()), 0.01))
		await press("Ctrl+Z")
	kept.sort()
	check_eq(kept, [2.0, 6.0, 8.0])


func test_a_texture_is_picked_up_and_painted() -> void:
	await open_over(wired_text())
	await press("P")
	await click(at("Perspective", Vector3(-2, 0, -2)), "Alt")
	await click(at("Perspective", Vector3(2.5, 1, 0.5)))
	await click(at("Perspective", Vector3(4.5, 1, 0.5)), "Shift")
	var painted := func(targetname):
		return (
			named(targetname).brushes[0].faces.filter(func(it): return it.texture == "floor").size()
		)
	check_eq(["door", "button"].map(painted), [1, 6])


func test_the_camera_flies_and_an_orthogonal_view_pans_and_zooms() -> void:
	await open_over()
	var camera: Camera3D = part("Perspective").camera
	var before := camera.transform
	await move(at("Perspective", Vector3.ZERO))
	hold("W", true)
	await frames(6)
	hold("W", false)
	check_near(before.origin.direction_to(camera.position), -before.basis.z)
	await drag(_pointer, _pointer + Vector2(100, 0), "", MOUSE_BUTTON_RIGHT)
	check(before.basis.x.dot(-camera.basis.z) > 0.2, "it has turned right")
	var middle := at("Top", Vector3.ZERO)
	await drag(middle, middle + Vector2(40, 10), "", MOUSE_BUTTON_MIDDLE)
	var metre := at("Top", Vector3.BACK) - at("Top", Vector3.ZERO)
	await mouse(MOUSE_BUTTON_WHEEL_UP, true)
	check_near(at("Top", Vector3.ZERO), middle + Vector2(40, 10), 0.1)
	check(at("Top", Vector3.BACK).x - at("Top", Vector3.ZERO).x > metre.x * 1.1)
