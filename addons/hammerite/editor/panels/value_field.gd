extends HBoxContainer
## Edits one value, with the control that suits its type.

## Emitted with text, a bool, a colour, an integer, or one number in a [PackedFloat64Array].
signal committed(value: Variant)
## Emitted when one number or one flag has changed. [param change] takes an old value, and returns
## it with that part changed.
signal part_changed(change: Callable)
## Emitted when the colour picker opens. Many values may be committed before [signal drag_ended].
signal drag_started
signal drag_ended

const CompletionField := preload("completion_field.gd")

const COUNTS: Dictionary[Variant.Type, int] = {
	TYPE_INT: 1,
	TYPE_FLOAT: 1,
	TYPE_VECTOR2: 2,
	TYPE_VECTOR2I: 2,
	TYPE_VECTOR3: 3,
	TYPE_VECTOR3I: 3,
	TYPE_VECTOR4: 4,
}

## The field for a value that is shown as text, or null.
var text_field: CompletionField
## How many numbers the field has a box for.
var count := 0

var _show: Callable


## [param info] comes from [method HammeriteEntityType.get_property_info]. It is empty for plain
## text.
func _init(info := {}) -> void:
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	add_theme_constant_override(&"separation", 2)
	var type: Variant.Type = info.get("type", TYPE_STRING)
	var hint: PropertyHint = info.get("hint", PROPERTY_HINT_NONE)
	var hints: PackedStringArray = (info.get("hint_string", "") as String).split(",", false)
	if type == TYPE_BOOL:
		_add_check_box()
	elif type == TYPE_COLOR:
		_add_color_picker()
	elif hint == PROPERTY_HINT_ENUM and type != TYPE_FLOAT:
		_add_choice(hints, type == TYPE_INT)
	elif hint == PROPERTY_HINT_FLAGS and type == TYPE_INT:
		_add_flags(hints)
	elif type in COUNTS:
		var is_ranged: bool = hint == PROPERTY_HINT_RANGE and not info.get("mark")
		_add_numbers(type, hints if is_ranged else PackedStringArray())
	else:
		_add_text_field()


## Pass null if the selected entities have different values, or NAN for one number that differs.
func show_value(value: Variant) -> void:
	_show.call(value)


func _add(control: Control) -> void:
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	add_child(control)


func _add_text_field() -> void:
	text_field = CompletionField.new()
	text_field.committed.connect(committed.emit)
	_show = func(value: Variant) -> void:
		text_field.show_text("" if value == null else str(value))
		text_field.line.placeholder_text = "mixed" if value == null else ""
	_add(text_field)


func _add_check_box() -> void:
	var box := CheckBox.new()
	box.focus_mode = Control.FOCUS_NONE
	box.toggled.connect(committed.emit)
	_show = func(value: Variant) -> void:
		box.set_pressed_no_signal(value == true)
		box.text = "mixed" if value == null else ""
	_add(box)


func _add_color_picker() -> void:
	var button := ColorPickerButton.new()
	button.custom_minimum_size.y = 24
	button.edit_alpha = false
	var follow_popup := func() -> void:
		(drag_started if button.get_popup().visible else drag_ended).emit()
	button.picker_created.connect(
		func() -> void: button.get_popup().visibility_changed.connect(follow_popup)
	)
	# Round to eight bits a channel, as a map stores it.
	button.color_changed.connect(
		func(color: Color) -> void: committed.emit(Color.hex(color.to_rgba32()))
	)
	_show = func(value: Variant) -> void:
		button.color = Color.TRANSPARENT if value == null else value
	_add(button)


## Returns the number of each name in a hint string such as `A,B:4,C`.
static func _parse_enum_hint(hints: PackedStringArray, is_flags: bool) -> Dictionary[String, int]:
	var numbers: Dictionary[String, int] = {}
	var next := 0
	for index in hints.size():
		var parts := hints[index].split(":")
		next = parts[1].to_int() if parts.size() > 1 else (1 << index if is_flags else next)
		numbers[parts[0].strip_edges()] = next
		next += 1
	return numbers


