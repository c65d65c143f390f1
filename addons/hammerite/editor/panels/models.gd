extends HammeriteEditorPanel
## Lists the game's scenes and models with their pictures. A click places one as a `prop_model`.

const PanelParts := preload("panel_parts.gd")
const Lists := preload("lists.gd")
const ModelPreview := preload("model_preview.gd")

const EXTENSIONS: Array[String] = ["tscn", "scn", "glb", "gltf", "blend", "fbx", "dae"]
const CLASSNAME := "prop_model"

var _folders := PackedStringArray()
var _paths := PackedStringArray()
var _pictures: Dictionary[String, Texture2D] = {}
var _boxes: Dictionary[String, AABB] = {}
var _blank := Lists.make_blank_picture()
var _is_loading := false

@onready var _search: LineEdit = %Search
@onready var _list: ItemList = %List
@onready var _preview: ModelPreview = $Preview


func _process(delta: float) -> void:
	super(delta)
	if state and is_visible_in_tree() and not _is_loading:
		for index in Lists.get_items_in_sight(_list):
			if _list.get_item_metadata(index) not in _boxes:
				_load(_list.get_item_metadata(index) as String)
				break


func _setup() -> void:
	_list.fixed_icon_size = Vector2i.ONE * Lists.PICTURE_SIZE
	_search.text_changed.connect(_fill.unbind(1))
	Lists.on_left_click(_list, _choose)


## Only a trusted map may place a scene that is outside the settings' `shared_dirs`.
func _refresh() -> void:
	var folders := editor.map_3d.settings.shared_dirs
	if state.map.trusted:
		folders = PackedStringArray(["res://"]) + folders
	(%Hint as Control).visible = not state.map.trusted
	if folders != _folders:
		_folders = folders
		_paths.clear()
		for folder in folders:
			_add_paths_in(folder, folder == "res://")
		_fill()


func _add_paths_in(folder: String, skips_addons: bool) -> void:
	for entry in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		if entry.ends_with("/"):
			if not (skips_addons and entry == "addons/"):
				_add_paths_in(path.trim_suffix("/"), false)
		elif entry.get_extension().to_lower() in EXTENSIONS and path not in _paths:
			_paths.append(path)


func _fill() -> void:
	_list.clear()
	for path in _paths:
		var is_placeable := path in _pictures or path not in _boxes
		if is_placeable and PanelParts.matches(path, _search.text):
			var picture: Texture2D = _pictures.get(path, _blank)
			var index := _list.add_item(path.get_file().get_basename(), picture)
			_list.set_item_tooltip(index, path)
			_list.set_item_metadata(index, path)


## A scene that cannot be placed leaves the list.
func _load(path: String) -> void:
	_is_loading = true
	var is_placeable := _preview.show_scene(path)
	_boxes[path] = _preview.bounds
	if is_placeable:
		_pictures[path] = _blank
		var picture := await _preview.take_picture()
		_pictures[path] = picture if picture else _blank
	_is_loading = false
	_fill()


func _choose(index: int) -> void:
	var path: String = _list.get_item_metadata(index)
	if path in _pictures:
		state.begin_placing(_boxes[path], _place.bind(path))


func _place(at: Vector3, path: String) -> void:
	editor.begin_step("Add model")
	if editor.create_entity(CLASSNAME, at) and not editor.set_selection_property("model", path):
		editor.rewind_step()
	editor.end_step()
