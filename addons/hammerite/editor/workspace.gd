extends CanvasLayer
## The editor's screen. It replaces the game's view, and sends each shortcut to the part that
## handles it.

const Actions := preload("actions.gd")
const EditorState := preload("editor_state.gd")
const EditActions := preload("edit_actions.gd")
const Files := preload("panels/files.gd")
const SavedGameState := preload("saved_game_state.gd")
const Toolbox := preload("tools/toolbox.gd")
const Views := preload("views/views.gd")

const TOGGLED_OPTIONS: Dictionary[StringName, StringName] = {
	&"lit": &"is_lit", &"wires": &"shows_all_wires", &"snap": &"snaps"
}
const ACTIONS_THAT_END_STEPS: Array[StringName] = [
	&"undo", &"redo", &"new", &"open", &"save", &"save_as", &"export"
]
## The actions whose keys a text field uses itself.
const TEXT_ACTIONS: Array[StringName] = [&"cut", &"copy", &"paste", &"select_all", &"clip_side"]
## The group of the fields that only filter a list. They release the focus as soon as they can.
const SEARCH_FIELDS := &"hammerite_search"

var state: EditorState

var _edit_actions: EditActions
var _toolbox: Toolbox
## Null while the editor is closed.
var _saved_game_state: SavedGameState
var _level: HammeriteMap3D
var _map: HammeriteMap

@onready var _editor := get_parent() as HammeriteEditor
@onready var _views: Views = %Views
@onready var _files: Files = %Files
@onready var _drawer: TabContainer = %Drawer
@onready var _help: Control = %Help


func _ready() -> void:
	Actions.register()
	state = EditorState.new(_editor)
	_edit_actions = EditActions.new(state)
	_toolbox = Toolbox.new(state)
	for part in find_children("*", "", true, false):
		if part.has_method(&"attach"):
			part.call(&"attach", state)
	_views.mouse_input.connect(_toolbox.handle_mouse)
	_views.drawing.connect(_toolbox.draw)
	state.changed.connect(_show_hint)
	for bar: Node in [%Toolbar, %Status]:
		bar.connect(&"requested", perform)
	_editor.edited.connect(_update_map)
	_editor.refused.connect(state.post_message.bind(true))
	set_process_input(false)


func _exit_tree() -> void:
	_close()


func _notification(what: int) -> void:
	# Nothing can be saved in the middle of a drag.
	if what == NOTIFICATION_WM_CLOSE_REQUEST and _toolbox:
		_toolbox.cancel_drag()


func _input(event: InputEvent) -> void:
	# This runs before the controls, which would move the focus on an arrow key or type a shortcut.
	var focus := get_viewport().gui_get_focus_owner()
	var field := focus as LineEdit if focus and is_ancestor_of(focus) else null
	if field and event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		_cancel_typing(field)
	elif event is InputEventKey and (field or focus == null or _views.is_ancestor_of(focus)):
		_unhandled_key_input(event)
	elif field and field.is_in_group(SEARCH_FIELDS) and _ends_search(event, field):
		field.release_focus()


func _unhandled_key_input(event: InputEvent) -> void:
	var action := Actions.get_action(event) if visible and event.is_pressed() else &""
	var field := get_viewport().gui_get_focus_owner() as LineEdit
	if field and not _is_shortcut(event as InputEventKey, action, field):
		return
	if action and (action != &"toggle" or _editor.opens_with_key):
		get_viewport().set_input_as_handled()
		perform(action)


## Returns whether a key that is pressed in a text field is meant for the editor.
static func _is_shortcut(key: InputEventKey, action: StringName, field: LineEdit) -> bool:
	if key == null or action in TEXT_ACTIONS:
		return false
	# Windows reports AltGr, with which many letters are typed, as Ctrl and Alt.
	var has_command := key.is_command_or_control_pressed() and not key.alt_pressed
	if not has_command and (key.keycode < KEY_F1 or key.keycode > KEY_F35):
		return false
	var is_history := action in [&"undo", &"redo"]
	return not is_history or field.is_in_group(SEARCH_FIELDS) or _is_unchanged(field)


static func _is_unchanged(field: LineEdit) -> bool:
	return field.has_meta(&"shown") and field.text == field.get_meta(&"shown")


## A search ends with a click anywhere else, or when the pointer moves over a view.
func _ends_search(event: InputEvent, field: LineEdit) -> bool:
	var hovered := get_viewport().gui_get_hovered_control()
	if event is InputEventMouseMotion:
		return hovered != null and _views.is_ancestor_of(hovered)
	var button := event as InputEventMouseButton
	return (
		button
		and button.pressed
		and button.button_index <= MOUSE_BUTTON_MIDDLE
		and hovered != field
	)


## [HammeriteEditor] calls this when it opens or closes.
func follow_editor() -> void:
	if not _editor.is_open():
		_close()
	elif _saved_game_state == null and _editor.map_3d:
		_open()


