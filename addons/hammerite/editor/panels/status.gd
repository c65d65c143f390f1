extends HammeriteEditorPanel
## The status bar. It shows a hint or the last message, the progress of the light, the size of the
## selection, and the file's name.

const MESSAGE_SECONDS := 5.0
const ERROR_COLOR := Color(1.0, 0.55, 0.5)

var hint := "":
	set(text):
		hint = text
		if _timer.is_stopped():
			_show_hint()

var _timer := Timer.new()


func _setup() -> void:
	_timer.one_shot = true
	_timer.timeout.connect(_show_hint)
	add_child(_timer)
	state.message_posted.connect(_show_message)
	state.changed.connect(mark_stale)
	(%CancelBake as Button).pressed.connect(state.perform.bind(&"cancel_bake"))
	get_tree().process_frame.connect(_show_light_progress)
	for action: StringName in [&"logic", &"problems", &"help"]:
		(get_node("%" + action.capitalize()) as Button).pressed.connect(state.perform.bind(action))


func _refresh() -> void:
	var dimensions := state.format_size(state.bounds.size)
	(%Selection as Label).text = (
		"%d selected, %s" % [state.selection.size(), dimensions] if state.selection else ""
	)
	var path := editor.get_map_path()
	(%File as Label).text = (
		(path.get_file().left(32) if path else "Untitled") + (" *" if editor.is_modified() else "")
	)
	(%File as Label).tooltip_text = path
	(%Help as Button).text = "Keys (%s)" % state.actions.get_action(&"help").get_key_text()


func show_problem_count(count: int) -> void:
	(%Problems as Button).text = "Problems (%d)" % count if count else "Problems"
	(%Problems as Button).theme_type_variation = &"NoticeButton" if count else &""


func _show_light_progress() -> void:
	if not is_visible_in_tree():
		return
	var progress := editor.map_3d.get_light_progress() if editor.map_3d else 1.0
	(%Baking as Control).visible = state.is_baking or progress < 1.0
	(%LightBar as ProgressBar).value = progress
	(%CancelBake as Button).visible = state.is_baking


func _show_message(text: String, is_error: bool) -> void:
	_show(text, ERROR_COLOR if is_error else Color.WHITE)
	_timer.start(MESSAGE_SECONDS)


func _show_hint() -> void:
	_show(hint, DIM_COLOR)


func _show(text: String, color: Color) -> void:
	(%Message as Label).text = text.get_slice("\n", 0)
	(%Message as Label).tooltip_text = text
	(%Message as Label).modulate = color
