extends HammeriteEditorPanel
## Lists, saves and places prefabs. A set of prefabs is a `.hprefabs` file in the editor's
## `maps_dir`.

const Lists := preload("lists.gd")

const DEFAULT_SET := "prefabs"

var _set: HammeritePrefabSet
var _path := ""

@onready var _sets: HBoxContainer = %Set
@onready var _list: ItemList = %List
@onready var _name: LineEdit = %Name


func _setup() -> void:
	_sets.set(&"choices", _set_names)
	_sets.call(&"show_text", DEFAULT_SET)
	_sets.connect(&"committed", _open)
	_list.item_selected.connect(_choose)
	Lists.on_left_click(_list, _choose)
	_name.text_submitted.connect(_ask_to_save.unbind(1))
	(%Save as Button).pressed.connect(_ask_to_save)
	(%Remove as Button).pressed.connect(_ask_to_remove)
	visibility_changed.connect(_on_visibility_changed)


func _on_visibility_changed() -> void:
	if _path and is_visible_in_tree():
		_read()


func _refresh() -> void:
	if _path.is_empty():
		_open(DEFAULT_SET)
	(%Save as Button).disabled = _set == null or state.selection.is_empty()


func _set_names() -> Array:
	var files := (
		Array(DirAccess.get_files_at(editor.maps_dir))
		if DirAccess.dir_exists_absolute(editor.maps_dir)
		else []
	)
	var is_set := func(file: String) -> bool:
		return file.get_extension().to_lower() == HammeriteDataFile.PREFAB_SET_EXTENSION
	return files.filter(is_set).map(func(file: String) -> String: return file.get_basename())


## A file that cannot be read is left unchanged, and no prefab can be saved to it.
func _open(set_name: String) -> void:
	var file := set_name.validate_filename() if set_name.strip_edges() else DEFAULT_SET
	_path = editor.maps_dir.path_join("%s.%s" % [file, HammeriteDataFile.PREFAB_SET_EXTENSION])
	_read()


## Another editor may share the folder, so the file is read again before each change.
func _read() -> void:
	_set = HammeritePrefabSet.new()
	if FileAccess.file_exists(_path):
		var report := HammeriteDataFile.read_report(_path)
		_set = report.resource as HammeritePrefabSet
		if _set == null:
			state.post_message(
				report.error if report.error else "%s holds no prefabs" % _path, true
			)
	_fill()


func _fill() -> void:
	_list.clear()
	for prefab in _set.get_prefab_names() if _set else PackedStringArray():
		_list.add_item(prefab)
	(%Remove as Button).disabled = true
	mark_stale()


func _ask(question: String, action: Callable) -> void:
	var dialog: ConfirmationDialog = %Question
	for link: Dictionary in dialog.confirmed.get_connections():
		dialog.confirmed.disconnect(link.callable as Callable)
	dialog.confirmed.connect(action)
	dialog.dialog_text = question
	dialog.popup_centered()


func _ask_to_save() -> void:
	var prefab := _name.text.strip_edges()
	_read()
	if _set and _set.has_prefab(prefab):
		_ask('Replace the prefab "%s"?' % prefab, _save.bind(prefab))
	else:
		_save(prefab)


func _save(prefab: String) -> void:
	_read()
	if editor.save_prefab(_set, prefab):
		_name.clear()
		_name.release_focus()
		_write()


func _ask_to_remove() -> void:
	var prefab := _list.get_item_text(_list.get_selected_items()[0])
	var remove := func() -> void:
		state.set_option(&"tool_name", &"select")
		_read()
		if _set:
			_set.remove_prefab(prefab)
			_write()
	_ask('Remove the prefab "%s" from its file?' % prefab, remove)


func _write() -> void:
	DirAccess.make_dir_recursive_absolute(editor.maps_dir)
	var is_written := HammeriteDataFile.write(_set, _path, false, true) == OK
	state.post_message(
		"Saved " + _path if is_written else HammeriteDataFile.last_error, not is_written
	)
	_fill()


func _choose(index: int) -> void:
	var prefab := _list.get_item_text(index)
	var box := AABB()
	for object: Object in _set.get_prefab(prefab):
		if object.has_method(&"get_aabb"):
			var object_box: AABB = object.call(&"get_aabb")
			box = box.merge(object_box) if box.has_surface() else object_box
	(%Remove as Button).disabled = false
	state.begin_placing(AABB(Vector3.ZERO, box.size), _place.bind(_set, prefab))


func _place(at: Vector3, prefabs: HammeritePrefabSet, prefab: String) -> void:
	editor.place_prefab(prefabs, prefab, at)
