extends HammeriteEditorPanel
## The texture browser. It marks the textures that are in use, are tools or are missing.

const PanelParts := preload("panel_parts.gd")
const CompletionField := preload("completion_field.gd")
const Lists := preload("lists.gd")

const THUMBNAILS_PER_FRAME := 24
const USED_COLOR := Color(1.0, 0.8, 0.45)
## The colour of the tag on a texture of each kind that has one.
const TAG_COLORS: Dictionary[String, Color] = {
	"tool": Color(0.55, 0.3, 0.7), "sky": Color(0.2, 0.45, 0.7), "missing": Color(0.75, 0.2, 0.2)
}

var _thumbnails: Dictionary[String, Texture2D] = {}
var _kinds: Dictionary[String, String] = {}
var _names := PackedStringArray()
## The names of the textures that the map uses, in lower case.
var _used := PackedStringArray()
var _is_edited := true
var _map: HammeriteMap
var _blank := Lists.make_blank_picture()

@onready var _search: LineEdit = %Search
@onready var _only_used: CheckBox = %OnlyUsed
@onready var _list: ItemList = %List
@onready var _tags: Control = %Tags
@onready var _replacement: ConfirmationDialog = %Replacement
@onready var _old: CompletionField = %Old
@onready var _new: CompletionField = %New


func _process(delta: float) -> void:
	super(delta)
	if state and is_visible_in_tree() and _list.item_count:
		_load_in_sight()


func _setup() -> void:
	_list.fixed_icon_size = Vector2i.ONE * Lists.PICTURE_SIZE
	_search.text_changed.connect(_fill.unbind(1))
	_search.text_submitted.connect(_use_typed)
	_only_used.toggled.connect(_fill.unbind(1))
	_list.item_clicked.connect(_on_item_clicked)
	_list.draw.connect(_tags.queue_redraw)
	_tags.draw.connect(_draw_tags)
	state.changed.connect(_show_chosen)
	editor.edited.connect(func() -> void: _is_edited = true)
	visibility_changed.connect(func() -> void: _names.clear())
	visibility_changed.connect(mark_stale)
	(%SelectFaces as Button).pressed.connect(state.perform.bind(&"select_texture"))
	(%Replace as Button).pressed.connect(_ask_to_replace)
	_old.choices = editor.get_texture_names.bind(true)
	_new.choices = editor.get_texture_names
	_replacement.register_text_enter(_new.line)
	_replacement.confirmed.connect(
		func() -> void: editor.replace_texture(_old.line.text, _new.line.text)
	)
	var replace := HammeriteEditorAction.new(
		&"replace_texture", "Replace a texture...", _ask_to_replace
	)
	state.actions.add("Brush", replace)


func _refresh() -> void:
	if _map != state.map:
		_map = state.map
		_thumbnails.clear()
		_kinds.clear()
		_names.clear()
	if not _is_edited and _names:
		return
	_is_edited = false
	var used_names := editor.get_texture_names(true)
	var used := PackedStringArray(
		Array(used_names).map(func(it: String) -> String: return it.to_lower())
	)
	if _names.is_empty() or used != _used:
		_used = used
		if _names.is_empty() or not Array(used_names).all(_names.has):
			_names = editor.get_texture_names()
		_fill()


func _fill() -> void:
	_list.clear()
	for texture in _names:
		var is_used := texture.to_lower() in _used
		if PanelParts.matches(texture, _search.text) and (is_used or not _only_used.button_pressed):
			var index := _list.add_item(
				texture.get_file(), _thumbnails.get(texture, _blank) as Texture2D
			)
			_list.set_item_tooltip(index, texture + (" (in use)" if is_used else ""))
			_list.set_item_metadata(index, texture)
			if is_used:
				_list.set_item_custom_fg_color(index, USED_COLOR)
	_show_chosen()


func _show_chosen() -> void:
	(%Title as Label).text = state.texture
	_list.deselect_all()
	for index in _list.item_count:
		if state.texture.nocasecmp_to(_list.get_item_metadata(index) as String) == 0:
			_list.select(index)


func _load_in_sight() -> void:
	var wanted: Dictionary[String, int] = {}
	for index in Lists.get_items_in_sight(_list):
		var texture: String = _list.get_item_metadata(index)
		if texture not in _thumbnails and wanted.size() < THUMBNAILS_PER_FRAME:
			wanted[texture] = index
	if wanted.is_empty():
		return
	var descriptions := editor.describe_textures(wanted.keys())
	for index in descriptions.size():
		var texture: String = wanted.keys()[index]
		_kinds[texture] = descriptions[index].kind
		_thumbnails[texture] = Lists.shrink(descriptions[index].image as Texture2D)
		_list.set_item_icon(wanted[texture], _thumbnails[texture])


func _draw_tags() -> void:
	var font := get_theme_default_font()
	for index in Lists.get_items_in_sight(_list):
		var kind: String = _kinds.get(_list.get_item_metadata(index), "")
		if kind in TAG_COLORS:
			var item := _list.get_item_rect(index, false)
			var top := item.position.y - _list.get_v_scroll_bar().value + Lists.PICTURE_SIZE - 12
			var tag := Rect2(
				item.get_center().x - Lists.PICTURE_SIZE / 2.0, top, Lists.PICTURE_SIZE, 15
			)
			_tags.draw_rect(tag, TAG_COLORS[kind])
			var start := tag.position + Vector2(0, 11)
			_tags.draw_string(font, start, kind, HORIZONTAL_ALIGNMENT_CENTER, tag.size.x, 11)


## The right button only chooses the texture, and leaves the selection as it is.
func _on_item_clicked(index: int, _at: Vector2, button: int) -> void:
	if button == MOUSE_BUTTON_LEFT:
		_use(_list.get_item_metadata(index) as String)
	elif button == MOUSE_BUTTON_RIGHT:
		state.set_option(&"texture", _list.get_item_metadata(index))


## Uses the first texture that matches. If none does, the text is used as the name of a texture that
## has no image yet.
func _use_typed(text: String) -> void:
	_search.release_focus()
	if text.strip_edges():
		var is_new := _list.item_count == 0 or text.strip_edges() in _names
		_use(text.strip_edges() if is_new else _list.get_item_metadata(0) as String)


func _use(texture: String) -> void:
	state.set_option(&"texture", texture)
	if state.has_selected_faces() or editor.get_selected_brushes() or editor.get_selected_patches():
		editor.paint_selection(texture)


func _ask_to_replace() -> void:
	_replacement.title = "Replace a texture in the " + ("selection" if state.selection else "map")
	_old.show_text(state.texture)
	_new.show_text("")
	_replacement.popup_centered(Vector2i(380, 0))
	_new.line.grab_focus()
