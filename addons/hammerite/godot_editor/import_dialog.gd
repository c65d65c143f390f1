@tool
extends ConfirmationDialog
## Asks how to import from func_godot, does so, and shows what could not be carried over.

# The plugin starts before a new project knows its global classes.
const Importer := preload("../func_godot/importer.gd")

const TITLE := "Import from func_godot"

var _importer := Importer.new()
var _folder := LineEdit.new()
var _replaces := CheckBox.new()
var _overwrites := CheckBox.new()
var _report := AcceptDialog.new()
var _report_text := RichTextLabel.new()


func _init() -> void:
	title = TITLE
	ok_button_text = "Import"
	var label := Label.new()
	label.text = "Writes Hammerite's settings, and a type for each entity class, into this folder."
	_folder.text = _importer.output_dir
	_overwrites.text = "Overwrite the files of an earlier import"
	var box := VBoxContainer.new()
	for part: Control in [label, _folder, _replaces, _overwrites]:
		box.add_child(part)
	add_child(box)
	_report.title = TITLE
	_report_text.selection_enabled = true
	_report.add_child(_report_text)
	confirmed.connect(_import)


func _exit_tree() -> void:
	_report.queue_free()


func ask() -> void:
	var scenes := _importer.find_scenes()
	_replaces.text = (
		"Replace each FuncGodotMap in the scenes (%d), and keep a .bak of each" % scenes.size()
	)
	_replaces.tooltip_text = "\n".join(scenes)
	_replaces.disabled = scenes.is_empty()
	popup_centered()


func _import() -> void:
	_importer.output_dir = _folder.text.strip_edges()
	_importer.replaces_maps = _replaces.button_pressed and not _replaces.disabled
	_importer.overwrites = _overwrites.button_pressed
	# The importer reads the scenes from their files.
	if _importer.replaces_maps:
		EditorInterface.save_all_scenes()
	_importer.run()
	EditorInterface.get_resource_filesystem().scan()
	for path in EditorInterface.get_open_scenes():
		if path in _importer.written:
			EditorInterface.reload_scene_from_path(path)
	var lines := PackedStringArray(["%d files have been written." % _importer.written.size()])
	_report_text.text = "\n\n".join(lines + _importer.warnings)
	if _report.get_parent() == null:
		add_sibling(_report)
	_report.popup_centered(Vector2(720, 420) * EditorInterface.get_editor_scale())
