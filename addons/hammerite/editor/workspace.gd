extends CanvasLayer
## The editor's screen. It takes the view from the game, and hands each key to whatever it is for.

const Actions := preload("actions.gd")
const Desk := preload("desk.gd")
const Edits := preload("edits.gd")
const Files := preload("panels/files.gd")
const Loan := preload("loan.gd")
const Toolbox := preload("tools/toolbox.gd")
const Views := preload("views/views.gd")

const SWITCHES: Dictionary[StringName, StringName] = {
	&"lit": &"is_lit", &"wires": &"shows_all_wires", &"snap": &"snaps"
}
const NEED_WHOLE_STEPS: Array[StringName] = [
	&"undo", &"redo", &"new", &"open", &"save", &"save_as", &"export"
]
## A text field has uses of its own for the keys of these.
const TEXT_ACTIONS: Array[StringName] = [&"cut", &"copy", &"paste", &"select_all", &"clip_side"]
## The group of the fields that only filter a list. They give the keys back at the first chance.
const SEARCH_FIELDS := &"hammerite_search"

var desk: Desk

var _edits: Edits
var _toolbox: Toolbox
## Null while it is closed.
var _loan: Loan
var _level: HammeriteMap3D
var _map: HammeriteMap

@onready var _editor := get_parent() as HammeriteEditor
@onready var _views: Views = %Views
@onready var _files: Files = %Files
@onready var _drawer: TabContainer = %Drawer
@onready var _help: Control = %Help


func _ready() -> void:
	Actions.register()
	desk = Desk.new(_editor)
	_edits = Edits.new(desk)
	_toolbox = Toolbox.new(desk)
	for part in find_children("*", "", true, false):
		if part.has_method(&"attach"):
			part.call(&"attach", desk)
	_views.pointed.connect(_toolbox.point)
	_views.painting.connect(_toolbox.paint)
	desk.changed.connect(_show_hint)
	for bar: Node in [%Toolbar, %Status]:
		bar.connect(&"requested", perform)
	_editor.edited.connect(_follow_map)
	_editor.refused.connect(desk.tell.bind(true))
	set_process_input(false)


func _exit_tree() -> void:
	_hand_back()


func _notification(what: int) -> void:
	# Nothing can be saved in the middle of a drag.
	if what == NOTIFICATION_WM_CLOSE_REQUEST and _toolbox:
		_toolbox.drop()


func _input(event: InputEvent) -> void:
	# Ahead of the controls, which would take the arrows to move the focus, or type a shortcut.
	var focus := get_viewport().gui_get_focus_owner()
	var field := focus as LineEdit if focus and is_ancestor_of(focus) else null
	if field and event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		_stop_typing(field)
	elif event is InputEventKey and (field or focus == null or _views.is_ancestor_of(focus)):
		_unhandled_key_input(event)
	elif field and field.is_in_group(SEARCH_FIELDS) and _ends_search(event, field):
		field.release_focus()


func _unhandled_key_input(event: InputEvent) -> void:
	var action := Actions.of_event(event) if visible and event.is_pressed() else &""
	var field := get_viewport().gui_get_focus_owner() as LineEdit
	if field and not _is_shortcut(event as InputEventKey, action, field):
		return
	if action and (action != &"toggle" or _editor.opens_with_key):
		get_viewport().set_input_as_handled()
		perform(action)


## Whether a key that is pressed in a text field is meant for the editor.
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


## A click anywhere else does, and so does pointing at a view.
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


## The editor calls this as it opens or closes.
func follow_editor() -> void:
	if not _editor.is_open():
		_hand_back()
	elif _loan == null and _editor.map_3d:
		_take_over()


func perform(action: StringName) -> void:
	if desk.is_dragging and action not in [&"cancel", &"finer", &"coarser"] + Actions.GRIDS:
		return
	# What is half typed belongs in the map before it is saved or played.
	if get_viewport().gui_get_focus_owner() is LineEdit:
		get_viewport().gui_release_focus()
		await get_tree().process_frame
	# A step that a script has left open would refuse these for ever.
	while action in NEED_WHOLE_STEPS and _editor.end_step():
		pass
	if action.begins_with("tool_") and action != &"tool_brushes":
		var chosen := StringName(action.trim_prefix("tool_"))
		desk.choose(&"tool_name", &"select" if desk.tool_name == chosen else chosen)
	elif action in SWITCHES:
		desk.choose(SWITCHES[action], not desk.get(SWITCHES[action]))
	elif action in Actions.GRIDS:
		desk.choose(&"grid_units", 1 << Actions.GRIDS.find(action))
	elif action == &"help" or (action == &"cancel" and _help.visible):
		_help.visible = not _help.visible
	elif not (_files.perform(action) or _toolbox.perform(action) or _arrange(action)):
		_edits.perform(action, _views.active)


