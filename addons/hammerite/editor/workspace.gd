class_name HammeriteWorkspace
extends CanvasLayer
## The in-game editor's screen. A game adds its own actions, tools and panels to it.
##
## [method HammeriteEditor.get_workspace] returns it. While the editor is open, it replaces the
## game's view and turns keys into actions.

const Actions := preload("actions.gd")
const ActionMenu := preload("panels/action_menu.gd")
const Files := preload("panels/files.gd")
const SavedGameState := preload("saved_game_state.gd")
const StartingTexture := preload("starting_texture.gd")
const Toolbar := preload("panels/toolbar.gd")
const Toolbox := preload("tools/toolbox.gd")
const VertexTool := preload("tools/vertex_tool.gd")
const Views := preload("views/views.gd")

## The group of the fields that only filter a list. They release the focus as soon as they can.
const SEARCH_FIELDS := &"hammerite_search"

## What the views, the tools and the panels share. It is null until the workspace is ready.
var state: HammeriteEditorState

var _own_actions: Actions
var _toolbox: Toolbox
## Null while the editor is closed.
var _saved_game_state: SavedGameState
var _level: HammeriteMap3D
var _map: HammeriteMap

@onready var _editor := get_parent() as HammeriteEditor
@onready var _views: Views = %Views
@onready var _drawer: TabContainer = %Drawer
@onready var _help: Control = %Help


func _ready() -> void:
	state = HammeriteEditorState.new(_editor)
	_toolbox = Toolbox.new(state)
	_add_own_tools()
	_own_actions = Actions.new(state, _views)
	_own_actions.add_all(%Files as Files, _toggle_drawer, _toggle_help)
	for part in find_children("*", "", true, false):
		if part.has_method(&"attach"):
			part.call(&"attach", state)
	_views.mouse_input.connect(_toolbox.handle_mouse)
	_views.drawing.connect(_toolbox.draw)
	_views.menu_requested.connect(_show_context_menu)
	state.changed.connect(_show_hint)
	state.action_requested.connect(_perform)
	%Problems.connect(&"counted", Callable(%Status, &"show_problem_count"))
	_editor.edited.connect(_update_map)
	_editor.refused.connect(state.post_message.bind(true))
	set_process_input(false)


func _exit_tree() -> void:
	_close()


func _notification(what: int) -> void:
	# Nothing can be saved in the middle of a drag.
	if what == NOTIFICATION_WM_CLOSE_REQUEST and state:
		state.drag_cancelled.emit()
	# The actions refer to the state that holds them, so neither would be freed.
	elif what == NOTIFICATION_PREDELETE and state:
		state.actions.clear()
		state.place = Callable()


## Adds [param action] to the menu [param topic], which is made if there is none. It replaces any
## action that has the same id.
func add_action(topic: String, action: HammeriteEditorAction) -> void:
	if state == null:
		await ready
	state.actions.add(topic, action)


## Adds a tool, with a button that says [param label]. The action `tool_<id>` switches to it.
func add_tool(
	id: StringName, label: String, tool: HammeriteEditorTool, keys: PackedStringArray = []
) -> void:
	if state == null:
		await ready
	_toolbox.add(id, tool)
	var switch := func() -> void:
		state.set_option(&"tool_name", &"select" if state.tool_name == id else id)
	var action := HammeriteEditorAction.new("tool_" + id, label, switch, keys)
	action.is_in_menu = false
	action.is_checked = func() -> bool: return state.tool_name == id
	state.actions.add(Toolbar.TOOLS, action)
	if tool.options:
		(%Toolbar as Toolbar).add_options(id, tool.options)


## Adds [param panel] as a tab beside the views. It may be any control. A [HammeriteEditorPanel] is
## also told when to refresh.
func add_panel(title: String, panel: Control) -> void:
	if state == null:
		await ready
	var dock: TabContainer = %Dock
	dock.add_child(panel)
	dock.set_tab_title(dock.get_tab_idx_from_control(panel), title)
	if panel is HammeriteEditorPanel:
		(panel as HammeriteEditorPanel).attach(state)


