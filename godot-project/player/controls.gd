class_name DemoControls
## The player's input actions. They are made in code, so that the player works in any project.

const HELP := (
	"WASD move    Space jump    E use    Q shoot    F5 save    F9 load    F fly    L lamp"
	+ "    F2 edit    Esc free the mouse"
)

## These are physical keys, so they work with any keyboard layout.
const KEYS: Dictionary[StringName, Array] = {
	&"move_forward": [KEY_W, KEY_UP],
	&"move_back": [KEY_S, KEY_DOWN],
	&"move_left": [KEY_A, KEY_LEFT],
	&"move_right": [KEY_D, KEY_RIGHT],
	&"jump": [KEY_SPACE],
	&"use": [KEY_E],
	&"shoot": [KEY_Q],
	&"sink": [KEY_C],
	&"toggle_flying": [KEY_F],
	&"toggle_lamp": [KEY_L],
	&"quick_save": [KEY_F5],
	&"quick_load": [KEY_F9],
	&"free_mouse": [KEY_ESCAPE],
}


## An action that the project already has keeps its own keys.
static func add_actions() -> void:
	for action in KEYS:
		if InputMap.has_action(action):
			continue
		InputMap.add_action(action)
		for key: Key in KEYS[action]:
			var event := InputEventKey.new()
			event.physical_keycode = key
			InputMap.action_add_event(action, event)
