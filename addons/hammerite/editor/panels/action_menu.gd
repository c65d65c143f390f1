## Fills menus with actions.

## A chosen item is done as its action's key would be.
static func add_actions(menu: PopupMenu, actions: Array, state: HammeriteEditorState) -> void:
	_listen_to(menu)
	for action: HammeriteEditorAction in actions:
		var is_enabled: bool = not action.is_enabled or action.is_enabled.call()
		var text: String = action.get_menu_text.call() if action.get_menu_text else action.label
		if action.get_choices:
			var choices: Dictionary = action.get_choices.call()
			menu.add_submenu_node_item(text, _make_submenu(choices, action.id, state))
			is_enabled = is_enabled and not choices.is_empty()
		else:
			var key := action.get_key()
			menu.add_item(
				text, -1, key.get_keycode_with_modifiers() if key and key.keycode else KEY_NONE
			)
			menu.set_item_metadata(-1, state.perform.bind(action.id))
		menu.set_item_disabled(-1, not is_enabled)
		if action.is_checked:
			menu.set_item_as_checkable(-1, true)
			menu.set_item_checked(-1, action.is_checked.call() as bool)


static func _make_submenu(
	choices: Dictionary, id: StringName, state: HammeriteEditorState
) -> PopupMenu:
	var menu := PopupMenu.new()
	_listen_to(menu)
	for text: String in choices:
		if choices[text] is Dictionary:
			menu.add_submenu_node_item(text, _make_submenu(choices[text] as Dictionary, id, state))
		else:
			menu.add_item(text)
			menu.set_item_metadata(-1, state.action_requested.emit.bind(id, choices[text]))
	return menu


static func _listen_to(menu: PopupMenu) -> void:
	if not menu.has_meta(&"has_listener"):
		menu.set_meta(&"has_listener", true)
		menu.index_pressed.connect(
			func(index: int) -> void: (menu.get_item_metadata(index) as Callable).call()
		)
