extends "panel_case.gd"

const TYPED_PROBE := """
@export var is_on := true
@export var count := 3
@export var tint := Color.RED
@export_enum("Low", "High") var gear := 0
@export var reach := Vector3(1, 2, 3)
@export var words := "hello"
"""


func _open_on(targetnames: Array, tab: String) -> void:
	await open_over(wired_text(), false)
	editor.select(targetnames.map(named))
	await show_tab(tab)


func test_each_type_has_its_control_and_shows_its_default() -> void:
	define("HammeritePointEntityNode3D", TYPED_PROBE)
	await open_over(world() + entity_text("probe"), false)
	var probe := level.map.entities[1]
	editor.select([probe])
	await frames()
	var classes := ["is_on", "tint", "gear"].map(func(key): return field(key).get_class())
	check_eq(classes, ["CheckBox", "ColorPickerButton", "OptionButton"])
	check_eq(
		["count", "words", "reach"].map(func(key): return field(key).text), ["3", "hello", "1"]
	)
	await click(field("is_on"))
	await fill(field("count"), "12")
	await fill(field("reach"), "5")
	await fill(field("words"), 'say "hi" [b]')
	var values := ["is_on", "count", "reach", "words"].map(probe.get_property)
	check_eq(values, [false, 12, Vector3(5, 2, 3), 'say "hi" [b]'])
	await fill(part("NewKey"), "extra")
	await type("7")
	check_eq(probe.get_property_text("extra"), "7")


func test_several_entities_are_edited_at_once() -> void:
	await _open_on(["door", "button"], "Entity/Keys")
	check_eq(field("targetname").placeholder_text, "mixed")
	await fill(field("wait"), "9")
	check_eq([named("door").get_property("wait"), named("button").get_property("wait")], [9, 9])
	await press("Ctrl+Z")
	check(not named("door").has_property("wait") and not named("button").has_property("wait"))


func test_one_number_or_flag_of_several_entities_leaves_their_others() -> void:
	define("HammeritePointEntityNode3D", '@export_flags("Red", "Hot", "Wet") var traits := 0')
	var keys := [{"origin": "1 2.00005 3", "traits": 1}, {"origin": "4 5 3", "traits": 2}]
	await open_over(world() + entity_text("probe", keys[0]) + entity_text("probe", keys[1]), false)
	var texts := func(key): return of_class("probe").map(func(it): return it.get_property_text(key))
	editor.select(of_class("probe"))
	await frames()
	var lines := field("origin").get_parent().get_children()
	check_eq(lines.map(func(line): return line.text), ["", "", "3"])
	await fill(lines[2], "64")
	await fill(lines[0], "far")
	await click(button("Wet"))
	check_eq(texts.call("origin") + texts.call("traits"), ["1 2.00005 64", "4 5 64", "5", "6"])
	await press("Ctrl+Z")
	check_eq(texts.call("traits"), ["1", "2"])


func test_escape_drops_what_is_typed_and_gives_the_keys_back() -> void:
	await _open_on(["door"], "Entity/Keys")
	for key in ["targetname", "wait"]:
		await click(field(key))
		field(key).text = "77"
		await press("Escape")
		check_eq([editor.get_undo_title(), get_viewport().gui_get_focus_owner()], ["", null], key)
		check(field(key).text != "77", key)


func test_a_colour_is_one_step_even_if_the_editor_closes_over_its_picker() -> void:
	await _open_on(["lamp"], "Entity/Keys")
	var picker: ColorPickerButton = find(func(node): return node is ColorPickerButton)
	await click(picker)
	for color in [Color.RED, Color.BLUE]:
		picker.color_changed.emit(color)
	editor.close()
	check(editor.undo() and not editor.is_modified(), editor.error)


func test_an_output_completes_its_words_and_fires_once() -> void:
	await _open_on(["door"], "Entity/Outputs")
	await click(button("Add an output"))
	await type("la")
	await fill(part("Input").line, "turn_of")
	await click(button("Once"))
	var wire := named("door").connections[0]
	check_eq([wire.target, wire.input, wire.times], ["lamp", "turn_off", 1])
	await click(button("Delete"))
	check_eq(named("door").connections, [])


func _graph_node(targetname: String) -> GraphNode:
	return find(func(node): return node is GraphNode and node.entity == named(targetname))


func test_the_logic_graph_wires_ports_and_takes_any_count() -> void:
	await _open_on(["button", "lamp"], "Entity/Keys")
	await press("F3")
	await wait_for_refresh()
	check_eq(part("Graph").connections.size(), 1)
	var from := _graph_node("button")
	var to := _graph_node("lamp")
	to.position_offset = from.position_offset + Vector2(600, 0)
	await frames()
	var ends := [from.outputs[0], "lamp", to.inputs[0]]
	await drag(
		screen_position(from, from.get_output_port_position(0)),
		screen_position(to, to.get_input_port_position(0))
	)
	await wait_for_refresh()
	var wire := named("button").connections[-1]
	check_eq([wire.output, wire.target, wire.input], ends)
	check_eq(part("Graph").connections.size(), 2)
	await fill(part("Times").get_line_edit(), "3")
	check_eq(wire.times, 3)


