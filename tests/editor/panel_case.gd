extends "input_case.gd"
## Drives the editor's menus and panels.


## Chooses from the menu bar by a path of texts, such as "Brush/Merge".
func use_menu(path: String) -> void:
	var menu_button: MenuButton = find(
		func(node): return node is MenuButton and node.text == path.get_slice("/", 0)
	)
	await click(menu_button)
	await choose_in(menu_button.get_popup(), path.split("/").slice(1))


## Chooses from the right-click menu at a position on the screen.
func use_context_menu(position: Vector2, path: String) -> void:
	await move(position)
	await mouse(MOUSE_BUTTON_RIGHT, true)
	await mouse(MOUSE_BUTTON_RIGHT, false)
	await choose_in(part("ContextMenu"), path.split("/"))


## Chooses an item of an [OptionButton].
func choose_option(option_button: OptionButton, text: String) -> void:
	await click(option_button)
	await choose_in(option_button.get_popup(), [text])


## Each of [param texts] ends the text of an item, in the submenu of the item before it.
func choose_in(menu: PopupMenu, texts: PackedStringArray) -> void:
	for text in texts:
		var items := range(menu.item_count).map(menu.get_item_text)
		var index := items.find_custom(func(item): return item.ends_with(text))
		if not menu.visible or index < 0:
			fail("no open menu has %s, only %s" % [text, items])
			return
		menu.set_focused_item(index)
		var submenu := menu.get_item_submenu_node(index)
		await press("Right" if submenu else "Enter")
		menu = submenu


## Returns the text boxes under the node that has this name.
func boxes_of(node_name: String) -> Array:
	return part(node_name).find_children("*", "LineEdit", true, false)


## Waits for the panels that refresh some time after an edit.
func wait_for_refresh() -> void:
	await frames(40)


func position_of_row(tree: Tree, text: String, column := 0) -> Vector2:
	var row := tree.get_root()
	while not row.get_text(0).begins_with(text):
		row = row.get_next_in_tree()
	return screen_position(tree, tree.get_item_area_rect(row, column).get_center())
