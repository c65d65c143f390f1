extends "panel_case.gd"
## The ways to select, hide and lock. The perspective view looks from (-6, 5, -6) at the origin.


func _open_on_a_row() -> void:
	await open_over(world(cube() + cube(Vector3.RIGHT) + cube(Vector3.RIGHT * 3)))


func _is_pickable(point: Vector3) -> bool:
	return not editor.pick(point + Vector3.UP * 8, Vector3.DOWN).is_empty()


func test_ctrl_and_the_wheel_select_what_is_behind_and_in_front() -> void:
	await open_over(world(cube() + cube(Vector3.DOWN * 2) + cube(Vector3.DOWN * 4)))
	await click(at("Top", Vector3.ONE / 2))
	var scale := at("Top", Vector3.ONE)
	var selected := []
	for wheel in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		await mouse(wheel, true, "Ctrl")
		selected += editor.get_selection()
	check_eq(selected, [brushes()[1], brushes()[2], brushes()[1]])
	check_eq(at("Top", Vector3.ONE), scale, "the view does not zoom")


func test_a_drawn_brush_selects_what_it_touches_or_holds() -> void:
	await _open_on_a_row()
	for keys in {"Ctrl+T": 2, "Ctrl+E": 1}.keys():
		await press("Escape")
		await drag_in("Top", Vector3(-1, 0, -1), Vector3(1.5, 0, 2))
		await press(keys)
		check_eq(editor.get_selection(), brushes().slice(0, 2 if keys == "Ctrl+T" else 1), keys)
		check_eq(brushes().size(), 3, "the drawn brush is gone")
	await press("Ctrl+Alt+A")
	check_eq(editor.get_selection(), brushes().slice(1))


func test_double_clicks_select_a_brushs_faces_or_those_in_a_plane() -> void:
	await _open_on_a_row()
	var top := at("Perspective", Vector3(0.5, 1, 0.5))
	await click(top, "Shift", true)
	check_eq(editor.get_selection(), brushes()[0].faces)
	await click(top, "Alt+Shift", true)
	check_eq(editor.get_selection(), brushes().slice(0, 2).map(face_of.bind(Vector3.UP)))


func test_the_same_class_is_selected_from_the_menu() -> void:
	await open_over(wired_text() + entity_text("light", {"origin": "0 64 64"}))
	editor.select([named("lamp")])
	await use_menu("Select/The same class")
	check_eq(editor.get_selection(), of_class("light"))


func test_isolating_shows_that_something_is_hidden_and_a_click_shows_it_again() -> void:
	await _open_on_a_row()
	await click(at("Top", Vector3.ONE / 2))
	await press("Ctrl+I")
	await wait_for_refresh()
	check_eq(brushes().map(func(brush): return brush.visible), [true, false, false])
	await click(button("2 hidden: show all"))
	await wait_for_refresh()
	check_eq([editor.get_hidden_count(), part("ShowHidden")], [0, null])


func test_the_outliner_hides_and_locks_the_default_layer_and_a_class() -> void:
	await open_over(wired_text(), false)
	await show_tab("Outliner")
	await wait_for_refresh()
	var classes := position_of_row(part("Tree"), "Classes")
	await click(Vector2(screen_position(part("Tree"), Vector2(12, 0)).x, classes.y))
	var door := Vector3(2.5, 0, 0.5)
	for column in [1, 2]:
		await wait_for_refresh()
		await click(position_of_row(part("Tree"), "Default layer", column))
		check(not _is_pickable(door))
		await press("Ctrl+Z")
		await wait_for_refresh()
		await click(position_of_row(part("Tree"), "func_door (1)", column))
		check_eq(editor.pick(door + Vector3.UP * 8, Vector3.DOWN).objects, brushes())
		check_eq(editor.get_locked_classes(), ["func_door"] if column == 2 else [])
		await press("Ctrl+Z")


func test_vertices_are_boxed_nudged_snapped_and_deleted() -> void:
	await open_over(world(box(Vector3.ZERO, Vector3.ONE * 64)))
	await click(at("Top", Vector3.ONE))
	for keys in ["V", "Right", "Delete"]:
		await press(keys)
	check_eq(editor.get_undo_title(), "", "with no vertex selected, the brush is left alone")
	await drag_in("Front", Vector3(0, 3, 1), Vector3(0, 1, 3))
	for keys in ["Right", "Right", "Right"]:
		await press(keys)
	check_eq(selected_box(), AABB(Vector3.ZERO, Vector3(2, 2, 3.5)))
	for keys in ["7", "Ctrl+Alt+Shift+V"]:
		await press(keys)
	check_eq(selected_box().size.z, 4.0)
	await press("Delete")
	check_near(volume(brushes()), 4.0)
