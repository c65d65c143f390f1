@tool
extends RichTextLabel
## Shows a level's last error or its warnings. A click on one leads to its place in the level.

const Picking := preload("picking.gd")

const _HEIGHT := 110

var _level: HammeriteMap3D
var _picking: Picking
var _lines := PackedStringArray()
## A message starts with its file and its line.
var _place := RegEx.create_from_string(r"^(.+?):([1-9]\d*): ")


func _init(level: HammeriteMap3D, picking: Picking) -> void:
	_level = level
	_picking = picking
	selection_enabled = true
	custom_minimum_size.y = _HEIGHT * EditorInterface.get_editor_scale()
	meta_clicked.connect(_go_to)


func refresh() -> void:
	var lines := PackedStringArray([_level.error]) if _level.error else _level.warnings
	visible = not lines.is_empty() and _level.map != null
	if lines == _lines:
		return
	_lines = lines
	var color := get_theme_color(&"error_color" if _level.error else &"warning_color", &"Editor")
	add_theme_color_override(&"default_color", color)
	clear()
	for line in lines:
		var place := _place.search(line)
		if place:
			push_meta([place.get_string(1), place.get_string(2).to_int()])
			add_text("%s:%s" % [place.get_string(1).get_file(), place.get_string(2)])
			pop()
		add_text((line.substr(place.get_end(2)) if place else line) + "\n")


## Picks the entity that holds the line, and looks at it or at its brush that does.
func _go_to(place: Variant) -> void:
	var found: HammeriteEntity = null
	var box := AABB()
	var nearest := 0
	for entity in _level.map.entities:
		var location := entity.get_location().rsplit(":", true, 1)
		if location[0] != place[0]:
			continue
		# TrenchBroom's groups hold brushes of the world, anywhere in the file.
		for part: Object in [entity] + Array(entity.brushes):
			var line := (
				(part as HammeriteBrush).get_line()
				if part is HammeriteBrush
				else location[1].to_int()
			)
			if line <= place[1] and line > nearest:
				nearest = line
				found = entity
				box = part.call(&"get_aabb")
	if found:
		_picking.pick(_level, found)
		_picking.look_at_box(box)
