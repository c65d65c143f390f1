@tool
extends VBoxContainer
## Shows a level's buttons, the progress of its light, and its last error or warnings.

const Baker := preload("baker.gd")
const Conversion := preload("conversion.gd")
const Messages := preload("messages.gd")

var _level: HammeriteMap3D
var _baker: Baker
var _buttons := GridContainer.new()
var _rebuild: Button
var _bake: Button
var _clear: Button
var _convert: Button
var _progress := ProgressBar.new()
var _messages: Messages


func _init(
	level: HammeriteMap3D, baker: Baker, undo_redo: EditorUndoRedoManager, messages: Messages
) -> void:
	_messages = messages
	_level = level
	_baker = baker
	_buttons.columns = 2
	_rebuild = _add_button("Rebuild", "Reload", "Builds the level with the settings as they are.")
	_bake = _add_button("Bake Light", "Bake", "Bakes the light, and saves it beside or in the map.")
	_convert = _add_button(
		"Make Plain", "Node3D", "Replaces the level with Godot's own meshes, bodies and lights."
	)
	_clear = _add_button("Clear Light", "Clear", "Removes the baked light, from the disk too.")
	_rebuild.pressed.connect(level.build)
	_bake.pressed.connect(_bake_or_cancel)
	_clear.pressed.connect(baker.clear.bind(level))
	# Deferred, since it changes the selection, which frees this panel.
	_convert.pressed.connect(Conversion.replace.bind(level, undo_redo), CONNECT_DEFERRED)
	_progress.max_value = 1.0
	for part: Control in [_buttons, _progress, _messages]:
		add_child(part)


func _ready() -> void:
	_baker.changed.connect(_refresh)
	# A level causes this signal whenever a build, a reload or a bake ends.
	get_tree().node_configuration_warning_changed.connect(_refresh.unbind(1))
	_refresh()


func _process(_delta: float) -> void:
	_show_progress()


func _show_progress() -> void:
	if is_instance_valid(_level):
		_progress.value = _level.get_light_progress()
		_progress.visible = _baker.is_baking(_level) or _level.get_light_progress() < 1.0


func _add_button(text: String, icon: StringName, help: String) -> Button:
	var button := Button.new()
	button.text = text
	button.icon = EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons")
	button.tooltip_text = help
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	_buttons.add_child(button)
	return button


func _bake_or_cancel() -> void:
	if _baker.is_baking(_level):
		_level.cancel_bake()
	else:
		_baker.bake(_level)


func _refresh() -> void:
	if not is_instance_valid(_level):
		return
	var is_baking := _baker.is_baking(_level)
	var is_built := _level.map != null and _level.get_entity_node(_level.map.entities[0]) != null
	_rebuild.disabled = _level.map == null or is_baking
	_bake.disabled = not is_built and not is_baking
	_bake.text = "Cancel Bake" if is_baking else "Bake Light"
	_clear.disabled = is_baking or not is_built or not _level.has_baked_light()
	_convert.disabled = is_baking or not is_built
	_show_progress()
	_messages.refresh()
