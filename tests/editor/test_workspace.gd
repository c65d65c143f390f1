extends "panel_case.gd"
## What the screen tells the mapper, and what a game adds to it.


class StampTool:
	extends HammeriteEditorTool

	func _setup() -> void:
		options = Label.new()
		options.name = "StampOptions"

	func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
		var box := AABB(Vector3.ZERO, Vector3.ONE)
		box.position = view.find_position_for(event.position, box)
		editor.create_brush(box, state.texture)


class CountPanel:
	extends HammeriteEditorPanel

	var label := Label.new()

	func _setup() -> void:
		add_child(label)

	func _refresh() -> void:
		label.text = "%d chosen" % state.selection.size()


func _wait_for_problems(text: String) -> void:
	for _frame in 600:
		if button(text):
			break
		await slow_frame()
	check(button(text), text)


func test_a_game_adds_an_action_a_tool_and_a_panel() -> void:
	edit()
	var workspace: HammeriteWorkspace = editor.get_workspace()
	var calls := []
	var action := HammeriteEditorAction.new(&"cheer", "Cheer", calls.append.bind(1), ["Ctrl+Alt+Y"])
	action.is_in_context_menu = true
	workspace.add_action("Game", action)
	workspace.add_tool(&"stamp", "Stamp", StampTool.new(), ["U"])
	var panel := CountPanel.new()
	panel.name = "Count"
	workspace.add_panel("Count", panel)
	await press("F2")
	await press("Ctrl+Alt+Y")
	await use_menu("Game/Cheer")
	await use_context_menu(at("Perspective", Vector3.ZERO), "Cheer")
	check_eq(calls.size(), 3)
	await click(button("Stamp"))
	await click(at("Perspective", Vector3(0.5, 0, 0.5)))
	check_eq([selected_box(), part("StampOptions") != null], [METRE, true])
	await show_tab("Count")
	check_eq([panel.label.text, panel.label.size.x], ["1 chosen", panel.size.x])
	await press("U")
	check_eq(part("StampOptions"), null)
	for id in ["cheer", "tool_stamp"]:
		InputMap.erase_action("hammerite_" + id)


func test_a_game_replaces_an_action_before_the_editor_is_in_the_tree() -> void:
	level = build_text(world(cube()))
	editor = HammeriteEditor.new()
	editor.map_3d = level
	editor.autosave_seconds = 0
	editor.maps_dir = write_file("maps/.keep", "").get_base_dir()
	var calls := []
	var action := HammeriteEditorAction.new(&"select_all", "All", calls.append.bind(1), ["Ctrl+J"])
	editor.get_workspace().add_action("Select", action)
	add_child(editor)
	await press("F2")
	await press("Ctrl+A")
	await press("Ctrl+J")
	check_eq([calls, editor.get_selection()], [[1], []])
	InputMap.erase_action(&"hammerite_select_all")


func test_no_two_actions_have_the_same_keys() -> void:
	await open_over()
	var seen := {}
	for action in editor.get_workspace().state.actions.get_all():
		for keys in action.keys:
			var parts := Array(keys.split("+"))
			check(OS.find_keycode_from_string(parts[-1]), keys)
			parts.sort()
			check_eq(seen.get_or_add(parts, action.id), action.id, keys)


func test_problems_are_counted_and_a_leak_is_found_unasked() -> void:
	level = new_map_3d()
	level.settings.texture_dirs = [write_file("art/wall.png", png(Vector2i(8, 8))).get_base_dir()]
	editor = new_editor()
	await press("F2")
	editor.create_brush(METRE.grow(3), "wall")
	editor.hollow_selection(0.5)
	editor.create_entity("light", Vector3.ZERO)
	editor.set_selection_property("target", "nobody")
	await _wait_for_problems("Problems (1)")
	editor.select([brushes()[0]])
	editor.delete_selection()
	await _wait_for_problems("Problems (2)")
	await press("F4")
	check_eq(editor.get_workspace().state.leak, editor.find_leak())
	editor.undo()
	await _wait_for_problems("Problems (1)")
	check(editor.get_workspace().state.leak.is_empty())


func test_a_played_world_says_so_and_is_reset_by_a_click() -> void:
	edit(wired_text())
	level.get_entity_node(named("door")).open()
	await physics_frames(5)
	await press("F2")
	await wait_for_refresh()
	await click(part("ResetPlayed"))
	await wait_for_refresh()
	check_eq([level.get_entity_node(named("door")).progress, part("ResetPlayed")], [0.0, null])


func test_the_views_are_resized_by_their_borders() -> void:
	await open_over()
	var before: Vector2 = part("Perspective").size
	for axis in 2:
		var border := screen_position(part("Perspective"))
		border[axis] += part("Perspective").size[axis] / 2 + 2
		await drag(border, border + Transform2D.IDENTITY[axis] * 60)
	await frames()
	check_eq(part("Perspective").size, before + Vector2(60, 60))
	check_eq(part("Front").size.x, before.x + 60)


func test_a_view_has_the_windows_own_pixels_in_a_small_window() -> void:
	await open_over()
	get_window().size = Vector2i(660, 400)
	await frames(4)
	check_near(Vector2(part("Top").viewport.size), part("Top").size * 0.6, 1.0)


func test_the_views_show_the_portals_around_the_camera() -> void:
	await open_over(preload("res://tests/rooms/halls.gd").text("door"))
	if level.get_room_count() == 0:
		await level.rooms_found
	var views := part("Views")
	views.perspective.camera.position = Vector3(0, 2, -4)
	await press("Alt+R")
	await frames()
	var colors: Array = views.overlay.portals.outlines.map(func(outline): return outline[1])
	check(views.overlay.portals.ROOM_COLOR in colors and views.overlay.portals.DOOR_COLOR in colors)
