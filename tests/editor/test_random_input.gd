extends "input_case.gd"
## Random mouse and key events must raise no error, and leave nothing stuck.

const EVENTS := 250
## These actions leave the map, or open a dialog that could write anywhere.
const SKIPPED_ACTIONS: Array[StringName] = [
	&"new", &"open", &"save", &"save_as", &"export", &"bake"
]
const MODIFIERS: Array[String] = ["", "", "", "Ctrl", "Shift", "Alt", "Ctrl+Shift"]
const BUTTONS: Array[MouseButton] = [
	MOUSE_BUTTON_LEFT, MOUSE_BUTTON_LEFT, MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE
]
const CONTROLS: Array[String] = ["BaseButton", "LineEdit", "TabBar", "ItemList", "Tree"]
const WORDS: Array[String] = ["12", "-1e99", "nan", "[b]é", "../x", "light", "!self", ""]

var _random := RandomNumberGenerator.new()


func _any(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]


func _keys() -> Array:
	var keys := []
	# With no display, a text field has no clipboard.
	if get_viewport().gui_get_focus_owner() is LineEdit:
		return ["Escape", "Enter", "Tab", "F5"]
	for action in editor.get_workspace().state.actions.get_all():
		if action.keys and action.id not in SKIPPED_ACTIONS:
			keys.append(action.keys[0])
	return keys


## Returns a position that is usually near the middle of a view or on a control, and never on a
## menu.
func _random_position() -> Vector2:
	var view: Control = part(_any(["Perspective", "Top", "Front", "Side"]))
	var spread := Vector2(_random.randfn(0, 40), _random.randfn(0, 40))
	if view and _random.randf() < 0.65:
		return (screen_position(view) + spread).max(Vector2(0, 48))
	var controls := []
	var note := func(node):
		if CONTROLS.any(node.is_class):
			controls.append(node)
		return false
	find(note, part("Across") if part("Across") else editor)
	var control: Control = _any(controls) if controls else null
	var within := Vector2(_random.randf(), _random.randf() ** 2)
	return (screen_position(control, control.size * within) if control else spread).max(
		Vector2(0, 48)
	)


func _send_random_event() -> void:
	var held: String = _any(MODIFIERS)
	match _random.randi() % 10:
		0, 1, 2:
			await press(_any(_keys()))
		3, 4, 5:
			await click(_random_position(), held, _random.randf() < 0.2)
		6, 7:
			await drag(_random_position(), _random_position(), held, _any(BUTTONS))
		8:
			var index: MouseButton = _any(BUTTONS)
			await move(_random_position(), held)
			await mouse(index, true, held)
			await move(_random_position(), held)
			await press(_any(_keys()))
			await move(_random_position(), _any(MODIFIERS))
			await mouse(index, false, held)
		9:
			if get_viewport().gui_get_focus_owner() is LineEdit:
				await type(_any(WORDS))


func test_nothing_is_left_stuck_and_all_can_be_undone() -> void:
	_random.seed = 1
	await open_over(wired_text())
	editor.autosave_seconds = 0
	var before := document()
	for _event in EVENTS:
		editor.open()
		await _send_random_event()
	for _layer in 3:
		await press("Escape")
	editor.close()
	var steps := 0
	while editor.undo():
		steps += 1
	check_eq(editor.error, "There is nothing to undo")
	check(steps > 5, "the storm edits the map")
	check(document() == before)
	check_eq([get_tree().paused, Input.mouse_mode], [false, Input.MOUSE_MODE_VISIBLE])
