extends "editor_case.gd"

const GIZMO_PROBE := """
var asked := 0
@export var only_when_picked := true
func _draws_editor_gizmos_only_when_picked(): return only_when_picked
func _draw_editor_gizmos(_gizmos): asked += 1
"""


func test_a_point_entity_is_made_set_and_undone() -> void:
	edit()
	var before := document()
	var lamp := editor.create_entity("light", Vector3(1, 2, 3))
	editor.set_selection_property("light", 150)
	await frames(1)
	check_eq(level.get_entity_node(lamp).position, Vector3(1, 2, 3))
	check_eq(lamp.get_property_text("light"), "150")
	editor.undo()
	check(not lamp.has_property("light"))
	editor.undo()
	check_eq(document(), before)


func test_brushes_become_an_entity_and_go_back() -> void:
	edit(world(cube() + cube(Vector3.RIGHT)))
	var both := brushes().duplicate()
	editor.select(both)
	var door := editor.create_brush_entity("func_door")
	await frames(1)
	check_eq([door.brushes, brushes()], [both, []])
	check(level.get_entity_node(door) is HammeriteFuncDoor)
	editor.move_selection_to_world()
	check_eq([level.map.entities.size(), brushes()], [1, both])
	editor.undo()
	check_eq(door.brushes, both)


func test_a_turned_door_slides_the_turned_way() -> void:
	edit(wired_text())
	editor.select([named("door")])
	editor.rotate_selection(Vector3.UP, PI / 2)
	check_eq(named("door").get_property("angle"), 90.0)


func test_a_key_is_set_on_several_and_not_on_the_world() -> void:
	edit(wired_text())
	editor.select([named("door"), named("button"), brushes()[0]])
	editor.set_selection_property("wait", 7)
	var waits := level.map.entities.map(func(entity): return entity.has_property("wait"))
	check_eq(waits, [false, true, true, false])
	check_refused(editor.set_selection_property.bind("wait", "soon"), "soon")
	check_refused(editor.set_selection_property.bind("classname", "light"), "point entity")
	check_refused(editor.create_entity.bind("func_door", Vector3.ZERO), "made of brushes")
	check_refused(editor.create_entity.bind("worldspawn", Vector3.ZERO), "worldspawn")


func test_connections_are_made_changed_and_listed() -> void:
	edit(wired_text())
	var wire := editor.create_connection(named("door"), "opened", "lamp", "toggle")
	editor.set_connection_property(wire, "times", 1)
	check_eq([named("door").connections, wire.times], [[wire], 1])
	check_refused(editor.set_connection_property.bind(wire, "delay", -1), "cannot have")
	var links := editor.get_links().map(func(link): return [link.from, link.to])
	check_eq(links, [[named("door"), named("lamp")], [named("button"), named("door")]])
	editor.delete_connection(wire)
	check_eq(editor.get_links().size(), 1)
	editor.undo()
	check_eq(named("door").connections, [wire])


func test_a_runtime_property_is_undone_and_never_saved() -> void:
	edit(wired_text())
	var node := level.get_entity_node(named("door"))
	var before := document()
	editor.set_runtime_property(named("door"), "locked", true)
	check_eq([node.is_locked, document(), editor.is_modified()], [true, before, false])
	editor.undo()
	check_eq(node.is_locked, false)
	check_refused(editor.set_runtime_property.bind(named("door"), "nope", 1), "no such")


func test_a_handle_writes_its_key_as_one_step() -> void:
	edit(wired_text())
	var before := document()
	var handle: HammeriteEditorHandle = level.get_entity_node(named("door")).get_editor_handles()[0]
	editor.move_handle(named("door"), handle.id, Vector3(2.5, 3.5, 0.5))
	check_near(named("door").get_property("travel"), Vector3(0, 3, 0))
	editor.undo()
	check_eq(document(), before)


func test_groups_are_picked_whole_and_locked_or_hidden_things_not_at_all() -> void:
	edit(wired_text())
	var door := named("door")
	var pick := func(): return editor.pick(Vector3(2.5, 9, 0.5), Vector3.DOWN).objects
	editor.select([door, named("button")])
	var group := editor.group_selection("Gate")
	check_eq(pick.call(), [group, door, door.brushes[0]])
	for change in [["locked", true], ["visible", false]]:
		editor.set_objects_property([group], change[0], change[1])
		check_eq([pick.call(), editor.get_selection()], [[brushes()[0]], []])
		editor.undo()
	editor.set_objects_property([group], "omit", true)
	await frames(1)
	check_eq(level.get_entity_node(door), null)
	editor.ungroup_selection()
	check_eq(level.map.groups, [])


