extends PanelContainer
## The menus, the tool buttons, and the choice of shape and grid.

signal requested(action: StringName)

const Actions := preload("../actions.gd")
const EditorState := preload("../editor_state.gd")

const MENUS: Array[String] = ["File", "Edit", "Brush", "View"]
const SHAPES: Array[String] = ["Box", "Wedge", "Cylinder", "Arch", "Stairs"]
## The unit of each shape's count.
const COUNT_SUFFIXES: Array[String] = ["", "", "sides", "stones", "steps"]

var _state: EditorState
var _tools: Dictionary[StringName, Button] = {}

@onready var _shape: OptionButton = %Shape
@onready var _count: SpinBox = %Count
@onready var _grid: OptionButton = %Grid


func attach(state: EditorState) -> void:
	_state = state
	for title in MENUS:
		var menu := MenuButton.new()
		menu.text = title
		menu.switch_on_hover = true
		# The workspace handles the shortcuts, because a game may rebind them.
		menu.set_disable_shortcuts(true)
		menu.about_to_popup.connect(_fill.bind(menu.get_popup(), title))
		menu.get_popup().index_pressed.connect(_on_item.bind(title))
		%Menus.add_child(menu)
	for action: StringName in Actions.TABLE["Tools"]:
		var button := Button.new()
		button.text = Actions.TABLE["Tools"][action][0]
		button.toggle_mode = true
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(requested.emit.bind(action))
		_tools[action] = button
		%Tools.add_child(button)
	for shape in SHAPES:
		_shape.add_item(shape)
	var units := EditorState.MIN_GRID
	while units <= EditorState.MAX_GRID:
		_grid.add_item("Grid " + EditorState.format_number(units))
		units *= 2
	_shape.item_selected.connect(func(index: int) -> void: state.set_option(&"shape", index))
	_count.value_changed.connect(
		func(count: float) -> void: state.set_option(&"shape_count", int(count))
	)
	_grid.item_selected.connect(
		func(index: int) -> void:
			state.set_option(&"grid_units", EditorState.MIN_GRID * (1 << index))
	)
	(%Bake as Button).pressed.connect(requested.emit.bind(&"bake"))
	(%Play as Button).pressed.connect(requested.emit.bind(&"play"))
	state.changed.connect(_on_options_changed)


func _on_options_changed() -> void:
	for action in _tools:
		_tools[action].set_pressed_no_signal(action == "tool_" + _state.tool_name)
		_tools[action].tooltip_text = Actions.get_key_text(action)
	(%Bake as Button).tooltip_text = Actions.get_key_text(&"bake")
	(%Play as Button).tooltip_text = Actions.get_key_text(&"play")
	_shape.select(_state.shape)
	_count.visible = not COUNT_SUFFIXES[_state.shape].is_empty()
	_count.suffix = COUNT_SUFFIXES[_state.shape]
	_count.set_value_no_signal(_state.shape_count)
	_grid.select(roundi(log(_state.grid_units / EditorState.MIN_GRID) / log(2.0)))
	_grid.modulate.a = 1.0 if _state.snaps else 0.5


func _fill(popup: PopupMenu, title: String) -> void:
	var editor := _state.editor
	var steps := {&"undo": editor.get_undo_title(), &"redo": editor.get_redo_title()}
	var toggles := {
		&"texture_lock": editor.texture_lock,
		&"tool_brushes": editor.shows_tool_brushes,
		&"lit": _state.is_lit,
		&"wires": _state.shows_all_wires,
		&"snap": _state.snaps,
	}
	popup.clear()
	for action: StringName in Actions.TABLE[title]:
		var key := Actions.get_key(action)
		var label := (
			"%s %s"
			% [Actions.TABLE[title][action][0], (steps.get(action, "") as String).to_lower()]
		)
		popup.add_item(
			label, -1, key.get_keycode_with_modifiers() if key and key.keycode else KEY_NONE
		)
		popup.set_item_disabled(-1, steps.get(action) == "")
		popup.set_item_as_checkable(-1, action in toggles)
		popup.set_item_checked(-1, toggles.get(action, false) as bool)


func _on_item(index: int, title: String) -> void:
	requested.emit(Actions.TABLE[title].keys()[index])
