extends "panel_case.gd"
## The tools that make and reshape brushes, patches and terrain, by mouse and keys.

const TWO := AABB(Vector3.ZERO, Vector3.ONE * 2)


func _open_on_a_box() -> void:
	await open_over(world(box(Vector3.ZERO, Vector3.ONE * 64)))
	await click(at("Top", Vector3.ONE))


func _height(point: Vector3) -> float:
	return editor.pick(point + Vector3.UP * 50, Vector3.DOWN).position.y


func test_ctrl_shift_drag_extrudes_or_splits() -> void:
	await _open_on_a_box()
	await drag_in("Top", Vector3(1, 0, 2), Vector3(1, 0, 5), "Ctrl+Shift")
	check_eq(
		brushes().map(func(it): return it.get_aabb()),
		[TWO, AABB(Vector3(0, 0, 2), Vector3(2, 2, 3))]
	)
	await drag_in("Top", Vector3(1, 0, 5), Vector3(1, 0, 4), "Ctrl+Shift")
	check_eq([brushes().size(), selected_box()], [3, AABB(Vector3(0, 0, 4), Vector3(2, 2, 1))])
	await press("Ctrl+Z")
	check_eq(brushes().size(), 2)


func test_a_typed_move_turn_and_scale_use_the_maps_axes_and_the_pivot() -> void:
	await _open_on_a_box()
	await press("Ctrl+Alt+M")
	await type("64")
	check_eq(selected_box().position, Vector3(0, 0, 2))
	await press("R")
	await move(at("Top", Vector3.ZERO))
	await drag_in("Top", selected_box().get_center(), Vector3.ZERO)
	await fill(boxes_of("Angle")[0], "90")
	check_eq(selected_box(), AABB(Vector3(2, 0, -2), TWO.size))
	await press("T")
	await fill(boxes_of("Pivot")[2], "0")
	await fill(boxes_of("Factors")[2], "1,5")
	check_eq(selected_box(), AABB(Vector3(2, 0, -2), Vector3(2, 3, 2)))
	var before := document()
	await fill(boxes_of("Factors")[2], "much")
	check(document() == before and editor.error)


func test_the_last_steps_are_repeated_also_after_an_undo() -> void:
	await _open_on_a_box()
	await drag_in("Top", Vector3.ONE, Vector3(1, 0, 4), "Ctrl")
	for keys in ["PageUp", "Ctrl+R", "Ctrl+R", "Ctrl+Z", "Ctrl+R"]:
		await press(keys)
	check_eq([brushes().size(), selected_box().position], [4, Vector3(0, 1.5, 9)])
	await press("Ctrl+Shift+R")
	check_refused(editor.repeat_steps, "to repeat")


func test_a_repeated_duplicate_keeps_an_entitys_metadata() -> void:
	edit(wired_text())
	named("lamp").set_meta(&"note", 1)
	editor.select([named("lamp")])
	for _copy in 2:
		editor.duplicate_selection(Vector3.UP)
	check(editor.repeat_steps(), editor.error)
	check_eq(of_class("light").map(func(it): return it.get_meta(&"note", 0)), [1, 1, 1, 1, 1])


func test_shear_intersect_and_drop() -> void:
	await _open_on_a_box()
	await press("G")
	await drag_in("Front", Vector3(1, 2, 1), Vector3(1, 2.4, 2))
	check_eq([selected_box().size, snappedf(volume(brushes()), 0.01)], [Vector3(2, 2, 3), 8.0])
	editor.create_brush(TWO, "wall")
	for keys in ["Ctrl+A", "Ctrl+L"]:
		await press(keys)
	check_near(volume(brushes()), 6.0)
	editor.create_brush(AABB(Vector3(0.5, 6, 1), Vector3.ONE), "wall")
	await press("End")
	check_eq(selected_box().position.y, 2.0)


