## Helps the panels that show an [ItemList].

## In pixels.
const PICTURE_SIZE := 64
const BLANK_COLOR := Color(0.24, 0.22, 0.28)


## Has [param callable] called with the index of a clicked item. The list's own signal is emitted
## for the wheel too.
static func on_left_click(list: ItemList, callable: Callable) -> void:
	var on_click := func(index: int, _at: Vector2, button: int) -> void:
		if button == MOUSE_BUTTON_LEFT:
			callable.call(index)
	list.item_clicked.connect(on_click)


## Returns the indices of the items that are scrolled into sight.
static func get_items_in_sight(list: ItemList) -> Array[int]:
	var indices: Array[int] = []
	var bottom := list.get_v_scroll_bar().value + list.size.y
	for index in range(maxi(list.get_item_at_position(Vector2.ZERO), 0), list.item_count):
		if list.get_item_rect(index).position.y > bottom:
			break
		indices.append(index)
	return indices


static func make_blank_picture() -> Texture2D:
	var image := Image.create_empty(PICTURE_SIZE, PICTURE_SIZE, false, Image.FORMAT_RGB8)
	image.fill(BLANK_COLOR)
	return ImageTexture.create_from_image(image)


## Makes a small copy, so that a thousand large textures need not stay in memory.
static func shrink(texture: Texture2D) -> Texture2D:
	if texture is AnimatedTexture:
		texture = (texture as AnimatedTexture).get_frame_texture(0)
	var image := texture.get_image() if texture else null
	if image == null or image.is_empty():
		return make_blank_picture()
	image = image.duplicate()
	if image.is_compressed() and image.decompress() != OK:
		return texture
	var fitted := (
		Vector2(image.get_size()) * PICTURE_SIZE / maxi(image.get_width(), image.get_height())
	)
	image.resize(ceili(fitted.x), ceili(fitted.y), Image.INTERPOLATE_TRILINEAR)
	return ImageTexture.create_from_image(image)
