extends "editor_case.gd"
## Drives the editor as a user does, with only mouse and key events.

const SCREEN := Vector2i(1280, 720)

var _pointer := Vector2.ZERO
var _buttons := 0
var _previous_size: Vector2i


func _enter_tree() -> void:
	super()
	_previous_size = get_window().size
	get_window().size = SCREEN


func _exit_tree() -> void:
	super()
	get_window().size = _previous_size
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


## Opens the editor on a map, with all four views or with only the perspective view.
func open_over(text := world(), has_four := true) -> void:
	edit(text)
	await press("F2")
	if has_four:
		await press("Space")


## Returns the visible node with this name, anywhere in the editor.
func part(node_name: String) -> Node:
	return find(func(node): return node.name == node_name)


## Returns the visible button with this text.
func button(text: String) -> Button:
	return find(func(node): return node is Button and node.text == text)


func find(matches: Callable, root: Node = editor) -> Node:
	for child in root.get_children(true):
		if child.get(&"visible") != false and not child.is_queued_for_deletion():
			var found: Node = child if matches.call(child) else find(matches, child)
			if found:
				return found
	return null


## Returns the control beside the label of a key.
func field(key: String) -> Control:
	var label := find(func(node): return node is Label and node.text == key, part("Rows"))
	var row := label.get_parent().get_child(label.get_index() + 1)
	return find(func(node): return node is LineEdit or node is BaseButton, row)


## Returns the screen position at which a view shows a point of the map.
func at(view: String, point: Vector3) -> Vector2:
	return part(view).global_position + part(view).project(point)


func screen_position(control: Control, offset := control.size / 2) -> Vector2:
	var window := control.get_window()
	var corner := Vector2.ZERO if window == get_window() else Vector2(window.position)
	return corner + control.get_global_transform() * offset


func move(to: Vector2, held := "") -> void:
	var event := InputEventMouseMotion.new()
	event.relative = to - _pointer
	event.screen_relative = event.relative
	_pointer = to
	await _send_mouse(event, held)


func mouse(index: MouseButton, is_down: bool, held := "", is_double := false) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = is_down
	event.double_click = is_double
	_buttons = 1 << (index - 1) if is_down else 0
	await _send_mouse(event, held)


## Clicks a control, or a position on the screen.
func click(target: Variant, held := "", is_double := false) -> void:
	await move(screen_position(target) if target is Control else target, held)
	await mouse(MOUSE_BUTTON_LEFT, true, held, is_double)
	await mouse(MOUSE_BUTTON_LEFT, false, held)


func drag(from: Vector2, to: Vector2, held := "", index := MOUSE_BUTTON_LEFT) -> void:
	await move(from, held)
	await mouse(index, true, held)
	await move(from.lerp(to, 0.6), held)
	await move(to, held)
	await mouse(index, false, held)


func drag_in(view: String, from: Vector3, to: Vector3, held := "") -> void:
	await drag(at(view, from), at(view, to), held)


## Presses and releases a key combination, such as "Ctrl+Shift+K".
func press(keys: String) -> void:
	for is_down in [true, false]:
		hold(keys, is_down)
	await frames(2)


func hold(keys: String, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = OS.find_keycode_from_string(keys.get_slice("+", keys.count("+")))
	event.physical_keycode = event.keycode
	# As on X11, a letter comes with its character even while Ctrl is held.
	if event.keycode >= KEY_A and event.keycode <= KEY_Z:
		event.unicode = char(event.keycode).to_lower().unicode_at(0)
	event.pressed = is_down
	_send(event, keys)


func type(text: String, submits := true) -> void:
	for letter in text:
		for is_down in [true, false]:
			var event := InputEventKey.new()
			event.keycode = letter.to_upper().unicode_at(0) as Key
			event.unicode = letter.unicode_at(0)
			event.pressed = is_down
			_send(event, "")
		await frames(1)
	if submits:
		await press("Enter")


func fill(control: Control, text: String) -> void:
	await click(control)
	await press("Ctrl+A")
	await type(text)


## Opens nested tabs by a path of their titles, such as "Add/Entities".
func show_tab(titles: String) -> void:
	for title in titles.split("/"):
		var tabs: TabContainer = find(
			func(node): return node is TabContainer and node.has_node(title)
		)
		var bar := tabs.get_tab_bar()
		var index := tabs.get_tab_idx_from_control(tabs.get_node(title))
		await click(screen_position(bar, bar.get_tab_rect(index).get_center()))


func choose_class(classname: String) -> void:
	await show_tab("Add/Entities")
	await fill(part("Search"), classname)


func _send_mouse(event: InputEventMouse, held: String) -> void:
	event.position = _pointer
	event.global_position = _pointer
	event.button_mask = _buttons
	_send(event, held + "+")
	await frames(1)


func _send(event: InputEventWithModifiers, held: String) -> void:
	event.ctrl_pressed = "Ctrl+" in held
	event.shift_pressed = "Shift+" in held
	event.alt_pressed = "Alt+" in held
	Input.parse_input_event(event)
	Input.flush_buffered_events()
