extends RefCounted
## What the built-in panels share. In their base class, these would take names from a game's panels.


static func free_children(box: Node) -> void:
	for child: Control in box.get_children():
		child.hide()
		child.queue_free()


static func make_button(text: String, pressed: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(pressed)
	return button


static func make_label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.tooltip_text = text
	label.mouse_filter = Control.MOUSE_FILTER_PASS
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.custom_minimum_size.x = 104
	return label


## Returns whether [param text] contains each word of [param search].
static func matches(text: String, search: String) -> bool:
	return Array(search.split(" ", false)).all(text.containsn)
