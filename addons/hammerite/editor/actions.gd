extends RefCounted
## The editor's own actions. Each is the input action `hammerite_<id>`. If the game has already
## defined that action, its keys are used.

const ContextActions := preload("context_actions.gd")
const EditActions := preload("edit_actions.gd")
const Files := preload("panels/files.gd")
const Views := preload("views/views.gd")

var _state: HammeriteEditorState
var _editor: HammeriteEditor
var _views: Views
var _edits: EditActions
var _context: ContextActions
## The topic that [method _add] adds to.
var _topic := ""


func _init(state: HammeriteEditorState, views: Views) -> void:
	_state = state
	_editor = state.editor
	_views = views
	_edits = EditActions.new(state, views)
	_context = ContextActions.new(state, views)


## [param toggle_drawer] takes the name of the drawer's panel.
func add_all(files: Files, toggle_drawer: Callable, toggle_help: Callable) -> void:
	_add_file_actions(files)
	_add_edit_actions()
	_add_select_actions()
	_add_brush_actions()
	_add_transform_actions()
	_add_view_actions(toggle_drawer, toggle_help)
	_add_key_actions()


func _add(
	id: StringName, label: String, run: Callable, keys: PackedStringArray = []
) -> HammeriteEditorAction:
	var action := HammeriteEditorAction.new(id, label, run, keys)
	_state.actions.add(_topic, action)
	return action


## Adds an action that the right-click menu lists while objects are selected.
func _add_for_objects(
	id: StringName, label: String, run: Callable, keys: PackedStringArray = []
) -> HammeriteEditorAction:
	var action := _add(id, label, run, keys)
	action.is_in_context_menu = true
	action.is_enabled = _state.has_selected_objects
	return action


func _add_toggle(
	id: StringName, label: String, holder: Object, option: StringName, keys: PackedStringArray
) -> void:
	var toggle := func() -> void:
		holder.set(option, not holder.get(option))
		_state.changed.emit()
	_add(id, label, toggle, keys).is_checked = holder.get.bind(option)


## Adds an action whose keys are positions on the keyboard, and that is in no menu.
func _add_physical(id: StringName, label: String, run: Callable, key: String) -> void:
	var action := HammeriteEditorAction.new(id, label, run, [key])
	action.uses_physical_keys = true
	action.is_in_menu = false
	action.works_in_drag = true
	_state.actions.add(_topic, action)


func _add_file_actions(files: Files) -> void:
	_topic = "File"
	_add(&"new", "New", files.start_new_map, ["Ctrl+N"])
	_add(&"open", "Open...", files.open, ["Ctrl+O"])
	_add(&"open_recent", "Open recent", Callable()).get_choices = files.get_recent_choices
	_add(&"save", "Save", files.save.bind(false), ["Ctrl+S"])
	_add(&"save_as", "Save as...", files.save.bind(true), ["Ctrl+Shift+S"])
	_add(&"export", "Export to .map...", files.export_map, ["Ctrl+Shift+E"])
	_add(&"bake", "Bake light", files.bake, ["F6"])
	_add(&"cancel_bake", "Cancel the bake", files.cancel_bake).is_in_menu = false
	var play := func() -> void: _editor.play_from(_views.get_player_transform())
	_add(&"play", "Play from here", play, ["F5"])
	_add(&"reset_world", "Reset the world", _state.reset_world)
	_add(&"toggle", "Back to the game", _editor.close, ["F2"])


func _add_edit_actions() -> void:
	_topic = "Edit"
	_add_history_action(&"undo", "Undo", _editor.undo, _editor.get_undo_title, ["Ctrl+Z"])
	_add_history_action(
		&"redo", "Redo", _editor.redo, _editor.get_redo_title, ["Ctrl+Shift+Z", "Ctrl+Y"]
	)
	_add(&"repeat", "Repeat", _editor.repeat_steps, ["Ctrl+R"]).repeats = true
	_add(&"clear_repeat", "Forget the repeat", _editor.clear_repeated_steps, ["Ctrl+Shift+R"])
	_add(&"cut", "Cut", _edits.cut, ["Ctrl+X"]).yields_to_text = true
	_add(&"copy", "Copy", _edits.copy, ["Ctrl+C"]).yields_to_text = true
	var paste := _add(&"paste", "Paste at the pointer", _edits.paste.bind(true), ["Ctrl+V"])
	paste.yields_to_text = true
	paste.is_in_context_menu = true
	_add(&"paste_in_place", "Paste in place", _edits.paste.bind(false), ["Ctrl+Alt+V"])
	_add_for_objects(&"duplicate", "Duplicate", _edits.duplicate_beside, ["Ctrl+D"])
	_add_for_objects(&"delete", "Delete", _editor.delete_selection, ["Delete", "Backspace"])
	_add_for_objects(&"group", "Group", _editor.group_selection, ["Ctrl+G"])
	var for_groups: Array[HammeriteEditorAction] = [
		_add_for_objects(&"ungroup", "Ungroup", _editor.ungroup_selection, ["Ctrl+Shift+G"]),
		_add_for_objects(
			&"duplicate_linked", "Duplicate, linked", _edits.duplicate_linked, ["Ctrl+Shift+D"]
		),
		_add_for_objects(&"unlink", "Unlink", _editor.unlink_selection),
	]
	for action in for_groups:
		action.is_enabled = _context.has_selected_groups
	_add_for_objects(&"to_layer", "Move to layer", Callable()).get_choices = _context.get_layers