func _arrange(action: StringName) -> bool:
	match action:
		&"toggle":
			_editor.close()
		&"play":
			_editor.play_from(_views.get_standing_place())
		&"layout":
			_views.toggle_layout()
		&"focus":
			desk.focus_requested.emit(desk.bounds if desk.selection else _whole())
		&"finer", &"coarser":
			var units := desk.grid_units * (2.0 if action == &"coarser" else 0.5)
			desk.choose(&"grid_units", clampf(units, Desk.FINEST_GRID, Desk.COARSEST_GRID))
		&"logic", &"problems":
			var tab := int(action == &"problems")
			_drawer.visible = not _drawer.visible or _drawer.current_tab != tab
			_drawer.current_tab = tab
			_drawer.size_flags_stretch_ratio = 1.1 if action == &"logic" else 0.4
		&"texture_lock", &"tool_brushes":
			var option := action if action == &"texture_lock" else &"shows_tool_brushes"
			_editor.set(option, not _editor.get(option))
			desk.changed.emit()
		_:
			return false
	return true


## What was typed is dropped, and the keys go back to the views.
func _stop_typing(line: LineEdit) -> void:
	line.text = line.get_meta(&"shown", line.text)
	var box := line.get_parent() as SpinBox
	if box:
		line.text = str(box.value)
	line.release_focus()


func _whole() -> AABB:
	return _editor.get_bounds(_editor.pick_within([]))


func _show_hint() -> void:
	%Status.set(&"hint", _toolbox.get_hint())


func _take_over() -> void:
	Actions.register()
	_level = _editor.map_3d
	_loan = Loan.new(get_viewport())
	_views.enter(_level.get_viewport().get_camera_3d())
	_level.input_called.connect(_on_call)
	_level.baked.connect(_on_baked)
	show()
	desk.mark_stale()
	# With nothing to stand on, the player has fallen far from where the work is.
	_follow_map(desk.map != null and not _has_brushes())
	set_process_input(true)
	desk.changed.emit()


func _has_brushes() -> bool:
	return desk.map.entities.any(func(it: HammeriteEntity) -> bool: return it.get_brush_count() > 0)


func _hand_back() -> void:
	if _loan == null:
		return
	var loan := _loan
	_loan = null
	_toolbox.drop()
	desk.set_moving(false)
	hide()
	set_process_input(false)
	_views.leave()
	loan.give_back()
	if is_instance_valid(_level):
		_level.input_called.disconnect(_on_call)
		_level.baked.disconnect(_on_baked)


func _follow_map(moves_camera := true) -> void:
	if desk.map == _map or desk.map == null or not visible:
		return
	if moves_camera:
		_views.go_to_start()
	_map = desk.map
	_toolbox.drop()
	desk.leak = []
	desk.hovered = []
	desk.is_lit = _editor.map_3d.has_baked_light()
	desk.texture = _first_texture()
	desk.changed.emit()


## That of the floor under the camera, or else any that is drawn.
func _first_texture() -> String:
	var face: HammeriteFace = _editor.pick(_views.solid.camera.position, Vector3.DOWN).get("face")
	var names := PackedStringArray([face.texture] if face else [])
	for texture in names + _editor.get_texture_names(true) + _editor.get_texture_names():
		var is_plain := texture.get_file().is_valid_ascii_identifier()
		if is_plain and texture.get_file().to_lower() not in ["clip", "origin", "skip", "trigger"]:
			return texture
	return desk.texture


func _on_baked() -> void:
	desk.choose(&"is_lit", true)


func _on_call(
	sender: Node, output: String, receiver: Node, input: String, _parameter: String, _by: Node
) -> void:
	var from: HammeriteEntity = sender.get(&"entity") as HammeriteEntity if sender else null
	var to: HammeriteEntity = receiver.get(&"entity") as HammeriteEntity if receiver else null
	desk.called.emit(from, output, to, input)
