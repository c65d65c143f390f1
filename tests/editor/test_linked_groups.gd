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


func test_a_copy_is_unlinked_when_a_part_of_it_is_edited() -> void:
	editor.select([brushes()[1]])
	editor.move_selection(Vector3.UP)
	var path := write_file("edited.map", "")
	check_has(HammeriteMapFile.write(level.map, path).warnings, '"Post" differs from its copies')
	check_eq(FileAccess.get_file_as_string(path).count(LINK), 1)


func _written() -> String:
	var path := write_file("written.map", "")
	check_eq(level.save_map(path), OK)
	return FileAccess.get_file_as_string(path)