func _add_history_action(
	id: StringName, label: String, run: Callable, get_title: Callable, keys: PackedStringArray
) -> void:
	var run_between_steps := func() -> void:
		_state.end_open_steps()
		run.call()
	var action := _add(id, label, run_between_steps, keys)
	action.repeats = true
	action.is_enabled = func() -> bool: return get_title.call() != ""
	action.get_menu_text = func() -> String:
		return "%s %s" % [label, (get_title.call() as String).to_lower()]


func _add_select_actions() -> void:
	_topic = "Select"
	var select_all := func() -> void: _editor.select(_editor.pick_within([]))
	_add(&"select_all", "All", select_all, ["Ctrl+A"]).yields_to_text = true
	_add(&"select_none", "None", _editor.select.bind([]), ["Ctrl+Shift+A"]).yields_to_text = true
	_add(&"select_inverse", "The inverse", _editor.select_inverse, ["Ctrl+Alt+A"])
	_add(&"select_touching", "What the brush touches", _editor.select_touching, ["Ctrl+T"])
	_add(&"select_inside", "What is inside the brush", _editor.select_inside, ["Ctrl+E"])
	_add(&"select_class", "The same class", _editor.select_same_class, ["Ctrl+Alt+C"])
	_add(&"select_faces", "The brush's faces", _editor.select_brush_faces)
	_add(&"select_coplanar", "Faces in the same plane", _editor.select_coplanar_faces)
	var by_texture := func() -> void: _editor.select_by_texture(_state.texture)
	_add(&"select_texture", "Faces with the chosen texture", by_texture)
	_add_for_objects(&"hide", "Hide", _edits.hide_selection, ["H", "Ctrl+Alt+I"])
	_add_for_objects(&"isolate", "Isolate", _editor.isolate_selection, ["Ctrl+I"])
	_add(&"show_all", "Show all", _editor.show_all, ["Shift+H", "Ctrl+Shift+I"])


func _add_brush_actions() -> void:
	_topic = "Brush"
	_add(&"subtract", "Subtract", _editor.subtract_selection, ["Ctrl+K"])
	_add(&"hollow", "Hollow", _edits.hollow, ["Ctrl+Shift+K"])
	_add(&"merge", "Merge", _editor.merge_selection, ["Ctrl+J"])
	_add(&"intersect", "Intersect", _editor.intersect_selection, ["Ctrl+L"])
	_add(&"snap_vertices", "Snap vertices to the grid", _edits.snap_to_grid, ["Ctrl+Alt+Shift+V"])
	var to_units := _add(
		&"round_vertices", "Snap vertices to whole units", _edits.snap_to_units, ["Ctrl+Shift+V"]
	)
	to_units.yields_to_text = true
	_add(&"to_patches", "Make patches of the faces", _edits.convert_to_patches, ["Ctrl+P"])
	_add(&"subdivide_across", "Subdivide patch across", _editor.subdivide_patches.bind(0))
	_add(&"subdivide_along", "Subdivide patch along", _editor.subdivide_patches.bind(1))
	_add(&"invert_patches", "Turn patch inside out", _editor.invert_patches)
	_add(&"reset_texture", "Reset the texture", _editor.reset_texture, ["Shift+R"])
	_add_toggle(&"texture_lock", "Texture lock", _editor, &"texture_lock", ["Alt+L"])
	var to_entity := _add_for_objects(&"to_entity", "Move to entity", _context.move_to_entity)
	to_entity.is_in_menu = false
	to_entity.is_enabled = _context.can_move_to_entity
	to_entity.get_menu_text = _context.describe_move_to_entity
	var to_world := _add_for_objects(
		&"to_world", "Move to the world", _editor.move_selection_to_world, ["Alt+S", "Alt+W"]
	)
	to_world.is_enabled = _context.has_selected_geometry
	var make := _add_for_objects(&"make_entity", "Make entity", Callable())
	make.get_choices = _context.get_brush_classes
	make.is_enabled = _context.has_selected_geometry
	var add_here := _add(&"add_entity", "Add entity here", Callable())
	add_here.get_choices = _context.get_point_classes
	add_here.is_in_menu = false
	add_here.is_in_context_menu = true


