extends "panel.gd"
## The texture browser, and the buttons that align a texture on the selection.

## In pixels.
const THUMBNAIL_SIZE := 64
const THUMBNAILS_PER_FRAME := 24

var _thumbnails: Dictionary[String, Texture2D] = {}
var _names := PackedStringArray()
var _map: HammeriteMap
var _blank := _make_thumbnail(null)

@onready var _search: LineEdit = %Search
@onready var _only_used: CheckBox = %OnlyUsed
@onready var _list: ItemList = %List


func _process(delta: float) -> void:
	super(delta)
	if state and is_visible_in_tree() and _list.item_count:
		_load_visible()


func _setup() -> void:
	_list.fixed_icon_size = Vector2i(THUMBNAIL_SIZE, THUMBNAIL_SIZE)
	_search.text_changed.connect(_fill.unbind(1))
	_search.text_submitted.connect(_use_typed)
	_only_used.toggled.connect(_collect_names.unbind(1))
	_list.item_clicked.connect(_choose.unbind(2))
	state.changed.connect(mark_stale)
	visibility_changed.connect(func() -> void: _names.clear())
	visibility_changed.connect(mark_stale)
	var shift := func(direction: Vector2) -> void:
		editor.shift_texture(direction * state.grid_units)
	var turn := func(rotation_sign: int) -> void:
		editor.rotate_texture(deg_to_rad((%Angle as SpinBox).value) * rotation_sign)
	var buttons: Dictionary[String, Callable] = {
		"Left": shift.bind(Vector2.RIGHT),
		"Right": shift.bind(Vector2.LEFT),
		"Up": shift.bind(Vector2.DOWN),
		"Down": shift.bind(Vector2.UP),
		"Half": editor.scale_texture.bind(Vector2(0.5, 0.5)),
		"Double": editor.scale_texture.bind(Vector2(2, 2)),
		"FlipU": editor.scale_texture.bind(Vector2(-1, 1)),
		"FlipV": editor.scale_texture.bind(Vector2(1, -1)),
		"TurnLeft": turn.bind(1),
		"TurnRight": turn.bind(-1),
		"Fit": _fit,
		"Reset": editor.reset_texture,
	}
	for button in buttons:
		(get_node("%" + button) as Button).pressed.connect(buttons[button])


func _refresh() -> void:
	if _map != state.map:
		_map = state.map
		_thumbnails.clear()
		_names.clear()
	if _names.is_empty():
		_collect_names()
	_mark_chosen()
	var face: HammeriteFace = state.selection[0] as HammeriteFace if state.selection else null
	var text := "Painting with " + state.texture
	if face:
		var numbers := [face.uv.origin.x, face.uv.origin.y, face.uv.x.length(), face.uv.y.length()]
		text = (
			"%s: offset %s %s, scale %s %s"
			% ([face.texture] + numbers.map(EditorState.format_number))
		)
	(%Title as Label).text = text


func _fit() -> void:
	editor.fit_texture(Vector2((%Across as SpinBox).value, (%Along as SpinBox).value))


func _collect_names() -> void:
	_names = editor.get_texture_names(_only_used.button_pressed)
	_fill()


func _fill() -> void:
	_list.clear()
	for texture in _names:
		if _matches(texture, _search.text):
			var index := _list.add_item(
				texture.get_file(), _thumbnails.get(texture, _blank) as Texture2D
			)
			_list.set_item_tooltip(index, texture)
			_list.set_item_metadata(index, texture)
	_mark_chosen()


func _mark_chosen() -> void:
	_list.deselect_all()
	for index in _list.item_count:
		if state.texture.nocasecmp_to(_list.get_item_metadata(index) as String) == 0:
			_list.select(index)


func _load_visible() -> void:
	var wanted: Dictionary[String, int] = {}
	var bottom := _list.get_v_scroll_bar().value + _list.size.y
	for index in range(maxi(_list.get_item_at_position(Vector2.ZERO), 0), _list.item_count):
		if wanted.size() == THUMBNAILS_PER_FRAME or _list.get_item_rect(index).position.y > bottom:
			break
		var texture: String = _list.get_item_metadata(index)
		if texture not in _thumbnails:
			wanted[texture] = index
	if wanted.is_empty():
		return
	var images := editor.load_texture_images(wanted.keys())
	for index in images.size():
		var texture: String = wanted.keys()[index]
		_thumbnails[texture] = _make_thumbnail(images[index]) if images[index] else _blank
		_list.set_item_icon(wanted[texture], _thumbnails[texture])


## Makes a small copy, so that a thousand large textures need not stay in memory.
static func _make_thumbnail(texture: Texture2D) -> Texture2D:
	if texture is AnimatedTexture:
		texture = (texture as AnimatedTexture).get_frame_texture(0)
	var image := texture.get_image() if texture else null
	if image == null or image.is_empty():
		image = Image.create_empty(THUMBNAIL_SIZE, THUMBNAIL_SIZE, false, Image.FORMAT_RGB8)
		image.fill(Color(0.24, 0.22, 0.28))
	image = image.duplicate()
	if image.is_compressed() and image.decompress() != OK:
		return texture
	var fitted := (
		Vector2(image.get_size()) * THUMBNAIL_SIZE / maxi(image.get_width(), image.get_height())
	)
	image.resize(ceili(fitted.x), ceili(fitted.y), Image.INTERPOLATE_TRILINEAR)
	return ImageTexture.create_from_image(image)


func _choose(index: int) -> void:
	_use(_list.get_item_metadata(index) as String)


## Uses the first texture that matches. If none does, the text is used as the name of a texture that
## has no image yet.
func _use_typed(text: String) -> void:
	_search.release_focus()
	if text.strip_edges():
		var is_new := _list.item_count == 0 or text.strip_edges() in _names
		_use(text.strip_edges() if is_new else _list.get_item_metadata(0) as String)


func _use(texture: String) -> void:
	state.set_option(&"texture", texture)
	var has_faces := func(it: Object) -> bool: return it is HammeriteFace or it is HammeritePatch
	if state.selection.any(has_faces) or not editor.get_selected_brushes().is_empty():
		editor.paint_selection(texture)
