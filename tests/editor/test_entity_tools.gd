extends "panel_case.gd"
## The right-click menu, names, wires, handles and models, by mouse and keys.


func _wire_ends() -> Array:
	var graph: GraphEdit = part("Graph")
	var describe := func(wire):
		var from := graph.get_node(NodePath(wire.from_node))
		var to := graph.get_node(NodePath(wire.to_node))
		return [from.outputs[wire.from_port], to.title, to.inputs[wire.to_port]]
	return graph.connections.map(describe)


func test_the_menu_moves_a_brush_to_the_entity_under_the_pointer() -> void:
	await open_over(wired_text())
	editor.create_brush(METRE, "wall")
	await use_context_menu(at("Perspective", Vector3(4.5, 1, 0.5)), "Move to button (func_button)")
	check_eq([named("button").brushes.size(), named("button").connections.size()], [2, 1])
	check_eq([brushes().size(), Input.mouse_mode], [1, Input.MOUSE_MODE_VISIBLE])


func test_the_menu_adds_an_entity_where_it_was_opened_and_makes_a_trigger() -> void:
	await open_over(wired_text())
	await use_context_menu(at("Top", Vector3(-4, 0, 3)), "Add entity here/info/info_target")
	check_eq(selected_box().get_center() * Vector3(1, 0, 1), Vector3(-4, 0, 3))
	var brush := editor.create_brush(METRE, "wall")
	await use_context_menu(at("Top", Vector3.ZERO), "Make entity/trigger/trigger_once")
	check_eq([of_class("trigger_once")[0].brushes, brush.faces[0].texture], [[brush], "trigger"])


func test_looking_around_opens_no_menu() -> void:
	await open_over(wired_text())
	for view in ["Perspective", "Top"]:
		var middle := screen_position(part(view))
		await drag(middle, middle + Vector2(30, 0), "", MOUSE_BUTTON_RIGHT)
		check_eq(part("ContextMenu"), null, view)


func test_a_typed_name_carries_the_wires_and_the_keys() -> void:
	await open_over(wired_text() + entity_text("info_target", {"target": "door"}), false)
	editor.select([named("door")])
	await frames()
	await fill(field("targetname"), "gate")
	var sender: HammeriteEntity = of_class("info_target")[0]
	var targets := func():
		return [named("button").connections[0].target, sender.get_property_text("target")]
	check_eq(targets.call(), ["gate", "gate"])
	await press("Ctrl+Z")
	check_eq(targets.call(), ["door", "door"])


func test_the_graph_shows_quakes_keys_and_unwired_entities_within_sight() -> void:
	var keys := {"targetname": "relay", "target": "door", "killtarget": "lamp", "delay": 2}
	var others := entity_text("info_target").repeat(3)
	await open_over(wired_text() + entity_text("trigger_relay", keys) + others, false)
	await press("F3")
	await wait_for_refresh()
	check(["target", "door (func_door)", "trigger"] in _wire_ends(), str(_wire_ends()))
	check(["killtarget", "lamp (light)", "kill"] in _wire_ends())
	var links: Array = preload("res://addons/hammerite/editor/panels/logic_links.gd").get_all(
		editor
	)
	check_eq(links.map(func(link): return link.delay), [0.0, 2.0, 2.0])
	editor.select([named("relay")] + of_class("info_target"))
	await wait_for_refresh()
	for entity in of_class("info_target"):
		var node: GraphNode = find(func(it): return it is GraphNode and it.entity == entity)
		check(part("Graph").get_global_rect().has_point(screen_position(node, Vector2(20, 10))))


func test_a_doors_travel_is_dragged_straight_up() -> void:
	await open_over(world() + entity_text("func_door", {}, box(Vector3.ZERO, Vector3(48, 8, 80))))
	var door: HammeriteEntity = of_class("func_door")[0]
	editor.select([door])
	var centre := door.get_aabb().get_center()
	var handle: HammeriteEditorHandle = level.get_entity_node(door).get_editor_handles()[0]
	await drag_in("Front", handle.position, centre + Vector3(0, 2.1, 0.1))
	check_near(door.get_property("travel"), Vector3.UP * 2)


func test_a_view_finds_the_entities_that_it_can_see() -> void:
	edit(wired_text() + entity_text("func_detail", {}, cube(Vector3(0, 0, 4))))
	var find_from := func(eye, sees_through):
		return editor.get_entities_in_view(eye, [], 8, sees_through).map(func(it): return it.entity)
	var nearest_first := ["button", "door", "lamp"].map(named)
	check_eq(find_from.call(Vector3(6, 6, 0), false), nearest_first)
	check_eq(find_from.call(Vector3(6, -3, 0), false), [], "the floor is in the way")
	check_eq(find_from.call(Vector3(6, -3, 0), true), nearest_first)


func test_a_model_is_found_and_placed_on_the_floor() -> void:
	await open_over(wired_text(), false)
	await show_tab("Add/Models")
	check_eq(part("List").item_count, 0, "an untrusted map may use only the shared scenes")
	level.settings.shared_dirs = ["res://tests/editor/models"]
	level.build()
	await wait_for_refresh()
	check_eq(range(part("List").item_count).map(part("List").get_item_text), ["barrel"])
	await click(screen_position(part("List"), part("List").get_item_rect(0).get_center()))
	await click(at("Perspective", Vector3(-2, 0, -3)))
	var prop: HammeriteEntity = of_class("prop_model")[0]
	check_eq(prop.get_property("origin"), Vector3(-2, 0.5, -3))
	check(level.get_entity_node(prop).instance is MeshInstance3D)
	await press("Ctrl+Z")
	check_eq(editor.get_undo_title(), "")


func test_a_default_colour_is_not_dimmed() -> void:
	await open_over(wired_text(), false)
	editor.select([named("lamp")])
	await frames()
	var picker: ColorPickerButton = find(func(node): return node is ColorPickerButton)
	check_eq([picker.color, picker.get_parent().modulate], [Color.WHITE, Color.WHITE])