func perform(action: StringName) -> void:
	if state.is_dragging and action not in [&"cancel", &"finer", &"coarser"] + Actions.GRIDS:
		return
	# Commit half-typed text to the map before the map is saved or played.
	if get_viewport().gui_get_focus_owner() is LineEdit:
		get_viewport().gui_release_focus()
		await get_tree().process_frame
	# An undo step that a script has left open would block these actions for ever.
	while action in ACTIONS_THAT_END_STEPS and _editor.end_step():
		pass
	if action.begins_with("tool_") and action != &"tool_brushes":
		var chosen := StringName(action.trim_prefix("tool_"))
		state.set_option(&"tool_name", &"select" if state.tool_name == chosen else chosen)
	elif action in TOGGLED_OPTIONS:
		state.set_option(TOGGLED_OPTIONS[action], not state.get(TOGGLED_OPTIONS[action]))
	elif action in Actions.GRIDS:
		state.set_option(&"grid_units", 1 << Actions.GRIDS.find(action))
	elif action == &"help" or (action == &"cancel" and _help.visible):
		_help.visible = not _help.visible
	elif not (_files.perform(action) or _toolbox.perform(action) or _perform_view_action(action)):
		_edit_actions.perform(action, _views.active)


func _perform_view_action(action: StringName) -> bool:
	match action:
		&"toggle":
			_editor.close()
		&"play":
			_editor.play_from(_views.get_player_transform())
		&"layout":
			_views.toggle_layout()
		&"focus":
			state.focus_requested.emit(state.bounds if state.selection else _get_map_bounds())
		&"finer", &"coarser":
			var units := state.grid_units * (2.0 if action == &"coarser" else 0.5)
			state.set_option(
				&"grid_units", clampf(units, EditorState.MIN_GRID, EditorState.MAX_GRID)
			)
		&"logic", &"problems":
			var tab := int(action == &"problems")
			_drawer.visible = not _drawer.visible or _drawer.current_tab != tab
			_drawer.current_tab = tab
			_drawer.size_flags_stretch_ratio = 1.1 if action == &"logic" else 0.4
		&"texture_lock", &"tool_brushes":
			var option := action if action == &"texture_lock" else &"shows_tool_brushes"
			_editor.set(option, not _editor.get(option))
			state.changed.emit()
		_:
			return false
	return true


## Discards what was typed, and returns the keyboard to the views.
func _cancel_typing(line: LineEdit) -> void:
	line.text = line.get_meta(&"shown", line.text)
	var box := line.get_parent() as SpinBox
	if box:
		line.text = str(box.value)
	line.release_focus()


func _get_map_bounds() -> AABB:
	return _editor.get_bounds(_editor.pick_within([]))


func _show_hint() -> void:
	%Status.set(&"hint", _toolbox.get_hint())


func _open() -> void:
	Actions.register()
	_level = _editor.map_3d
	_saved_game_state = SavedGameState.new(get_viewport())
	_views.enter(_level.get_viewport().get_camera_3d())
	_level.input_called.connect(_on_input_called)
	_level.baked.connect(_on_baked)
	_level.light_camera = _views.perspective.camera
	show()
	state.mark_stale()
	# In a map with no brushes the player has fallen far away, so the game's camera is of no use.
	_update_map(state.map != null and not _has_brushes())
	set_process_input(true)
	state.changed.emit()


func _has_brushes() -> bool:
	return state.map.entities.any(
		func(it: HammeriteEntity) -> bool: return it.get_brush_count() > 0
	)


func _close() -> void:
	if _saved_game_state == null:
		return
	var saved := _saved_game_state
	_saved_game_state = null
	_toolbox.cancel_drag()
	state.set_level_unpaused(false)
	hide()
	set_process_input(false)
	_views.leave()
	saved.restore()
	if is_instance_valid(_level):
		_level.input_called.disconnect(_on_input_called)
		_level.baked.disconnect(_on_baked)
		_level.light_camera = null


func _update_map(moves_camera := true) -> void:
	if state.map == _map or state.map == null or not visible:
		return
	if moves_camera:
		_views.go_to_start()
	_map = state.map
	_toolbox.cancel_drag()
	state.leak = []
	state.hovered = []
	state.is_lit = _editor.map_3d.has_baked_light()
	state.texture = _first_texture()
	state.changed.emit()


## Returns the texture of the floor under the camera, or failing that any texture that is drawn.
func _first_texture() -> String:
	var face: HammeriteFace = _editor.pick(_views.perspective.camera.position, Vector3.DOWN).get(
		"face"
	)
	var names := PackedStringArray([face.texture] if face else [])
	for texture in names + _editor.get_texture_names(true) + _editor.get_texture_names():
		var is_plain := texture.get_file().is_valid_ascii_identifier()
		if is_plain and texture.get_file().to_lower() not in ["clip", "origin", "skip", "trigger"]:
			return texture
	return state.texture


func _on_baked() -> void:
	state.set_option(&"is_lit", true)


func _on_input_called(
	sender: Node,
	output: String,
	receiver: Node,
	input: String,
	_parameter: String,
	_activator: Node
) -> void:
	var from: HammeriteEntity = sender.get(&"entity") as HammeriteEntity if sender else null
	var to: HammeriteEntity = receiver.get(&"entity") as HammeriteEntity if receiver else null
	state.input_called.emit(from, output, to, input)
