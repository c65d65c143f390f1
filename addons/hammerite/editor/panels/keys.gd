extends HammeriteEditorPanel
## Shows and edits the keys of the selected entities, or of the world. Lengths are in map units.

const PanelParts := preload("panel_parts.gd")
const ValueField := preload("value_field.gd")
const Wiring := preload("wiring.gd")

const FILE_HINTS: Array[PropertyHint] = [PROPERTY_HINT_FILE, PROPERTY_HINT_RESOURCE_TYPE]

var _entities: Array[HammeriteEntity] = []
var _infos: Dictionary[String, Dictionary] = {}
## The label, the field and the erase button of each key.
var _rows: Dictionary[String, Array] = {}
var _browsed_key := ""
## The world entity, its keys and their values, while the panel shows the world.
var _world_shown := []

@onready var _grid: GridContainer = %Rows
@onready var _new_key: LineEdit = %NewKey
@onready var _browser: FileDialog = %Browser


func _setup() -> void:
	_new_key.text_submitted.connect(_add_key)
	_browser.file_selected.connect(
		func(path: String) -> void: _commit(path, _browsed_key, _entities)
	)


func _refresh() -> void:
	var entities := editor.get_selected_entities()
	if entities.is_empty():
		entities.append(state.map.entities[0])
	if _is_up_to_date(entities):
		return
	var infos := _collect_keys(entities)
	if entities != _entities or infos != _infos:
		_entities = entities
		_infos = infos
		PanelParts.free_children(_grid)
		_rows.clear()
		for key in infos:
			_add_row(key, infos[key])
	for key in _rows:
		_show(key)
	var is_one := entities.size() == 1
	var type := entities[0].get_type() if is_one else null
	(%Title as Label).text = (
		HammeriteEditorState.get_entity_title(entities[0])
		if is_one
		else "%d entities" % entities.size()
	)
	(%Title as Label).tooltip_text = type.description if type else ""


## Saves a refresh while the world's brushes are edited, which changes none of its keys.
func _is_up_to_date(entities: Array[HammeriteEntity]) -> bool:
	var before := _world_shown
	var world := state.map.entities[0]
	_world_shown = []
	if entities == [world]:
		var keys := Array(world.get_property_keys())
		_world_shown = [world, keys, keys.map(world.get_property_text)]
	return _world_shown and _world_shown == before


## Returns the keys that all of the entities declare, followed by any other key that one of them
## has.
func _collect_keys(entities: Array[HammeriteEntity]) -> Dictionary[String, Dictionary]:
	var infos: Dictionary[String, Dictionary] = {"classname": {}, "targetname": {}}
	var types := {}
	var present := {}
	for entity in entities:
		types[entity.get_type()] = true
		for key in entity.get_property_keys():
			present[key.to_lower()] = key
	var first: HammeriteEntityType = types.keys()[0]
	for key in first.get_property_keys() if first else PackedStringArray(["origin"]):
		var info := first.get_property_info(key) if first else {"type": TYPE_VECTOR3}
		var has_same_type := func(type: HammeriteEntityType) -> bool:
			return type == first or (type and type.get_property_info(key).get("type") == info.type)
		if (
			types.keys().all(has_same_type)
			and _fits_field(info, entities[0].get_property_text(key))
		):
			infos[key] = info
	var has_rotation := ["angle", "angles", "mangle"].any(present.keys().has)
	if first and first.turns and not has_rotation and "angles" not in infos:
		infos["angles"] = {"help": "Pitch, yaw and roll, in degrees."}
	if entities.any(func(it: HammeriteEntity) -> bool: return it.get_brush_count() > 0):
		infos.erase("origin")
	if entities[0] == state.map.entities[0]:
		infos.clear()
		present.erase("classname")
	for key in infos:
		present.erase(key.to_lower())
	for key: String in present.values():
		infos[key] = {}
	return infos


## Returns whether [param text] fits the field for its type. A direction may be a single angle, and
## any value may be mistyped. Such text is shown as it is.
static func _fits_field(info: Dictionary, text: String) -> bool:
	var count: int = ValueField.COUNTS.get(info.type, 0)
	return count < 2 or text.is_empty() or text.split_floats(" ", false).size() == count