func test_cones_spheres_and_an_arch_of_a_typed_thickness_are_drawn() -> void:
	await open_over()
	var faces := []
	for shape in ["Cone", "Sphere"]:
		await choose_option(part("Shape"), shape)
		await drag_in("Top", Vector3.ZERO, Vector3(4, 0, 4))
		faces.append(brushes()[0].faces.size())
		await press("Ctrl+Z")
	check_eq(faces, [9, 32])
	await choose_option(part("Shape"), "Arch")
	await fill(boxes_of("Thickness")[0], "32")
	await drag_in("Front", Vector3(0, 0, -4), Vector3(0, 4, 4))
	check_near(editor.pick(Vector3(1, 0, 0.001), Vector3.UP).position.y, 3.0, 0.01)


func test_a_patch_is_drawn_and_bent_by_a_control_point() -> void:
	await open_over()
	await choose_option(part("Shape"), "Flat patch")
	await drag_in("Top", Vector3.ZERO, Vector3(4, 0, 4))
	var patch: HammeritePatch = editor.get_selection()[0]
	var middle := patch.points[4]
	await press("V")
	await click(at("Top", middle))
	await press("PageUp")
	check_eq([patch.points[4], patch.points[0].y], [middle + Vector3.UP / 2, middle.y])
	await use_menu("Brush/Subdivide patch along")
	check_eq(patch.size, Vector2i(3, 5))


func test_a_face_becomes_a_patch() -> void:
	await _open_on_a_box()
	await click(at("Perspective", Vector3(1, 2, 1)), "Shift")
	await press("Ctrl+P")
	check_eq([brushes().size(), editor.get_selected_patches().size()], [0, 1])
	editor.close()
	await physics_frames(3)
	check(ray(Vector3(0.7, 5, 1.2), Vector3(0.7, 0, 1.2)), "it is solid from above")


func test_terrain_is_made_raised_lowered_smoothed_and_blended() -> void:
	var fields := box(Vector3(-128, -64, -16), Vector3(0, 64, 0))
	await open_over(world(fields + box(Vector3(0, -64, -16), Vector3(128, 64, 0))))
	await press("M")
	await click(at("Perspective", Vector3(0, 0, 1)), "Alt+Shift", true)
	await click(button("Make terrain"))
	await drag_in("Top", Vector3(0, 0, -1), Vector3(0, 0, 1))
	var raised := _height(Vector3.ZERO)
	check(raised > 0.3, str(raised))
	check_near(_height(Vector3(0.3, 0, -0.001)), _height(Vector3(0.3, 0, 0.001)), 0.002, "the seam")
	await click(at("Top", Vector3.ZERO), "Ctrl")
	check_near(_height(Vector3.ZERO), raised - 0.3, 0.01)
	await press("Ctrl+Z")
	var effects: OptionButton = find(
		func(node): return node is OptionButton and node.text == "Raise"
	)
	for effect in ["Smooth", "Blend"]:
		await choose_option(effects, effect)
		await click(at("Top", Vector3.ZERO))
	check(_height(Vector3.ZERO) < raised)
	check_near(editor.get_terrain_points(Vector3.ZERO, 8.0).values().max(), 0.5, 0.01)
	for _step in 3:
		await press("Ctrl+Z")
	check_eq([_height(Vector3.ZERO), editor.get_undo_title()], [0.0, "Make terrain"])


func test_a_linked_duplicate_follows_a_drag_of_its_original() -> void:
	await _open_on_a_box()
	for keys in ["Ctrl+G", "8", "Ctrl+Shift+D", "5", "Escape"]:
		await press(keys)
	await click(at("Top", Vector3.ONE))
	await click(at("Top", Vector3.ONE), "", true)
	await drag_in("Top", Vector3(2, 0, 1), Vector3(3, 0, 1), "Shift")
	check_eq(brushes()[1].get_aabb(), AABB(Vector3(0, 0, 4), Vector3(3, 2, 2)))
