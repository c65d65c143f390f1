class_name HammeriteEditorAction
extends RefCounted
## Something that the mapper can do from a menu or with a key.
##
## Give it to [method HammeriteWorkspace.add_action].

const PREFIX := "hammerite_"

## The action's name. Its input action is this with `hammerite_` in front.
var id: StringName
## Its text in a menu and in the list of keys.
var label: String
## Does it. The active tool is offered the action first.
var run: Callable
## Its default keys, such as "Ctrl+Shift+K". A game's own input action replaces them.
var keys: PackedStringArray
## If this is set, the menu item has a check box. It returns whether that is checked.
var is_checked: Callable
## If this is set, it returns whether the action can be chosen from a menu now.
var is_enabled: Callable
## If this is set, it returns the text of the menu item.
var get_menu_text: Callable
## If this is set, the menu item is a submenu. It returns a dictionary from each item's text to a
## [Callable], or to another such dictionary.
var get_choices: Callable
## Whether the menu of its topic lists it.
var is_in_menu := true
## Whether the right-click menu of the views lists it.
var is_in_context_menu := false
## Whether it repeats while its key is held.
var repeats := false
## Whether its keys are positions on the keyboard, whatever its layout.
var uses_physical_keys := false
## Whether a text field that has the focus gets its keys instead.
var yields_to_text := false
## Whether it can be done in the middle of a drag.
var works_in_drag := false


func _init(
	action_id: StringName, text: String, callable: Callable, default_keys: PackedStringArray = []
) -> void:
	id = action_id
	label = text
	run = callable
	keys = default_keys


## Adds its input action, unless the game has defined that already.
func bind_keys() -> void:
	if not InputMap.has_action(PREFIX + id):
		InputMap.add_action(PREFIX + id)
		for combination in keys:
			InputMap.action_add_event(PREFIX + id, _make_event(combination))


## Removes its input action, unless the game has given that other keys.
func unbind_keys() -> void:
	bind_keys()
	var as_text := func(event: InputEvent) -> String: return event.as_text()
	var defaults := Array(keys).map(_make_event).map(as_text)
	if InputMap.action_get_events(PREFIX + id).map(as_text) == defaults:
		InputMap.erase_action(PREFIX + id)


func is_triggered_by(event: InputEvent) -> bool:
	return InputMap.has_action(PREFIX + id) and event.is_action_pressed(PREFIX + id, repeats, true)


## Returns the first key that is now bound to it, or null.
func get_key() -> InputEventKey:
	bind_keys()
	for event in InputMap.action_get_events(PREFIX + id):
		if event is InputEventKey:
			return event
	return null


func get_key_text() -> String:
	var key := get_key()
	if key == null:
		return ""
	return key.as_text_keycode() if key.keycode else key.as_text_physical_keycode()


func _make_event(combination: String) -> InputEventKey:
	var event := InputEventKey.new()
	var parts := combination.split("+")
	if uses_physical_keys:
		event.physical_keycode = OS.find_keycode_from_string(parts[-1])
	else:
		event.keycode = OS.find_keycode_from_string(parts[-1])
	event.shift_pressed = "Shift" in parts
	event.alt_pressed = "Alt" in parts
	if "Ctrl" in parts:
		event.command_or_control_autoremap = true
	return event
