extends "res://tests/editor/editor_case.gd"
## A game's whole use of the addon, in few enough steps to run on an emulated processor.

const BAKED_ON_X86_64 := "res://tests/data/version_1/baked.hmap"


func test_a_map_is_loaded_edited_baked_saved_and_opened_again() -> void:
	level = new_map_3d()
	level.settings.light_quality = HammeriteMapSettings.LIGHT_QUALITY_DRAFT
	level.settings.texture_dirs = ["res://level/textures"]
	level.load_map_async("res://level/lighthouse.map")
	await level.built
	var start := level.get_entity_node(of_class("info_player_start")[0]).global_position
	await physics_frames(2)
	check(ray(start + Vector3.UP, start + Vector3.DOWN * 4), "there is a floor")

	editor = new_editor()
	var as_loaded := document()
	editor.select([brushes()[0]])
	check(editor.move_selection(Vector3.DOWN), editor.error)
	check(document() != as_loaded)
	check(editor.undo())
	check_eq(document(), as_loaded)
	check(editor.redo())

	await frames()
	check_eq(level.bake_lighting(), OK, level.error)
	var light := level.sample_light(start + Vector3.UP, Vector3.UP)
	check(light.get_luminance() > 0.01, str(light))
	var path := editor.maps_dir.path_join("saved.hmap")
	check_eq(level.save_map(path), OK, level.error)

	var opened := new_map_3d()
	opened.settings = level.settings
	check_eq(opened.load_map(path), OK, opened.error)
	check_eq(opened.map.entities.size(), level.map.entities.size())
	check_eq(opened.map.entities[0].get_brush(0).faces[0].plane, brushes()[0].faces[0].plane)
	check_eq([opened.has_baked_light(), opened.is_light_out_of_date()], [true, false])
	check_near(opened.sample_light(start + Vector3.UP, Vector3.UP), light, 0.01)


func test_a_bake_agrees_with_that_of_another_machine() -> void:
	level = new_map_3d()
	check_eq(level.load_map(BAKED_ON_X86_64), OK, level.error)
	var stored := level.sample_light(Vector3(2, 0.5, 2), Vector3.UP)
	check_eq(level.bake_lighting(), OK, level.error)
	check(stored.g > 0.1, str(stored))
	check_near(level.sample_light(Vector3(2, 0.5, 2), Vector3.UP), stored, 0.05)
