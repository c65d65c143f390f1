extends "editor_case.gd"
## A game calls the editor from its signals and hooks, and edits the map while the editor is open.

const MEDDLER := """
static var meddle: Callable
@export var count := 0

func _apply_entity_property(_key, _value) -> void:
	if meddle:
		meddle.call()
"""


func test_a_handler_may_save_after_each_edit() -> void:
	edit()
	var saves := []
	var path := editor.maps_dir.path_join("a.hmap")
	editor.edited.connect(func(): saves.append(editor.save_map(path)))
	editor.create_brush(METRE, "wall")
	check(not editor.is_modified())
	check_eq(saves, [true, true], "for the edit, and for the save that changed what is saved")


func test_handlers_that_trigger_themselves_come_to_an_end() -> void:
	edit()
	editor.edited.connect(func(): editor.create_layer("More"))
	editor.refused.connect(func(_reason): editor.redo())
	check(editor.create_brush(METRE, "wall"))
	check(level.map.groups.size() in range(1, 16))
	check(not editor.hollow_selection(NAN))
	check("redo" not in editor.error, editor.error)


func test_asking_from_the_maps_own_signal_changes_nothing() -> void:
	edit(wired_text())
	editor.select([named("door"), named("lamp")])
	level.map.changed.connect(editor.is_modified)
	editor.move_selection(Vector3.UP)
	editor.undo()
	check(not editor.is_modified())


func test_a_step_begun_in_a_hook_is_not_left_open() -> void:
	define("HammeritePointEntityNode3D", MEDDLER)
	edit(world() + entity_text("probe"))
	var node := level.get_entity_node(of_class("probe")[0])
	node.meddle = func():
		editor.begin_step("Meddle")
		editor.delete_selection()
		editor.end_step()
	editor.select(of_class("probe"))
	check(editor.set_selection_property("count", 2))
	check(editor.undo(), editor.error)
	node.meddle = Callable()
	check_eq(of_class("probe")[0].get_property("count"), 0)


func test_an_open_step_counts_as_unsaved_and_its_end_keeps_the_error() -> void:
	edit()
	editor.begin_step("Build")
	editor.create_brush(METRE, "wall")
	check(editor.is_modified())
	editor.create_brush(METRE, "")
	check_eq([editor.end_step(), editor.end_step()], [true, false])
	check_has(editor.error, "name")


func test_undo_leaves_the_games_own_edits() -> void:
	edit(wired_text())
	var lamp := named("lamp")
	editor.select([lamp])
	editor.set_selection_property("light", 10)
	var group := editor.group_selection("Lamps")
	editor.create_layer("Ours")
	var theirs := HammeriteGroup.new()
	level.map.add_group(theirs)
	group.name = "Renamed"
	lamp.set_property("score", 3)
	lamp.erase_property("targetname")
	editor.undo()
	check_eq([level.map.groups, group.name], [[group, theirs], "Renamed"])
	while editor.undo():
		pass
	check_eq(level.map.groups, [theirs])
	check_eq(lamp.get_property_keys(), ["classname", "origin", "score"])
	check_eq(lamp.get_property("score"), 3)


func test_it_leaves_a_level_that_is_loading_alone() -> void:
	level = new_map_3d()
	editor = new_editor()
	check(not editor.is_modified() and editor.get_selection().is_empty() and level.map == null)
	var results := record_results(level)
	level.load_map_async(write_file("a.map", wired_text()))
	editor.open()
	check(not editor.is_open() and not editor.create_brush(METRE, "wall"))
	check_has(editor.error, "loading")
	await wait_for_results(results)
	check(named("door"))


func test_odd_arguments_are_refused() -> void:
	var other_map := read_text(wired_text())
	var freed := Node.new()
	var objects := [null, 3, "door", freed, other_map.entities[1], other_map.entities[0].brushes[0]]
	freed.free()
	edit(wired_text())
	editor.select(objects)
	check_eq([editor.get_selection(), editor.get_bounds(objects)], [[], AABB()])
	editor.select([named("door"), named("lamp")])
	var nowhere := Vector3(NAN, 0, INF)
	var commands := [
		editor.create_brush.bind(AABB(nowhere, Vector3.ONE), "wall"),
		editor.create_shape.bind(-1, METRE, "wall"),
		editor.create_entity.bind("light", Vector3.ONE * 1e30),
		editor.move_selection.bind(nowhere),
		editor.duplicate_selection.bind(nowhere),
		editor.rotate_selection.bind(Vector3.UP, NAN),
		editor.rotate_selection.bind(Vector3.ZERO, 1.0),
		editor.scale_selection.bind(Vector3(1, 0, 1)),
		editor.scale_selection.bind(nowhere),
		editor.flip_selection.bind(Vector3.UP, nowhere),
		editor.clip_selection.bind(Plane()),
		editor.clip_selection.bind(Plane(Vector3.UP, 0.5), -1),
		editor.hollow_selection.bind(-1.0),
		editor.move_faces.bind(objects, 1.0),
		editor.move_faces.bind([named("door").brushes[0].faces[0]], NAN),
		editor.move_vertices.bind([nowhere], Vector3.UP),
		editor.shift_texture.bind(Vector2(NAN, 0)),
		editor.scale_texture.bind(Vector2.ZERO),
		editor.rotate_texture.bind(INF),
		editor.fit_texture.bind(Vector2.ZERO),
		editor.set_selection_property.bind("origin", nowhere),
		editor.set_selection_property.bind("owner", self),
		editor.set_selection_property.bind("hook", frames),
		editor.set_objects_property.bind(objects, "omit", true),
		editor.create_connection.bind(objects[4], "opened", "lamp", "toggle"),
		editor.delete_connection.bind(other_map.entities[2].connections[0]),
		editor.set_connection_property.bind(named("button").connections[0], "delay", NAN),
		editor.move_handle.bind(null, &"end", Vector3.ZERO),
		editor.set_runtime_property.bind(objects[4], &"progress", 1.0),
		editor.place_prefab.bind(null, "", Vector3.ZERO),
		editor.save_map.bind(""),
	]
	for command: Callable in commands:
		var before := document()
		check(not command.call() and editor.error and document() == before, command.get_method())
		editor.undo()


func test_odd_names_come_back_from_a_file() -> void:
	edit(wired_text())
	var odd := "[b]Лампа[/b] ../é %s"
	editor.select([named("lamp")])
	editor.set_selection_property(odd, odd)
	editor.group_selection(odd)
	for file in ["карта [1].hmap", "карта [1].map"]:
		var path := editor.maps_dir.path_join(file)
		check(editor.save_map(path) and editor.open_map(path), editor.error)
		check_eq([named("lamp").get_property(odd), named("lamp").group.name], [odd, odd])


func test_a_map_that_is_read_again_starts_a_new_history() -> void:
	if not OS.is_debug_build():
		skip("a release build does not reload")
		return
	edit(wired_text())
	editor.select([named("lamp")])
	editor.delete_selection()
	editor.save_map(editor.get_map_path())
	check_eq(editor.get_undo_title(), "Delete")
	write_file("level.map", wired_text())
	await level.built
	check_eq([editor.undo(), editor.is_modified(), of_class("light").size()], [false, false, 1])
