extends "res://tests/light/light_case.gd"
## Light that follows edits.

const SHELF := [Vector3(8, 8, 40), Vector3(120, 120, 48)]


func _open_editor(map_3d: HammeriteMap3D) -> HammeriteEditor:
	var editor := HammeriteEditor.new()
	editor.map_3d = map_3d
	add_child(editor)
	editor.open()
	return editor


## Compares with a bake from nothing.
func _check_fresh(map_3d: HammeriteMap3D) -> void:
	var followed := brightness(map_3d)
	map_3d.bake_lighting()
	check_near(followed, brightness(map_3d), brightness(map_3d) * 0.05 + 0.001)


func test_a_changed_light_keeps_its_old_light_until_the_new_one_arrives() -> void:
	var map_3d := baked(lit_room())
	var before := brightness(map_3d)
	var updates := []
	map_3d.light_updated.connect(func(): updates.append(map_3d.is_light_out_of_date()))
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	check_eq([map_3d.is_light_out_of_date(), brightness(map_3d)], [true, before])
	await frames(2)
	check_eq(live_nodes(map_3d, "Light3D"), [])
	await relit(map_3d)
	check_near(brightness(map_3d), before * 2, before / 25)
	check_eq([updates, map_3d.get_light_progress()], [[false], 1.0])


func test_a_new_brush_casts_a_shadow_without_new_meshes() -> void:
	var map_3d := baked(lit_room())
	var before := brightness(map_3d)
	var shelf := HammeriteBrush.box(AABB(Vector3(0.2, 1.2, 0.2), Vector3(3.6, 0.2, 3.6)), "wall")
	map_3d.map.entities[0].add_brush(shelf)
	check(map_3d.is_light_out_of_date())
	var meshes := live_nodes(map_3d, "MeshInstance3D")
	await relit(map_3d)
	check(brightness(map_3d) < before / 3)
	check_eq(live_nodes(map_3d, "MeshInstance3D"), meshes)
	_check_fresh(map_3d)


func test_a_new_light_is_baked_as_it_starts_and_a_removed_one_goes() -> void:
	var map_3d := baked(lit_room())
	var before := brightness(map_3d)
	var lamp: HammeriteEntity = map_3d.map.entities[1].duplicate()
	lamp.set_property("start_on", false)
	map_3d.map.add_entity(lamp)
	await relit(map_3d)
	check_near(brightness(map_3d), before, before / 50)
	check_eq(live_nodes(map_3d, "Light3D"), [])
	map_3d.get_entity_node(lamp).turn_on()
	check_near(brightness(map_3d), before * 2, before / 25)
	map_3d.map.remove_entity(lamp)
	await relit(map_3d)
	check_near(brightness(map_3d), before, before / 50)


func test_a_light_that_is_off_stays_off_when_it_is_moved() -> void:
	var map_3d := baked(lit_room({"targetname": "lamp"}))
	lamp_of(map_3d).set_light_modulation(0)
	map_3d.map.entities[1].set_property("origin", "40 40 64")
	await relit(map_3d)
	check_eq(brightness(map_3d), 0.0)


func test_edits_in_every_frame_end_as_the_last_one() -> void:
	var map_3d := baked(lit_room())
	for step in 20:
		map_3d.map.entities[1].set_property("origin", "%d 64 64" % (20 + step * 4))
		map_3d.map.entities[0].brushes[0].translate(Vector3.ONE * (0.01 if step % 2 else -0.01))
		await slow_frame()
	await relit(map_3d)
	_check_fresh(map_3d)


func test_the_new_light_is_saved_and_a_stale_one_follows_after_a_load() -> void:
	var map_3d := baked(lit_room())
	var before := brightness(map_3d)
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	var stale := map_3d.map.duplicate()
	await relit(map_3d)
	var copies := [new_map_3d(), new_map_3d()]
	for index in 2:
		copies[index].map = [map_3d.map.duplicate(), stale][index]
		copies[index].map.trusted = true
		copies[index].build()
		check_eq(copies[index].is_light_out_of_date(), index == 1)
		await relit(copies[index])
		check_near(brightness(copies[index]), before * 2, before / 25)