func test_the_runtime_panel_triggers_pauses_and_resets_and_calls_light_up() -> void:
	await _open_on(["button"], "Entity/Runtime")
	var door := level.get_entity_node(named("door"))
	await click(button("Trigger"))
	await physics_frames(4)
	check(door.progress > 0.0 and get_tree().paused, "only the level runs")
	check_eq(part("Views").overlay.calls.size(), 1)
	await click(part("Pause"))
	var reached: float = door.progress
	await physics_frames(4)
	check_eq(door.progress, reached)
	await click(part("Reset"))
	check_eq([level.get_entity_node(named("door")).progress, editor.get_undo_title()], [0.0, ""])


func test_the_outliner_selects_hides_and_omits() -> void:
	await _open_on([], "Outliner")
	await wait_for_refresh()
	await click(position_of_row(part("Tree"), "door"))
	check_eq(editor.get_selection(), [named("door")])
	for change in [["lamp", 1], ["button", 3]]:
		await click(position_of_row(part("Tree"), change[0], change[1]))
		await wait_for_refresh()
	check_eq([named("lamp").visible, named("button").omit], [false, true])


func test_a_click_on_a_problem_goes_to_it() -> void:
	var keys := {"out.triggered": "nobody,open", "origin": "3200 0 0"}
	await open_over(world() + entity_text("logic_relay", keys), false)
	await press("F4")
	await wait_for_refresh()
	var list: ItemList = find(func(node): return node is ItemList, part("Problems"))
	check_has(list.get_item_text(0), "nobody")
	await click(screen_position(list, list.get_item_rect(0).get_center()))
	check_eq(editor.get_selection(), of_class("logic_relay"))
	check(part("Perspective").camera.position.distance_to(Vector3(0, 0, 100)) < 5)


func test_the_browser_finds_a_texture_and_paints_with_it() -> void:
	level = new_map_3d()
	level.settings.texture_dirs = [write_file("art/Mossy.png", png(Vector2i(8, 8))).get_base_dir()]
	build_text(world(cube()), level)
	editor = new_editor()
	await press("F2")
	editor.select(brushes())
	await show_tab("Textures")
	await wait_for_refresh()
	await fill(part("Search"), "moss")
	check_eq([part("List").item_count, brushes()[0].faces[0].texture], [1, "Mossy"])
	check_eq(editor.describe_textures(["mossy"])[0].image.get_size(), Vector2(8, 8))


func test_a_prefab_is_saved_to_its_set_and_placed() -> void:
	await _open_on(["door", "button"], "Add/Prefabs")
	await fill(part("Name"), "Gate")
	var saved: HammeritePrefabSet = HammeriteDataFile.read(
		editor.maps_dir.path_join("prefabs.hprefabs")
	)
	check_eq(saved.get_prefab_names(), ["Gate"])
	await click(screen_position(part("List"), part("List").get_item_rect(0).get_center()))
	await click(at("Perspective", Vector3(-1.5, 0, -2.5)))
	check_eq(selected_box(), AABB(Vector3(-3, 0, -3), Vector3(3, 1, 1)))


func test_a_prefab_that_another_editor_has_saved_is_kept() -> void:
	await _open_on(["door"], "Add/Prefabs")
	var path := editor.maps_dir.path_join("prefabs.hprefabs")
	var theirs := HammeritePrefabSet.new()
	theirs.set_prefab("Theirs", [named("lamp")])
	HammeriteDataFile.write(theirs, path)
	await fill(part("Name"), "Ours")
	check_eq(HammeriteDataFile.read(path).get_prefab_names(), ["Ours", "Theirs"])


func test_a_game_rebinds_a_key_and_the_help_says_so() -> void:
	await open_over(world(cube()), false)
	var keys := InputMap.action_get_events("hammerite_select_all")
	var key := InputEventKey.new()
	key.keycode = KEY_F9
	InputMap.action_erase_events("hammerite_select_all")
	InputMap.action_add_event("hammerite_select_all", key)
	await press("Ctrl+A")
	check_eq(editor.get_selection(), [])
	for pressed in ["F9", "F1"]:
		await press(pressed)
	check_eq(editor.get_selection(), brushes())
	check(find(func(node): return node is Label and node.text == "F9"))
	InputMap.action_erase_events("hammerite_select_all")
	keys.map(func(it): InputMap.action_add_event("hammerite_select_all", it))
