extends "input_case.gd"
## The editor is open over a game that pauses, reloads or changes the same settings.


func _autosaves() -> Array:
	var files := Array(DirAccess.get_files_at(editor.maps_dir.path_join("autosave")))
	return files.filter(func(file): return file.ends_with(".hmap"))


func test_it_follows_what_the_game_does_to_the_map() -> void:
	await open_over(wired_text(), false)
	editor.select([named("lamp")])
	await frames()
	named("lamp").set_property("targetname", "torch")
	await frames(3)
	check_eq(field("targetname").text, "torch")
	check(not get_tree().auto_accept_quit, "that is unsaved work too")
	build_text(world(cube()), level)
	await frames(3)
	check_eq(part("Selection").text, "")
	check(get_tree().auto_accept_quit)


func test_gizmos_that_are_kept_are_drawn_again_only_when_they_may_differ() -> void:
	var body := """var asked := 0
static func _define_type(type): type.redraws_gizmos = false
func _draw_editor_gizmos(gizmos):
	asked += 1
	gizmos.draw_line(position, position + Vector3.UP)
	gizmos.draw_label(position, "probe")"""
	define("HammeritePointEntityNode3D", body)
	await open_over(world() + entity_text("probe"), false)
	var entity: HammeriteEntity = of_class("probe")[0]
	var node = level.get_entity_node(entity)
	var gizmos := HammeriteGizmoBuffer.new()
	var kept_points := func() -> Array:
		gizmos.clear()
		var meshes := editor.draw_gizmos(gizmos, []).filter(func(it): return it.get_surface_count())
		return meshes.map(func(it): return it.surface_get_arrays(0)[Mesh.ARRAY_VERTEX][0])
	await frames(5)
	check_eq([kept_points.call(), node.asked], [[Vector3.ZERO], 1])
	check_eq([gizmos.get_line_count(), gizmos.get_labels().size()], [0, 1])
	entity.set_property("origin", Vector3.RIGHT)
	check_eq([kept_points.call(), node.asked], [[Vector3.RIGHT], 2])
	editor.select([entity])
	await frames(3)
	check(node.asked >= 4, "a selected entity draws in every frame")
	editor.select([])
	entity.visible = false
	check_eq(kept_points.call(), [])


func test_gizmos_are_drawn_again_after_a_build() -> void:
	var body := "var asked := 0\nfunc _draw_editor_gizmos(_gizmos): asked += 1"
	define("HammeritePointEntityNode3D", body)
	await open_over(world() + entity_text("probe"), false)
	level.build()
	await frames(3)
	check(level.get_entity_node(of_class("probe")[0]).asked > 0)


func test_it_moves_to_another_level() -> void:
	await open_over(wired_text(), false)
	var other := build_text(world(cube()))
	editor.map_3d = other
	check_eq([level.editor_active, level.is_simulating()], [false, true])
	check_eq([other.editor_active, other.is_simulating(), editor.is_open()], [true, false, true])
	editor.map_3d = null
	check_eq([other.editor_active, get_tree().paused], [false, false])


func test_what_the_games_handlers_do_stands() -> void:
	edit()
	editor.closed.connect(get_tree().set_pause.bind(true), CONNECT_ONE_SHOT)
	await press("F2")
	await press("F2")
	check(get_tree().paused)
	get_tree().paused = false
	editor.opened.connect(editor.close)
	await press("F2")
	check_eq([editor.is_open(), get_tree().paused, part("Screen")], [false, false, null])


func test_a_game_that_has_stopped_its_clock_stays_so() -> void:
	Engine.time_scale = 0.0
	get_tree().paused = true
	await open_over(world(), false)
	await move(screen_position(part("Perspective")))
	var start: Vector3 = part("Perspective").camera.position
	hold("W", true)
	await frames(3)
	hold("W", false)
	check(part("Perspective").camera.position != start)
	await press("F2")
	check_eq([Engine.time_scale, get_tree().paused], [0.0, true])
	Engine.time_scale = 1.0


func test_the_keys_outlast_a_reset_of_the_input_map() -> void:
	await open_over(world(), false)
	await press("F2")
	InputMap.load_from_project_settings()
	await press("F2")
	await press("4")
	check_eq(part("Grid").text, "Grid 8")


func test_a_level_that_is_moved_turned_and_scaled_is_drawn_on() -> void:
	level = new_map_3d()
	level.settings.units_per_meter = 40
	level.transform = Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE * 2), Vector3(50, 3, 0))
	build_text(world(), level)
	editor = new_editor()
	await press("F2")
	var camera: Camera3D = part("Perspective").camera
	var corners := [Vector3(0.4, 0, 0.4), Vector3(2, 0, 1.2)].map(
		func(it):
			return (
				part("Perspective").global_position
				+ camera.unproject_position(level.transform * it)
			)
	)
	await drag(corners[0], corners[1])
	check_near(selected_box(), AABB(Vector3(0.4, 0, 0.4), Vector3(1.6, 0.4, 0.8)))


func test_work_on_a_level_that_the_game_has_left_stays_in_the_autosave() -> void:
	await open_over(wired_text(), false)
	editor.create_brush(METRE, "wall")
	var files := part("Files")
	await press("F2")
	build_text(world(), level)
	files.notification(NOTIFICATION_WM_CLOSE_REQUEST)
	check(get_tree().auto_accept_quit)
	await press("F2")
	await press("Ctrl+N")
	check_eq(_autosaves().size(), 1)


func test_a_step_that_a_script_has_left_open_does_not_stop_a_save() -> void:
	await open_over(world(), false)
	editor.set_map_path(editor.maps_dir.path_join("a.hmap"))
	editor.begin_step("Forgotten")
	editor.create_brush(METRE, "wall")
	await press("Ctrl+S")
	check_eq([editor.is_modified(), editor.get_undo_title()], [false, "Forgotten"])


func test_a_bake_leaves_the_editor_working_and_can_be_cancelled_or_refused() -> void:
	await open_over(wired_text(), false)
	level.settings.luxel_size = 0.04
	await press("F6")
	editor.create_brush(METRE, "wall")
	await press("Ctrl+Z")
	check_eq([part("Baking") != null, editor.get_undo_title()], [true, ""])
	part("CancelBake").pressed.emit()
	await frames()
	check_eq([part("Baking"), level.has_baked_light()], [null, false])
	expect_error("cannot be baked")
	var results := record_results(level)
	level.build_async()
	await press("F6")
	await wait_for_results(results)
	await frames()
	check_eq(part("Baking"), null)
