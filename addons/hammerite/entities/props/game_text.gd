class_name HammeriteGameText
extends HammeriteStockNode3D
## Shows plain text on the screen, or in the world at its position.
##
## Use the built-in inputs `show` and `hide` to switch it.

signal shown
signal hidden

enum Place { CENTER, TOP, BOTTOM, WORLD }

const _FONT_SIZE := 28
const _OUTLINE_SIZE := 8
## The distance from the edge of the screen, in pixels.
const _MARGIN := 64
## In characters. More do not fit on a screen, and their layout takes quadratic time.
const _MAX_LENGTH := 2000

## The text to show, up to 2,000 characters. \n starts a new line. Source's `message` key also sets
## it.
@export_multiline var text := ""
## Where the text is shown.
@export var place := Place.CENTER
## How long the text stays once it is shown, in seconds. At 0 it stays until it is hidden.
@export var duration := 3.0
## Whether the text is shown from the start. It then stays until it is hidden.
@export var start_on := false

## The present text.
var current := ""

var _label: Node
var _time_left := 0.0
var _was_visible := false
var _updated_frame := -1
var _updated_tick := -1


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.WHITE
	type.turns = true
	type.sizes = true
	type.alias_input(&"Display", &"trigger")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## Text layout is slow, and a connection may give any label a long text.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 250}


func _init() -> void:
	visibility_changed.connect(_on_visibility_changed)


func _physics_process(delta: float) -> void:
	_time_left -= delta
	if _time_left <= 0.0001:
		hide()


func set_text(new_text: String) -> void:
	current = new_text
	_update_label()


## Shows the text for [param seconds], or for its duration if that is 0.
func flash(seconds := 0.0) -> void:
	# The built-in input `hide` also disables processing.
	process_mode = Node.PROCESS_MODE_INHERIT
	show()
	_time_left = seconds if seconds > 0.0 else duration
	_entity_state.update_processing()


func _on_visibility_changed() -> void:
	_update_label()
	if visible != _was_visible:
		_was_visible = visible
		_time_left = duration if visible else 0.0
		_entity_state.update_processing()
		(shown if visible else hidden).emit()


func _needs_physics_frames() -> bool:
	return visible and _time_left > 0.0


func _update_label() -> void:
	if not _label:
		return
	# A slow frame has several physics ticks. Godot would draw the label anew after each of them.
	var is_later_tick := (
		Engine.get_process_frames() == _updated_frame
		and Engine.get_physics_frames() != _updated_tick
	)
	if is_later_tick and is_inside_tree():
		if not get_tree().process_frame.is_connected(_write_label):
			get_tree().process_frame.connect(_write_label, CONNECT_ONE_SHOT)
	else:
		_write_label()


func _write_label() -> void:
	_updated_frame = Engine.get_process_frames()
	_updated_tick = Engine.get_physics_frames()
	_label.set(&"text", current.left(_MAX_LENGTH).replace("\\n", "\n"))
	_label.set(&"visible", is_visible_in_tree() if is_inside_tree() else visible)


func _make_label() -> Node:
	if place == Place.WORLD:
		var label_3d := Label3D.new()
		label_3d.pixel_size = 0.008
		# A label is read from its +Z, and an entity faces its -Z.
		label_3d.rotation.y = PI
		return label_3d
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
	if prop_name == &"text":
		set_text(text)
	elif prop_name == &"place":
		if _label:
			_label.queue_free()
		_label = _make_label()
		add_child(_label, true)
		_update_label()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	flash()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"text", &"current", set_text)
	state.add_property(&"visible", &"visible")
	state.add_saved([&"_time_left"])


func _reset_runtime_properties() -> void:
	_was_visible = start_on
	_time_left = 0.0
	visible = start_on
	_apply_entity_property(&"text", text)
	_entity_state.update_processing()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	gizmos.draw_label(position + Vector3.UP * 0.5, current.left(40))
