extends PanelContainer
## Shows and edits the fields of one connection.

const Wiring := preload("wiring.gd")
const CompletionField := preload("completion_field.gd")

const TEXT_PROPERTIES: Array[String] = ["output", "target", "input", "parameter"]

## Whether the card has a box for any number of firings, instead of the "Once" check box.
@export var shows_times := false

var entity: HammeriteEntity
var connection: HammeriteConnection

var _state: HammeriteEditorState


func _ready() -> void:
	for property in TEXT_PROPERTIES:
		_field(property).committed.connect(_commit.bind(property))
	_field("output").choices = func() -> Array:
		return Wiring.get_outputs(_state.editor.map_3d, entity)
	_field("target").choices = func() -> Array: return Wiring.get_targets(_state.map)
	_field("input").choices = func() -> Array:
		return Wiring.get_target_inputs(_state.editor.map_3d, entity, connection.target)
	(%Delay as SpinBox).value_changed.connect(_commit.bind("delay"))
	(%Times as SpinBox).value_changed.connect(
		func(times: float) -> void: _commit(times if times else -1.0, "times")
	)
	(%Once as CheckBox).toggled.connect(
		func(is_once: bool) -> void: _commit(1 if is_once else -1, "times")
	)
	(%Delete as Button).pressed.connect(func() -> void: _state.editor.delete_connection(connection))
	(%Once as Control).visible = not shows_times
	(%Times as Control).visible = shows_times
	(%TimesLabel as Control).visible = shows_times


func attach(state: HammeriteEditorState) -> void:
	_state = state


func show_connection(sender: HammeriteEntity, shown: HammeriteConnection) -> void:
	entity = sender
	connection = shown
	for property in TEXT_PROPERTIES:
		_field(property).show_text(connection.get(property) as String)
	(%Delay as SpinBox).set_value_no_signal(connection.delay)
	(%Times as SpinBox).set_value_no_signal(maxi(connection.times, 0))
	(%Once as CheckBox).set_pressed_no_signal(connection.times == 1)
	(%Once as CheckBox).text = (
		"Once (now %d)" % connection.times if connection.times > 1 else "Once"
	)


func _field(property: String) -> CompletionField:
	return get_node("%" + property.capitalize())


func _commit(value: Variant, property: String) -> void:
	if not _state.editor.set_connection_property(connection, property, value):
		show_connection.call_deferred(entity, connection)
