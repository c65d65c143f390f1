class_name HammeriteGameText
extends HammeritePointEntityNode3D
## Shows plain text on the screen, or in the world where it stands.
##
## The built-in inputs show and hide work on it.

signal shown
signal hidden

enum Place { CENTER, TOP, BOTTOM, WORLD }

const _FONT_SIZE := 28
const _OUTLINE_SIZE := 8
## Pixels from the screen's edge.
const _MARGIN := 64
## Characters. More do not fit on a screen, and the time to lay them out grows with their square.
const _LONGEST := 2000

## Source's `message` is the same. \n begins a new line. The first 2,000 characters show.
@export_multiline var text := ""
@export var place := Place.CENTER
## Seconds that it stays once shown; at 0 it stays until it is hidden.
@export var duration := 3.0
## It shows from the start, and stays.
@export var start_on := false

## What it says now.
var current := ""

var _label: Node
var _time_left := 0.0
var _is_running := false
var _was_visible := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.WHITE
	type.turns = true
	type.sizes = true
	type.alias_input(&"Display", &"trigger")
	type.needs_world_meshes = false


## Laying text out is slow, and a connection may give any label a long one.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 250}


func _init() -> void:
	visibility_changed.connect(_on_visibility_changed)


func _ready() -> void:
	_wake()


func _physics_process(delta: float) -> void:
	_time_left -= delta
	if _time_left <= 0.0001:
		hide()


func set_text(new_text: String) -> void:
	current = new_text
	_show_text()


## Shows it for [param seconds], or else for its duration.
func flash(seconds := 0.0) -> void:
	# The input hide also stops its frames.
	process_mode = Node.PROCESS_MODE_INHERIT
	show()
	_time_left = seconds if seconds > 0.0 else duration
	_wake()


func _on_visibility_changed() -> void:
	_show_text()
	if visible != _was_visible:
		_was_visible = visible
		_time_left = duration if visible else 0.0
		_wake()
		(shown if visible else hidden).emit()


func _wake() -> void:
	set_physics_process(_is_running and visible and _time_left > 0.0)


func _show_text() -> void:
	if _label:
		_label.set(&"text", current.left(_LONGEST).replace("\\n", "\n"))
		_label.set(&"visible", is_visible_in_tree() if is_inside_tree() else visible)


func _make_label() -> Node:
	if place == Place.WORLD:
		var sign_3d := Label3D.new()
		sign_3d.pixel_size = 0.008
		# A label is read from its +Z, and an entity faces its -Z.
		sign_3d.rotation.y = PI
		return sign_3d
	var label := Label.new()
	label.set_anchors_and_offsets_preset(
		Control.PRESET_FULL_RECT, Control.PRESET_MODE_MINSIZE, _MARGIN
	)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.vertical_alignment = [
		VERTICAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_TOP, VERTICAL_ALIGNMENT_BOTTOM
	][place]
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.add_theme_font_size_override(&"font_size", _FONT_SIZE)
	label.add_theme_constant_override(&"outline_size", _OUTLINE_SIZE)
	return label


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"holdtime":
		duration = HammeriteKeys.number(entity, &"holdtime", duration)
	elif prop_name in [&"text", &"message"]:
		set_text(text if text else HammeriteKeys.text(entity, &"message"))
	elif prop_name == &"place":
		if _label:
			_label.queue_free()
		_label = _make_label()
		add_child(_label, true)
		_show_text()


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_wake()


func _stop_simulation() -> void:
	_is_running = false
	_wake()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	flash()


func _get_runtime_properties() -> Dictionary:
	return {&"text": current, &"visible": visible}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"text":
		set_text(value)
	elif key == &"visible":
		visible = value


func _reset_runtime_properties() -> void:
	_was_visible = start_on
	_time_left = 0.0
	visible = start_on
	_apply_entity_property(&"text", text)
	_apply_entity_property(&"holdtime", null)
	_wake()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	gizmos.draw_label(position + Vector3.UP * 0.5, current.left(40))