func test_new_things_go_to_the_chosen_layer() -> void:
	edit()
	editor.layer = editor.create_layer("Upstairs")
	check_eq(editor.create_brush(METRE, "wall").group, editor.layer)
	check_eq(editor.create_entity("light", Vector3.ZERO).group, editor.layer)


func test_nothing_is_made_in_a_layer_that_is_hidden_or_locked() -> void:
	edit()
	editor.layer = editor.create_layer("Attic")
	editor.layer.visible = false
	check_refused(editor.create_brush.bind(METRE, "wall"), "hidden or locked")
	editor.layer.visible = true
	editor.layer.locked = true
	check_refused(editor.create_entity.bind("light", Vector3.ZERO), "hidden or locked")
	check_refused(editor.paste.bind(cube()), "hidden or locked")


func test_nested_groups_are_dissolved_at_once() -> void:
	edit(wired_text())
	editor.select([named("lamp")])
	var groups := range(3).map(func(_depth): return editor.group_selection())
	editor.select(groups.slice(0, 2))
	check(editor.ungroup_selection())
	check_eq([level.map.groups, named("lamp").group], [[groups[2]], groups[2]])


func test_problems_name_their_objects() -> void:
	var lost := entity_text("func_button", {"out.pressed": "nobody,open"}, cube())
	edit(world(cube(Vector3.UP * 3) + box(Vector3.ZERO, Vector3(8, 8, 0))) + lost)
	var found := {}
	for problem in editor.get_problems():
		found[problem.kind] = problem.object
	check_eq(
		found, {"wiring": level.map.entities[1], "brush": brushes()[1], "texture": brushes()[0]}
	)


func test_the_leak_is_found_and_fixed() -> void:
	edit(room_text())
	check_eq(editor.find_leak(), [])
	editor.select([brushes()[5]])
	editor.delete_selection()
	check(editor.find_leak()[-1].y > 4.0)
	editor.undo()
	check_eq(editor.find_leak(), [])


func test_an_entity_that_draws_only_when_picked_is_not_asked() -> void:
	define("HammeritePointEntityNode3D", GIZMO_PROBE)
	edit(world() + entity_text("probe").repeat(2) + entity_text("probe", {"only_when_picked": 0}))
	editor.open()
	editor.select([level.map.entities[1]])
	await frames(3)
	var asked := of_class("probe").map(func(it): return level.get_entity_node(it).asked > 0)
	check_eq(asked, [true, false, true])


func test_a_nodes_box_follows_edits_while_the_editor_is_open() -> void:
	edit(world() + entity_text("info_target"))
	editor.open()
	var entity := level.map.entities[1]
	var node: Node3D = level.get_entity_node(entity)
	var box: AABB = node.get_aabb()
	editor.select([entity])
	editor.move_selection(Vector3.UP)
	check_near(node.get_aabb().position, box.position + Vector3.UP, 0.001)
	editor.undo()
	check_near(node.get_aabb(), box, 0.001)


func test_brushes_join_the_entity_that_is_selected_with_them() -> void:
	edit(wired_text())
	var button := named("button")
	var before := document()
	for classname in ["func_button", "func_door"]:
		editor.select([brushes()[0], button])
		check_eq(editor.create_brush_entity(classname), button)
		var facts := [button.classname, button.get_brush_count(), button.connections.size()]
		check_eq(facts + [named("button"), brushes()], [classname, 2, 1, button, []])
		editor.undo()
		check_eq(document(), before)


func test_entities_are_merged_only_where_nothing_is_lost() -> void:
	edit(wired_text())
	var door := named("door")
	var button := named("button")
	editor.select([door, button])
	check_refused(editor.create_brush_entity.bind("func_door"), 'differ in "targetname"')
	button.erase_property(&"targetname")
	button.set_property(&"speed", "7")
	check_eq(editor.create_brush_entity("func_door"), door)
	check_eq([door.get_property_text(&"speed"), door.connections.size()], ["7", 1])
	editor.select([door.brushes[0]])
	check(editor.create_brush_entity("func_door") != door, "a part by itself is split off")


func test_an_offset_turns_with_any_entity_that_marks_it() -> void:
	define("HammeriteFuncDoor")
	for classname in ["func_door", "probe"]:
		edit(world() + entity_text(classname, {"travel": "32 0 0"}, cube()))
		editor.select([level.map.entities[1]])
		editor.rotate_selection(Vector3.UP, PI / 2)
		check_eq(level.map.entities[1].get_property_text(&"travel"), "0 32 0", classname)
