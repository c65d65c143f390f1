extends PanelContainer
## The menus, the tool buttons, the choice of grid, and the options of the active tool.

const ActionMenu := preload("action_menu.gd")

## The topic whose actions are buttons.
const TOOLS := "Tools"

var _state: HammeriteEditorState
var _menus: Dictionary[String, MenuButton] = {}
var _tools: Dictionary[StringName, Button] = {}
var _options: Dictionary[StringName, Control] = {}

@onready var _grid: OptionButton = %Grid


func attach(state: HammeriteEditorState) -> void:
	_state = state
	var units := HammeriteEditorState.MIN_GRID
	while units <= HammeriteEditorState.MAX_GRID:
		_grid.add_item("Grid " + HammeriteEditorState.format_number(units))
		units *= 2
	_grid.item_selected.connect(
		func(index: int) -> void:
			state.set_option(&"grid_units", HammeriteEditorState.MIN_GRID * (1 << index))
	)
	(%Bake as Button).pressed.connect(state.perform.bind(&"bake"))
	(%Play as Button).pressed.connect(state.perform.bind(&"play"))
	state.changed.connect(_on_options_changed)
	state.actions.changed.connect(_add_missing_buttons)
	_add_missing_buttons()


## [param options] is shown while the tool [param id] is active.
func add_options(id: StringName, options: Control) -> void:
	if id in _options:
		_options[id].queue_free()
	_options[id] = options
	options.hide()
	%Options.add_child(options)


func _add_missing_buttons() -> void:
	for topic in _state.actions.topics:
		if topic not in _menus and _state.actions.get_menu_actions(topic):
			var menu := MenuButton.new()
			menu.text = topic
			menu.switch_on_hover = true
			# The workspace handles the shortcuts, because a game may rebind them.
			menu.set_disable_shortcuts(true)
			menu.about_to_popup.connect(_fill.bind(menu.get_popup(), topic))
			_menus[topic] = menu
			%Menus.add_child(menu)
	for action: HammeriteEditorAction in _state.actions.topics[TOOLS]:
		if action.id not in _tools:
			var button := Button.new()
			button.toggle_mode = true
			button.focus_mode = Control.FOCUS_NONE
			button.pressed.connect(_state.perform.bind(action.id))
			_tools[action.id] = button
			%Tools.add_child(button)
		_tools[action.id].text = action.label


func _on_options_changed() -> void:
	for id in _tools:
		var action := _state.actions.get_action(id)
		_tools[id].set_pressed_no_signal(action.is_checked and action.is_checked.call())
		_tools[id].tooltip_text = action.get_key_text()
	for id in _options:
		_options[id].visible = id == _state.tool_name
	(%Bake as Button).tooltip_text = _state.actions.get_action(&"bake").get_key_text()
	(%Play as Button).tooltip_text = _state.actions.get_action(&"play").get_key_text()
	_grid.select(roundi(log(_state.grid_units / HammeriteEditorState.MIN_GRID) / log(2.0)))
	_grid.modulate.a = 1.0 if _state.snaps else 0.5


func _fill(popup: PopupMenu, topic: String) -> void:
	popup.clear(true)
	ActionMenu.add_actions(popup, _state.actions.get_menu_actions(topic), _state)
