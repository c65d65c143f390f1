extends HammeriteEditorPanel
## Runs the world or one entity, and shows the runtime properties of the selected entity.

const PanelParts := preload("panel_parts.gd")
const ValueField := preload("value_field.gd")

## In seconds.
const REFRESH_INTERVAL := 0.1

var _entity: HammeriteEntity
var _fields: Dictionary[StringName, ValueField] = {}
var _layout := []


func _setup() -> void:
	(%Run as Button).pressed.connect(state.set_world_running.bind(true))
	(%Pause as Button).pressed.connect(state.set_world_running.bind(false))
	(%Reset as Button).pressed.connect(state.reset_world)
	(%RunOne as Button).pressed.connect(_call_entity.bind(&"start_simulation"))
	(%PauseOne as Button).pressed.connect(_call_entity.bind(&"stop_simulation"))
	(%ResetOne as Button).pressed.connect(_call_entity.bind(&"reset_simulation"))


func _refresh() -> void:
	_refresh_countdown = REFRESH_INTERVAL
	var entities := editor.get_selected_entities()
	var entity: HammeriteEntity = entities[0] if entities.size() == 1 else null
	var node := state.get_entity_node(entity) if entity else null
	var values: Dictionary = node.call(&"get_runtime_properties") if node else {}
	var actions: Dictionary = node.call(&"get_actions") if node else {}
	var layout := [entity, values.keys(), values.values().map(typeof), actions]
	if layout != _layout:
		_layout = layout
		_entity = entity
		_lay_out(values, actions)
	for key in _fields:
		_fields[key].show_value(_numbers(values[key]) if _fields[key].count else values[key])
	(%Run as Button).disabled = editor.map_3d.is_simulating()
	(%Title as Label).text = (
		HammeriteEditorState.get_entity_title(entity) if node else "Select one entity."
	)
	(%One as Control).visible = node != null and node.call(&"can_simulate")


func _lay_out(values: Dictionary, actions: Dictionary) -> void:
	PanelParts.free_children(%Rows)
	PanelParts.free_children(%Actions)
	_fields.clear()
	for key: StringName in values:
		var field := ValueField.new({"type": typeof(values[key])})
		field.committed.connect(_commit.bind(_entity, key, typeof(values[key])))
		field.part_changed.connect(_change_part.bind(_entity, key))
		field.drag_started.connect(editor.begin_step.bind("Set running " + key))
		field.drag_ended.connect(editor.end_step)
		if field.text_field:
			field.text_field.line.editable = values[key] is String or values[key] is StringName
		_fields[key] = field
		%Rows.add_child(PanelParts.make_label(key))
		%Rows.add_child(field)
	for action: StringName in actions:
		%Actions.add_child(
			PanelParts.make_button(actions[action] as String, _run_action.bind(action))
		)


static func _numbers(value: Variant) -> PackedFloat64Array:
	return str(value).trim_prefix("(").trim_suffix(")").split_floats(",")


func _change_part(change: Callable, entity: HammeriteEntity, key: StringName) -> void:
	var node := state.get_entity_node(entity)
	var values: Dictionary = node.call(&"get_runtime_properties") if node else {}
	if key in values:
		_commit(change.call(_numbers(values[key])), entity, key, typeof(values[key]))


func _commit(value: Variant, entity: HammeriteEntity, key: StringName, type: Variant.Type) -> void:
	if value is PackedFloat64Array:
		var numbers: PackedFloat64Array = (
			(value as PackedFloat64Array) + PackedFloat64Array([0, 0, 0])
		)
		var vector := Vector4(numbers[0], numbers[1], numbers[2], numbers[3])
		value = numbers[0] if type in [TYPE_INT, TYPE_FLOAT] else vector
	editor.set_runtime_property(entity, key, type_convert(value, type))


## Also starts the world, because what an action triggers may take time.
func _run_action(action: StringName) -> void:
	state.set_world_running(true)
	var node := state.get_entity_node(_entity)
	if node:
		node.call(&"run_action", action)


func _call_entity(method: StringName) -> void:
	var node := state.get_entity_node(_entity)
	if node:
		state.set_level_unpaused(true)
		node.call(method)
	state.changed.emit()
