extends HBoxContainer
## A text field that completes what is typed, and has a menu of its choices.

signal committed(text: String)

const MAX_LISTED := 200

## Returns the choices, as an array of strings. It is called only when they are needed.
var choices: Callable:
	set(source):
		choices = source
		_menu.visible = source.is_valid()
var line := LineEdit.new()

var _menu := MenuButton.new()
var _typed := ""


func _init() -> void:
	add_theme_constant_override(&"separation", 1)
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	line.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	line.select_all_on_focus = true
	line.text_changed.connect(_complete)
	line.text_submitted.connect(line.release_focus.unbind(1))
	line.focus_exited.connect(_commit)
	_menu.visible = false
	_menu.flat = false
	_menu.theme_type_variation = &"SmallButton"
	_menu.about_to_popup.connect(_list)
	_menu.get_popup().index_pressed.connect(_choose)
	_menu.get_popup().max_size.y = 420
	add_child(line)
	add_child(_menu)


func _ready() -> void:
	_menu.icon = get_theme_icon(&"arrow", &"OptionButton")


func show_text(text: String) -> void:
	if not line.has_focus():
		line.text = text
		line.set_meta(&"shown", text)
		_typed = ""


func _commit() -> void:
	_typed = ""
	if line.text != line.get_meta(&"shown", ""):
		line.set_meta(&"shown", line.text)
		committed.emit(line.text)


func _complete(text: String) -> void:
	var has_grown := (
		not _typed.to_lower().begins_with(text.to_lower()) and line.caret_column == text.length()
	)
	_typed = text
	for choice: String in choices.call() if has_grown and choices else []:
		if choice.to_lower().begins_with(text.to_lower()):
			line.text = text + choice.substr(text.length())
			line.caret_column = line.text.length()
			line.select(text.length())
			return


func _list() -> void:
	var popup := _menu.get_popup()
	popup.clear()
	for choice: String in choices.call().slice(0, MAX_LISTED):
		popup.add_item(choice)


func _choose(index: int) -> void:
	line.text = _menu.get_popup().get_item_text(index)
	_commit()