func _add_choice(hints: PackedStringArray, is_numbered: bool) -> void:
	var button := OptionButton.new()
	var numbers := _parse_enum_hint(hints, false)
	var values: Array = [] + (numbers.values() if is_numbered else numbers.keys())
	for title in numbers:
		button.add_item(title)
	button.fit_to_longest_item = false
	button.clip_text = true
	button.focus_mode = Control.FOCUS_NONE
	button.item_selected.connect(func(index: int) -> void: committed.emit(values[index]))
	_show = func(value: Variant) -> void:
		button.select(values.find(value))
		if button.selected < 0:
			button.text = "mixed" if value == null else str(value)
	_add(button)


func _add_flags(hints: PackedStringArray) -> void:
	var column := VBoxContainer.new()
	var bits := _parse_enum_hint(hints, true)
	for title in bits:
		var box := CheckBox.new()
		box.text = title
		box.clip_text = true
		box.focus_mode = Control.FOCUS_NONE
		box.toggled.connect(
			func(is_on: bool) -> void: part_changed.emit(_flag.bind(bits[title], is_on))
		)
		column.add_child(box)
	_show = func(value: Variant) -> void:
		for box: CheckBox in column.get_children():
			box.set_pressed_no_signal(value != null and value & bits[box.text] != 0)
	_add(column)


static func _flag(flags: int, bit: int, is_on: bool) -> int:
	return flags | bit if is_on else flags & ~bit


func _add_numbers(type: Variant.Type, hints: PackedStringArray) -> void:
	count = COUNTS[type]
	var lines: Array[LineEdit] = []
	if count == 1:
		_add_spin_box(type == TYPE_INT, hints)
		return
	for index in count:
		var line := LineEdit.new()
		line.select_all_on_focus = true
		line.tooltip_text = "XYZW"[index]
		line.add_theme_constant_override(&"minimum_character_width", 2)
		line.text_submitted.connect(line.release_focus.unbind(1))
		line.focus_exited.connect(_commit_number.bind(line, index))
		lines.append(line)
		_add(line)
	_show = func(value: Variant) -> void:
		for index in count:
			var number: float = NAN if value == null else value[index]
			if not lines[index].has_focus():
				lines[index].text = (
					"" if is_nan(number) else String.num(number, 4).trim_suffix(".0")
				)
				lines[index].placeholder_text = "mixed" if is_nan(number) else ""
				lines[index].set_meta(&"shown", lines[index].text)


## Restores the old text if the new text is not a number.
func _commit_number(line: LineEdit, index: int) -> void:
	var text := line.text.strip_edges()
	var change := func(numbers: PackedFloat64Array) -> PackedFloat64Array:
		var changed := numbers.duplicate()
		changed[index] = text.to_float()
		return changed
	if text.is_valid_float() and text != line.get_meta(&"shown", ""):
		part_changed.emit(change)
	else:
		line.text = line.get_meta(&"shown", "")


func _add_spin_box(is_integer: bool, hints: PackedStringArray) -> void:
	var box := SpinBox.new()
	var is_ranged := hints.size() >= 2
	box.step = 1.0 if is_integer else 0.001
	box.custom_arrow_step = 1.0
	box.allow_lesser = not is_ranged or "or_less" in hints
	box.allow_greater = not is_ranged or "or_greater" in hints
	box.select_all_on_focus = true
	if is_ranged:
		box.min_value = hints[0].to_float()
		box.max_value = hints[1].to_float()
		box.custom_arrow_step = 1.0 if is_integer or box.max_value - box.min_value > 10 else 0.1
	box.value_changed.connect(
		func(number: float) -> void: committed.emit(PackedFloat64Array([number]))
	)
	# Mixed values show as 0, so typing 0 does not emit value_changed.
	var unify := func(_text: String) -> void:
		if box.suffix and box.value == 0.0:
			committed.emit(PackedFloat64Array([0.0]))
	box.get_line_edit().text_submitted.connect(unify, CONNECT_DEFERRED)
	box.get_line_edit().text_submitted.connect(
		box.get_line_edit().release_focus.unbind(1), CONNECT_DEFERRED
	)
	_show = func(value: Variant) -> void:
		box.suffix = "(mixed)" if value == null else ""
		if not box.get_line_edit().has_focus():
			box.set_value_no_signal(0.0 if value == null else value[0])
	_add(box)
