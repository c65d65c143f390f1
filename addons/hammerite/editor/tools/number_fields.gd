extends HBoxContainer
## A label, and a box for each of some numbers that a tool takes. An empty box has a default.

## Emitted when Enter is pressed in one of the boxes.
signal submitted

## In pixels.
const WIDTH := 52

## The number that each box stands for while it is empty.
var defaults := Vector3.ZERO:
	set(numbers):
		defaults = numbers
		for index in _lines.size():
			_lines[index].placeholder_text = HammeriteEditorState.format_number(numbers[index])

var _lines: Array[LineEdit] = []


## [param count] is 1, or 3 for the map's X, Y and Z.
func _init(title: String, count: int, default := 0.0) -> void:
	name = title
	add_theme_constant_override(&"separation", 3)
	var label := Label.new()
	label.text = title
	label.theme_type_variation = &"Dim"
	add_child(label)
	for index in count:
		var line := LineEdit.new()
		line.custom_minimum_size.x = WIDTH
		line.select_all_on_focus = true
		line.tooltip_text = "XYZ"[index] if count > 1 else ""
		line.text_submitted.connect(_submit.bind(line).unbind(1))
		_lines.append(line)
		add_child(line)
	defaults = Vector3.ONE * default


## A box whose text is not a number gives NAN, which every command refuses.
func get_numbers() -> Vector3:
	var numbers := defaults
	for index in _lines.size():
		var text := _lines[index].text.strip_edges().replace(",", ".")
		if text:
			numbers[index] = text.to_float() if text.is_valid_float() else NAN
	return numbers


func set_numbers(numbers: Vector3) -> void:
	for index in _lines.size():
		_lines[index].text = HammeriteEditorState.format_number(numbers[index])


func clear() -> void:
	for line in _lines:
		line.clear()


func start_typing() -> void:
	_lines[0].grab_focus()


## Adds a button that does what Enter does.
func add_button(text: String) -> void:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(submitted.emit)
	add_child(button)


func _submit(line: LineEdit) -> void:
	line.release_focus()
	submitted.emit()