func _add_transform_actions() -> void:
	_topic = "Transform"
	_add(&"flip_across", "Flip left to right", _edits.flip.bind(false), ["Ctrl+F"])
	_add(&"flip_up", "Flip top to bottom", _edits.flip.bind(true), ["Ctrl+Alt+F"])
	_add(&"turn_left", "Turn left", _edits.turn.bind(Vector3.UP), ["Alt+Left"])
	_add(&"turn_right", "Turn right", _edits.turn.bind(Vector3.DOWN), ["Alt+Right"])
	_add(&"roll_right", "Roll right", _edits.turn.bind(Vector3.FORWARD), ["Alt+Up"])
	_add(&"roll_left", "Roll left", _edits.turn.bind(Vector3.BACK), ["Alt+Down"])
	_add(&"pitch_up", "Pitch up", _edits.turn.bind(Vector3.RIGHT), ["Alt+PageUp"])
	_add(&"pitch_down", "Pitch down", _edits.turn.bind(Vector3.LEFT), ["Alt+PageDown"])
	_add(&"type_move", "Move by a typed distance", _edits.type_move, ["Ctrl+Alt+M"])
	_add_for_objects(&"drop", "Drop to the floor", _editor.drop_selection, ["End"])


func _add_view_actions(toggle_drawer: Callable, toggle_help: Callable) -> void:
	_topic = "View"
	_add(&"focus", "Go to the selection", _edits.focus, ["Ctrl+U"])
	_add(&"layout", "One view, or four", _views.toggle_layout, ["Space"])
	_add_toggle(&"lit", "The game's light", _state, &"is_lit", ["L"])
	_add_toggle(&"edges", "Brush edges", _state, &"shows_edges", ["Alt+E"])
	_add_toggle(&"names", "Names and icons", _state, &"shows_names", ["Alt+N"])
	_add_toggle(&"tool_brushes", "Clips and triggers", _editor, &"shows_tool_brushes", ["Alt+T"])
	_add_toggle(&"wires", "All wires", _state, &"shows_all_wires", ["Alt+O"])
	_add_toggle(&"portals", "Rooms and portals", _state, &"shows_portals", ["Alt+R"])
	_add_toggle(&"snap", "Snap to the grid", _state, &"snaps", ["Alt+0"])
	var minus_keys := ["Minus", "BracketLeft", "Kp Subtract"]
	var plus_keys := ["Equal", "BracketRight", "Plus", "Shift+Equal", "Kp Add"]
	var finer := _add(&"finer", "Finer grid", _state.scale_grid.bind(0.5), minus_keys)
	var coarser := _add(&"coarser", "Coarser grid", _state.scale_grid.bind(2.0), plus_keys)
	finer.works_in_drag = true
	coarser.works_in_drag = true
	_add(&"logic", "Logic graph", toggle_drawer.bind("Logic"), ["F3"])
	_add(&"problems", "Problems", toggle_drawer.bind("Problems"), ["F4"])
	_add(&"help", "Keys", toggle_help, ["F1"])


## Adds the actions that are in no menu. Those with no callable are left to the tools and the views.
func _add_key_actions() -> void:
	_topic = "Fly"
	var flights: Dictionary[String, String] = {
		"forward": "W", "back": "S", "left": "A", "right": "D", "up": "Q", "down": "X"
	}
	for way in flights:
		_add_physical("fly_" + way, way.capitalize(), Callable(), flights[way])
	_topic = "In a tool"
	_add(&"cancel", "Cancel, or select none", _edits.cancel, ["Escape"]).works_in_drag = true
	_add(&"confirm", "Make the cut", Callable(), ["Enter", "Kp Enter"])
	_add(&"clip_side", "Keep another side", Callable(), ["Ctrl+Enter"]).yields_to_text = true
	var nudges: Dictionary[StringName, String] = {
		&"left": "Left",
		&"right": "Right",
		&"forward": "Up",
		&"back": "Down",
		&"up": "PageUp",
		&"down": "PageDown",
	}
	for id in nudges:
		var direction := HammeriteEditorView.NUDGES[id]
		_topic = "Nudge, or shift a texture"
		_add(id, id.capitalize(), _edits.nudge.bind(direction), [nudges[id]]).repeats = true
		_topic = "Nudge a copy, or shift by a texel"
		var with_copy := _edits.nudge_copy.bind(direction)
		_add("copy_" + id, id.capitalize(), with_copy, ["Ctrl+" + nudges[id]]).yields_to_text = true
	for topic: String in ["In a tool", "Nudge, or shift a texture", _topic]:
		for action: HammeriteEditorAction in _state.actions.topics[topic]:
			action.is_in_menu = false
	_topic = "Grid"
	for power in 9:
		var units := 1 << power
		var choose := _state.set_option.bind(&"grid_units", units)
		_add_physical("grid_%d" % units, "Grid %d" % units, choose, str(power + 1))
