extends "editor_case.gd"


func _wires() -> Array:
	var wire := func(it): return [it.get_property_text("targetname"), it.connections[0].target]
	return of_class("func_button").map(wire)


func test_a_copy_is_data_text_that_another_editor_pastes() -> void:
	edit(wired_text())
	editor.select(editor.pick_within([]))
	var whole := selected_box()
	var text := editor.copy_selection()
	check(HammeriteDataFile.from_text(text) is HammeriteMap)
	edit()
	check(editor.paste(text.replace("\n", "\r\n"), Vector3.UP), editor.error)
	check_near(selected_box(), AABB(whole.position + Vector3.UP, whole.size))
	check_eq(_wires(), [["button", "door"]])


func test_copies_that_are_wired_together_stay_so() -> void:
	edit(wired_text())
	editor.select([named("button")])
	editor.duplicate_selection(Vector3.BACK)
	check_eq(_wires()[1][1], "door", "a second button opens the same door")
	editor.undo()
	editor.select([named("door"), named("button")])
	editor.duplicate_selection(Vector3.BACK)
	var copy: HammeriteEntity = of_class("func_door")[1]
	check(copy.get_property_text("targetname") != "door")
	check_eq(_wires()[1][1], copy.get_property_text("targetname"))


func test_map_text_is_pasted_whole_or_in_part() -> void:
	var lamp := entity_text("light", {"origin": "0 0 0"})
	for text in [cube(), "\ufeff" + cube().replace("\n", "\r\n"), world(cube()) + lamp]:
		edit()
		check(editor.paste(text), editor.error)
		check_eq(editor.get_bounds(brushes()), METRE)
	check_eq(of_class("light").size(), 1)
	for text in ["", "Dear diary", "{ ( 0 0", '{"format": 1}']:
		check_refused(editor.paste.bind(text), "")


func test_what_an_omitted_layer_holds_is_pasted_omitted() -> void:
	var keys := {"_tb_type": "_tb_layer", "_tb_id": 1, "_tb_layer_omit_from_export": 1}
	edit()
	editor.paste(world(cube()) + entity_text("func_group", keys, cube(Vector3.UP * 4)))
	await frames(1)
	check_eq([brushes().size(), drawn_bounds(level)], [2, METRE])


func test_pasted_text_is_untrusted_even_in_the_games_own_map() -> void:
	edit()
	level.map.trusted = true
	var outside := Node.new()
	outside.name = "Outside"
	add_child(outside)
	var wire := "%s,set_name,Renamed" % outside.get_path()
	editor.paste(entity_text("logic_relay", {"out.triggered": wire}))
	await frames(1)
	level.get_entity_node(of_class("logic_relay")[0]).trigger()
	await physics_frames()
	check_eq(outside.name, "Outside")


func test_a_prefab_is_placed_with_new_names_and_its_own_wires() -> void:
	edit(wired_text())
	var prefabs := HammeritePrefabSet.new()
	editor.select([named("door"), named("button")])
	check(editor.save_prefab(prefabs, "Gate"))
	var path := write_file("set.hprefabs", "")
	check_eq(HammeriteDataFile.write(prefabs, path), OK)
	prefabs = HammeriteDataFile.read(path)
	for z in [4, 8]:
		check(editor.place_prefab(prefabs, "Gate", Vector3(0, 0, z)), editor.error)
		check_eq(selected_box(), AABB(Vector3(0, 0, z), Vector3(3, 1, 1)))
	var doors := of_class("func_door").map(func(it): return it.get_property_text("targetname"))
	check_eq(_wires().map(func(wire): return wire[1]), doors)
	check(doors[0] != doors[1] and doors[1] != doors[2] and doors[0] != doors[2], str(doors))
	await frames(1)
	level.get_entity_node(of_class("func_button")[2]).press()
	await physics_frames(5)
	var moved := of_class("func_door").map(func(it): return level.get_entity_node(it).progress > 0)
	check_eq(moved, [false, false, true])
	check_refused(editor.place_prefab.bind(prefabs, "Tower", Vector3.ZERO), "no such prefab")
