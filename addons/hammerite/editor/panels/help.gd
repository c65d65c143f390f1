extends ColorRect
## Lists the keys as they are now bound, and the mouse controls.

const MOUSE: Dictionary[String, String] = {
	"Select": "Click",
	"Add, or take away": "Ctrl+click",
	"Go into a group": "Double click",
	"Select what is behind": "Ctrl+wheel",
	"Select a face": "Shift+click",
	"A brush's faces": "Shift+double click",
	"Faces in a plane": "Alt+Shift+double click",
	"Copy the face's texture": "Alt+click or drag",
	"Select by box": "Ctrl+drag",
	"Draw, or move": "Drag",
	"Up and down": "Alt in a drag",
	"Drag a copy": "Ctrl+drag it",
	"Resize": "Shift+drag a side",
	"Extrude, or split": "Ctrl+Shift+drag a side",
	"Menu": "Right click",
	"Look, or pan": "Right drag",
	"Orbit": "Alt+right drag",
	"Pan": "Middle drag",
	"Zoom": "Wheel",
}
const KEY_COLOR := Color(1.0, 0.75, 0.4)

var _state: HammeriteEditorState


func attach(state: HammeriteEditorState) -> void:
	_state = state
	visibility_changed.connect(_fill)


func _gui_input(event: InputEvent) -> void:
	if (
		event is InputEventMouseButton
		and (event as InputEventMouseButton).button_index == MOUSE_BUTTON_LEFT
	):
		hide()


func _fill() -> void:
	if not visible:
		return
	var topics: Dictionary[String, Dictionary] = {"Mouse": MOUSE}
	for topic in _state.actions.topics:
		for action: HammeriteEditorAction in _state.actions.topics[topic]:
			if action.get_key():
				topics.get_or_add(topic, {})[action.label] = action.get_key_text()
	var columns := %Columns.get_children()
	for column in columns:
		for child in column.get_children():
			child.free()
	for topic in topics:
		columns.sort_custom(
			func(a: Node, b: Node) -> bool:
				return (
					a.get_child_count() * 8 + a.get_index()
					< b.get_child_count() * 8 + b.get_index()
				)
		)
		_add_row(columns[0], topic, "").theme_type_variation = &"Heading"
		for label: String in topics[topic]:
			_add_row(columns[0], label, topics[topic][label] as String)
		_add_row(columns[0], "", "")


func _add_row(column: Node, text: String, keys: String) -> Label:
	var row := HBoxContainer.new()
	var labels: Array[Label] = [Label.new(), Label.new()]
	labels[0].text = text
	labels[0].size_flags_horizontal = Control.SIZE_EXPAND_FILL
	labels[1].text = keys
	labels[1].modulate = KEY_COLOR
	labels.map(row.add_child)
	column.add_child(row)
	return labels[0]
