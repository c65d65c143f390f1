extends "res://tests/editor/editor_case.gd"
## TrenchBroom's linked groups, through the editor's commands and into a `.map`.

const LINK := "{11111111-2222-3333-4444-555555555555}"


func _ready() -> void:
	var text := world()
	for copy in 2:
		text += '{\n"classname" "func_group"\n"_tb_type" "_tb_group"\n"_tb_name" "Post"\n'
		text += '"_tb_id" "%d"\n"_tb_linked_group_id" "%s"\n' % [copy + 1, LINK]
		text += '"_tb_transformation" "1 0 0 %d 0 1 0 0 0 0 1 0 0 0 0 1"\n' % (copy * 128)
		text += box(Vector3(copy * 128, 0, 0), Vector3(copy * 128 + 64, 32, 64)) + "}\n"
	edit(text)
	editor.select([level.map.groups[1]])


func test_a_moved_copy_has_its_new_transformation_until_that_is_undone() -> void:
	editor.move_selection(Vector3(0, 0, 8))
	check_has(_written(), '"1 0 0 384 0 1 0 0 0 0 1 0 0 0 0 1"')
	editor.undo()
	check_has(_written(), '"1 0 0 128 0 1 0 0 0 0 1 0 0 0 0 1"')


func test_a_copy_stays_linked_through_every_transform_of_a_group_around_it() -> void:
	editor.group_selection()
	check(editor.rotate_selection(Vector3(1, 2, 0), 0.4))
	check(editor.flip_selection(Vector3.RIGHT))
	check(editor.scale_selection(Vector3(2, 1, 3)))
	check_eq(_written().count(LINK), 2)


func test_duplicates_pastes_and_prefabs_are_not_linked_to_the_original() -> void:
	var prefabs := HammeritePrefabSet.new()
	check(editor.save_prefab(prefabs, "post"))
	var copied := editor.copy_selection()
	check(editor.duplicate_selection(Vector3(8, 0, 0)))
	check(editor.paste(copied, Vector3(16, 0, 0)))
	check(editor.paste(_written(), Vector3(24, 0, 0)))
	check(editor.place_prefab(prefabs, "post", Vector3(32, 0, 0)))
	check_eq(_written().count(LINK), 2)


func test_a_command_reaches_every_copy_as_one_step() -> void:
	check(editor.duplicate_linked(Vector3(8, 0, 0)))
	check_eq(editor.get_linked_copies(level.map.groups[0]), level.map.groups.slice(1))
	var heights := func(): return brushes().map(func(brush): return brush.get_aabb().position.y)
	editor.select([brushes()[1]])
	editor.move_selection(Vector3.UP)
	check_eq([heights.call(), _written().count(LINK)], [[1.0, 1.0, 1.0], 3])
	editor.undo()
	check_eq(heights.call(), [0.0, 0.0, 0.0])


func test_a_handle_reaches_every_copy() -> void:
	editor.select([brushes()[0]])
	var door := editor.create_brush_entity("func_door")
	editor.move_handle(door, &"travel", door.get_aabb().get_center() + Vector3.UP * 3)
	var travels := of_class("func_door").map(func(it): return it.get_property("travel"))
	check_eq(travels, [Vector3.UP * 3, Vector3.UP * 3])


func test_a_copy_that_a_script_has_edited_directly_is_unlinked_in_the_file() -> void:
	brushes()[1].translate(Vector3.UP)
	var path := write_file("edited.map", "")
	check_has(HammeriteMapFile.write(level.map, path).warnings, '"Post" differs from its copies')
	check_eq(FileAccess.get_file_as_string(path).count(LINK), 1)


func _written() -> String:
	var path := write_file("written.map", "")
	check_eq(level.save_map(path), OK)
	return FileAccess.get_file_as_string(path)