func _add_own_tools() -> void:
	add_tool(&"select", "Select", preload("tools/select_tool.gd").new(), ["B"])
	add_tool(&"rotate", "Rotate", preload("tools/rotate_tool.gd").new(), ["R"])
	add_tool(&"scale", "Scale", preload("tools/scale_tool.gd").new(), ["T"])
	add_tool(&"shear", "Shear", preload("tools/shear_tool.gd").new(), ["G"])
	add_tool(&"vertex", "Vertex", VertexTool.new(VertexTool.Kind.VERTEX), ["V"])
	add_tool(&"edge", "Edge", VertexTool.new(VertexTool.Kind.EDGE), ["E"])
	add_tool(&"face", "Face", VertexTool.new(VertexTool.Kind.FACE), ["F"])
	add_tool(&"clip", "Clip", preload("tools/clip_tool.gd").new(), ["C"])
	add_tool(&"paint", "Paint", preload("tools/paint_tool.gd").new(), ["P"])
	add_tool(&"terrain", "Terrain", preload("tools/terrain_tool.gd").new(), ["M"])
	_toolbox.add(&"place", preload("tools/place_tool.gd").new())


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
	var action := state.actions.find(event) if visible and event.is_pressed() else null
	var field := get_viewport().gui_get_focus_owner() as LineEdit
	if action == null or (field and not _is_shortcut(event as InputEventKey, action, field)):
		return
	if action.id != &"toggle" or _editor.opens_with_key:
		get_viewport().set_input_as_handled()
		_perform(action.id, action.run)


## Returns whether a key that is pressed in a text field is meant for the editor.
static func _is_shortcut(
	key: InputEventKey, action: HammeriteEditorAction, field: LineEdit
) -> bool:
	if key == null or action.yields_to_text:
		return false
	# Windows reports AltGr, with which many letters are typed, as Ctrl and Alt.
	var has_command := key.is_command_or_control_pressed() and not key.alt_pressed
	if not has_command and (key.keycode < KEY_F1 or key.keycode > KEY_F35):
		return false
	var is_history := action.id in [&"undo", &"redo"]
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


## Offers the action to the active tool, and calls [param run] if that does not take it.
func _perform(id: StringName, run: Callable) -> void:
	if state.is_dragging and not state.actions.get_action(id).works_in_drag:
		return
	# Commit half-typed text to the map before the map is saved or played.
	if get_viewport().gui_get_focus_owner() is LineEdit:
		get_viewport().gui_release_focus()
		await get_tree().process_frame
	if id == &"cancel" and _help.visible:
		_help.hide()
	elif id == &"cancel" and state.is_dragging:
		state.drag_cancelled.emit()
	elif not _toolbox.get_tool().perform(id, _views.active) and run.is_valid():
		run.call()


func _toggle_help() -> void:
	_help.visible = not _help.visible


func _toggle_drawer(panel_name: String) -> void:
	var panel: Control = _drawer.get_node(panel_name)
	_drawer.visible = not panel.is_visible_in_tree()
	_drawer.current_tab = _drawer.get_tab_idx_from_control(panel)
	_drawer.size_flags_stretch_ratio = panel.size_flags_stretch_ratio


func _show_context_menu(view: HammeriteEditorView) -> void:
	if state.is_dragging or state.map == null:
		return
	var is_offered := func(action: HammeriteEditorAction) -> bool:
		return action.is_in_context_menu and (not action.is_enabled or action.is_enabled.call())
	var menu: PopupMenu = %ContextMenu
	menu.clear(true)
	for actions: Array in state.actions.topics.values():
		var offered := actions.filter(is_offered)
		if offered and menu.item_count:
			menu.add_separator()
		ActionMenu.add_actions(menu, offered, state)
	menu.reset_size()
	menu.popup(Rect2i(Vector2i(view.get_screen_transform() * view.pointer), Vector2i.ZERO))


## Discards what was typed, and returns the keyboard to the views.
func _cancel_typing(line: LineEdit) -> void:
	line.text = line.get_meta(&"shown", line.text)
	var box := line.get_parent() as SpinBox
	if box:
		line.text = str(box.value)
	line.release_focus()


func _show_hint() -> void:
	%Status.set(&"hint", _toolbox.get_tool().hint)


func _open() -> void:
	# A game's "restore default keys" empties the input map.
	for action in state.actions.get_all():
		action.bind_keys()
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
	state.drag_cancelled.emit()
	(%ContextMenu as PopupMenu).hide()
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
	state.drag_cancelled.emit()
	state.work_bounds = state.FIRST_WORK_BOUNDS
	state.leak = []
	state.hovered = []
	state.is_lit = _editor.map_3d.has_baked_light()
	state.texture = StartingTexture.find(_editor, _views.perspective.camera.position)
	state.changed.emit()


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