func test_a_strangers_stale_bake_starts_no_work_until_the_map_is_edited() -> void:
	var map_3d := baked(lit_room())
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	var path := write_file("stale.hmap", "")
	map_3d.save_map(path)
	var loaded := new_map_3d()
	loaded.load_map(path)
	var before := brightness(loaded)
	for _frame in 10:
		await slow_frame()
	check_eq([loaded.map.trusted, loaded.is_light_out_of_date()], [false, true])
	check_eq([loaded.get_light_progress(), brightness(loaded)], [1.0, before])
	loaded.map.entities[1].set_property("light_energy", 3.0)
	await relit(loaded)
	check_near(brightness(loaded), before * 3, before / 10)
	check_eq(live_nodes(loaded, "Light3D"), [])


func test_with_the_setting_off_a_changed_light_shines_in_real_time() -> void:
	var map_3d := baked(lit_room())
	map_3d.settings.light_follows_edits = false
	var before := brightness(map_3d)
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	for _frame in 10:
		await slow_frame()
	check_eq([map_3d.is_light_out_of_date(), brightness(map_3d)], [true, before])
	check_eq(live_nodes(map_3d, "Light3D").size(), 1)
	map_3d.map.entities[1].set_property("light_energy", 1)
	check_eq([map_3d.is_light_out_of_date(), live_nodes(map_3d, "Light3D")], [false, []])
	map_3d.map.entities[1].set_property("light_energy", 2.0)
	await frames(2)
	map_3d.settings.light_follows_edits = true
	await relit(map_3d)
	check_eq(live_nodes(map_3d, "Light3D"), [])


func test_aligning_any_texture_with_holes_counts() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_dirs = ["res://tests/light"]
	var shelves := box(SHELF[0], SHELF[1], "grate") + box(Vector3.ONE * 8, Vector3.ONE * 16)
	build_text(world(walls() + shelves) + entity_text("light", LAMP), map_3d)
	map_3d.bake_lighting()
	var editor := _open_editor(map_3d)
	for index in [-1, -2]:
		editor.select([map_3d.map.entities[0].brushes[index]])
		check(editor.shift_texture(Vector2.ONE))
		check_eq(map_3d.is_light_out_of_date(), index == -2)
	editor.close()


func test_an_edit_too_large_to_light_is_reported_once() -> void:
	var map_3d := baked(lit_room())
	var beam := HammeriteBrush.box(AABB(Vector3(6, 0, -1250), Vector3(0.1, 0.1, 2500)), "wall")
	map_3d.map.entities[0].add_brush(beam)
	while other_warnings(map_3d.warnings).is_empty():
		await slow_frame()
	await frames(10)
	check_eq([other_warnings(map_3d.warnings).size(), map_3d.is_light_out_of_date()], [1, true])
	check_has(map_3d.warnings, "the light cannot follow the edit")
	check(brightness(map_3d) > 0.1)


func test_the_level_can_end_at_any_moment_of_it() -> void:
	for action in ["clear", "clear_lighting", "build", "bake_lighting", "free"]:
		for wait in [1, 2, 4]:
			var map_3d := baked(lit_room())
			map_3d.map.entities[1].set_property("light_energy", 2.0)
			await frames(wait)
			map_3d.call(action)
			await frames(2)
			if action != "free":
				await relit(map_3d)
				check_eq(map_3d.has_baked_light(), action in ["build", "bake_lighting"], action)
	var last := baked(lit_room())
	last.light_updated.connect(last.clear)
	last.map.entities[1].set_property("light_energy", 2.0)
	await last.light_updated
	check(not last.has_baked_light())


func test_a_light_from_the_editor_keeps_one_formula() -> void:
	var map_3d := baked(world(walls()))
	var editor := _open_editor(map_3d)
	var lamp := editor.create_entity("light", Vector3(2, 2, 2))
	await relit(map_3d)
	var before := brightness(map_3d)
	editor.set_selection_property("light_energy", 2.0)
	await relit(map_3d)
	check(before > 0.1 and lamp.has_property("range"))
	check_near(brightness(map_3d), before * 2, before / 25)
	editor.undo()
	editor.undo()
	await relit(map_3d)
	check_eq(brightness(map_3d), 1.0, "a map with no light is at full brightness")
	editor.close()
