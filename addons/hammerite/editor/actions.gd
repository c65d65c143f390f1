## The editor's keyboard shortcuts. Each is the input action `hammerite_<name>`. If the game has
## already defined that action, its keys are used.

const PREFIX := "hammerite_"
## The topic whose actions are held rather than pressed. They are bound to physical keys, so that
## they work with any keyboard layout.
const FLYING := "Fly"
## The actions that repeat while their key is held.
const REPEATING: Array[StringName] = [
	&"undo", &"redo", &"left", &"right", &"forward", &"back", &"up", &"down"
]
## The actions that set the grid to one map unit, two, four and so on. Their keys are the digits.
const GRIDS: Array[StringName] = [
	&"grid_1",
	&"grid_2",
	&"grid_4",
	&"grid_8",
	&"grid_16",
	&"grid_32",
	&"grid_64",
	&"grid_128",
	&"grid_256",
]

## The actions of each menu or topic. An action's array holds its label, and then its keys.
const TABLE: Dictionary[String, Dictionary] = {
	"File":
	{
		&"new": ["New", "Ctrl+N"],
		&"open": ["Open...", "Ctrl+O"],
		&"save": ["Save", "Ctrl+S"],
		&"save_as": ["Save as...", "Ctrl+Shift+S"],
		&"export": ["Export to .map...", "Ctrl+E"],
		&"bake": ["Bake light", "F6"],
		&"play": ["Play from here", "F5"],
		&"toggle": ["Back to the game", "F2"],
	},
	"Edit":
	{
		&"undo": ["Undo", "Ctrl+Z"],
		&"redo": ["Redo", "Ctrl+Shift+Z", "Ctrl+Y"],
		&"cut": ["Cut", "Ctrl+X"],
		&"copy": ["Copy", "Ctrl+C"],
		&"paste": ["Paste at the pointer", "Ctrl+V"],
		&"paste_in_place": ["Paste in place", "Ctrl+Alt+V"],
		&"duplicate": ["Duplicate", "Ctrl+D"],
		&"delete": ["Delete", "Delete", "Backspace"],
		&"select_all": ["Select all", "Ctrl+A"],
		&"cancel": ["Cancel, or select none", "Escape"],
		&"group": ["Group", "Ctrl+G"],
		&"ungroup": ["Ungroup", "Ctrl+Shift+G"],
		&"hide": ["Hide", "H", "Ctrl+Alt+I"],
		&"show_all": ["Show all", "Shift+H"],
	},
	"Brush":
	{
		&"subtract": ["Subtract", "Ctrl+K"],
		&"hollow": ["Hollow", "Ctrl+Shift+K"],
		&"merge": ["Merge", "Ctrl+J"],
		&"flip_across": ["Flip left to right", "Ctrl+F"],
		&"flip_up": ["Flip top to bottom", "Ctrl+Alt+F"],
		&"turn_left": ["Turn left", "Alt+Left"],
		&"turn_right": ["Turn right", "Alt+Right"],
		&"to_world": ["Move to the world", "Alt+W"],
		&"texture_lock": ["Texture lock", "Alt+L"],
	},
	"View":
	{
		&"focus": ["Go to the selection", "Ctrl+U"],
		&"layout": ["One view, or four", "Space"],
		&"lit": ["The game's light", "L"],
		&"tool_brushes": ["Clips and triggers", "Alt+T"],
		&"wires": ["All wires", "Alt+O"],
		&"finer": ["Finer grid", "Minus", "BracketLeft"],
		&"coarser": ["Coarser grid", "Equal", "BracketRight", "Plus"],
		&"snap": ["Snap to the grid", "Alt+0"],
		&"logic": ["Logic graph", "F3"],
		&"problems": ["Problems", "F4"],
		&"help": ["Keys", "F1"],
	},
	"Tools":
	{
		&"tool_select": ["Select", "B"],
		&"tool_rotate": ["Rotate", "R"],
		&"tool_scale": ["Scale", "T"],
		&"tool_vertex": ["Vertex", "V"],
		&"tool_edge": ["Edge", "E"],
		&"tool_face": ["Face", "F"],
		&"tool_clip": ["Clip", "C"],
		&"tool_paint": ["Paint", "P"],
	},
	"Clipping":
	{
		&"confirm": ["Cut", "Enter", "Kp Enter"],
		&"clip_side": ["Keep another side", "Ctrl+Enter"],
	},
	"Nudge, or shift a face's texture":
	{
		&"left": ["Left", "Left"],
		&"right": ["Right", "Right"],
		&"forward": ["Forward", "Up"],
		&"back": ["Back", "Down"],
		&"up": ["Up, or turn it", "PageUp"],
		&"down": ["Down, or turn it back", "PageDown"],
	},
	FLYING:
	{
		&"fly_forward": ["Forward", "W"],
		&"fly_back": ["Back", "S"],
		&"fly_left": ["Left", "A"],
		&"fly_right": ["Right", "D"],
		&"fly_up": ["Up", "Q"],
		&"fly_down": ["Down", "X"],
	},
}


static func register() -> void:
	for topic in TABLE:
		for action: StringName in TABLE[topic]:
			_bind(action, (TABLE[topic][action] as Array).slice(1), topic == FLYING)
	for index in GRIDS.size():
		_bind(GRIDS[index], [str(index + 1)], true)


## Returns the action that [param event] triggers, or "".
static func get_action(event: InputEvent) -> StringName:
	for topic in TABLE:
		for action: StringName in TABLE[topic]:
			if (
				topic != FLYING
				and event.is_action_pressed(PREFIX + action, action in REPEATING, true)
			):
				return action
	for action in GRIDS:
		if event.is_action_pressed(PREFIX + action, false, true):
			return action
	return &""


## Returns the first key that is now bound to [param action], or null.
static func get_key(action: StringName) -> InputEventKey:
	for event in InputMap.action_get_events(PREFIX + action):
		if event is InputEventKey:
			return event
	return null


static func get_key_text(action: StringName) -> String:
	var key := get_key(action)
	if key == null:
		return ""
	return key.as_text_keycode() if key.keycode else key.as_text_physical_keycode()


static func _bind(action: StringName, all_keys: Array, is_physical: bool) -> void:
	if not InputMap.has_action(PREFIX + action):
		InputMap.add_action(PREFIX + action)
		for keys: String in all_keys:
			InputMap.action_add_event(PREFIX + action, _event(keys, is_physical))


static func _event(keys: String, is_physical: bool) -> InputEventKey:
	var event := InputEventKey.new()
	var parts := keys.split("+")
	event.set(
		&"physical_keycode" if is_physical else &"keycode", OS.find_keycode_from_string(parts[-1])
	)
	event.shift_pressed = "Shift" in parts
	event.alt_pressed = "Alt" in parts
	if "Ctrl" in parts:
		event.command_or_control_autoremap = true
	return event