func _add_row(key: String, info: Dictionary) -> void:
	var label := PanelParts.make_label(key)
	label.tooltip_text = "%s\n%s" % [key, info.help] if info.get("help") else key
	var field := ValueField.new(info)
	field.committed.connect(_commit.bind(key, _entities))
	field.part_changed.connect(_change_part.bind(key, field.count, _entities))
	field.drag_started.connect(editor.begin_step.bind("Set " + key))
	field.drag_ended.connect(editor.end_step)
	if key == "classname":
		field.text_field.choices = _classnames
	elif field.text_field and (info.get("mark") == "target" or key in ["target", "killtarget"]):
		field.text_field.choices = Wiring.get_targets.bind(state.map)
	elif info.get("hint", PROPERTY_HINT_NONE) in FILE_HINTS:
		field.add_child(PanelParts.make_button("...", _browse.bind(key)))
	var erase := PanelParts.make_button("", _commit.bind(null, key, _entities))
	erase.icon = get_theme_icon(&"close", &"TabBar")
	erase.theme_type_variation = &"QuietButton"
	erase.tooltip_text = "Back to the default" if info else "Remove the key"
	_rows[key] = [label, field, erase]
	for control: Control in _rows[key]:
		_grid.add_child(control)


func _show(key: String) -> void:
	var field: ValueField = _rows[key][1]
	var text := _entities[0].get_property_text(key)
	var value: Variant = text if field.text_field else _entities[0].get_property(key)
	var numbers := _numbers(text, field.count)
	var is_set := false
	for entity in _entities:
		is_set = is_set or entity.has_property(key)
		var entity_text := entity.get_property_text(key)
		if entity_text != text:
			value = null
			var others := _numbers(entity_text, field.count)
			for index in field.count:
				numbers[index] = numbers[index] if others[index] == numbers[index] else NAN
	field.show_value(numbers if field.count > 1 or (field.count and value != null) else value)
	(_rows[key][0] as Label).modulate = Color.WHITE if is_set else DIM_COLOR
	# A dimmed colour would be another colour.
	field.modulate.a = 1.0 if is_set or value is Color else 0.6
	(_rows[key][2] as Button).disabled = not is_set or key == "classname"


static func _numbers(text: String, count: int) -> PackedFloat64Array:
	var numbers := text.split_floats(" ", false)
	numbers.resize(count)
	return numbers


static func _format_numbers(numbers: PackedFloat64Array) -> String:
	var format := func(number: float) -> String: return String.num(number, 6).trim_suffix(".0")
	return " ".join(Array(numbers).map(format))


## Changes one number or flag of a key, and leaves each entity's others. [param count] is 0 for
## flags.
func _change_part(
	change: Callable, key: String, count: int, entities: Array[HammeriteEntity]
) -> void:
	var values := {}
	for entity in entities:
		if count:
			var numbers: PackedFloat64Array = change.call(
				_numbers(entity.get_property_text(key), count)
			)
			values[entity] = _format_numbers(numbers)
		else:
			values[entity] = change.call(entity.get_property(key))
	editor.set_entities_property(key, values)
	_fill_again()


## Takes the entities as an argument, because the selection may have changed while the field had the
## focus.
func _commit(value: Variant, key: String, entities: Array[HammeriteEntity]) -> void:
	if value is PackedFloat64Array:
		value = _format_numbers(value as PackedFloat64Array)
	if key.to_lower() == "targetname":
		editor.rename_entities(entities, "" if value == null else str(value))
	else:
		state.run_on(entities, editor.set_selection_property.bind(key, value))
	_fill_again()


## A field whose text was refused has to show the old value.
func _fill_again() -> void:
	_world_shown = []
	mark_stale()


func _add_key(key: String) -> void:
	_new_key.clear()
	_new_key.release_focus()
	key = key.strip_edges()
	if key and not _entities[0].has_property(key):
		_commit(_entities[0].get_property_text(key), key, _entities)
	_refresh()
	if key in _rows and (_rows[key][1] as ValueField).text_field:
		(_rows[key][1] as ValueField).text_field.line.grab_focus()


func _classnames() -> Array:
	var is_brush := _entities[0].get_brush_count() > 0
	var names := []
	for type in HammeriteEntityTypes.get_types():
		if type.is_brush() == is_brush:
			names.append(type.classname)
	return names


func _browse(key: String) -> void:
	_browsed_key = key
	_browser.popup_centered_ratio(0.6)
