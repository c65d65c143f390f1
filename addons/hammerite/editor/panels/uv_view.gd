extends Control
## Shows a face over its texture. The face can be dragged, scaled and turned there.

const BACKGROUND := Color(0.075, 0.082, 0.098)
const TILE_COLOR := Color(1, 1, 1, 0.3)
const FACE_COLOR := Color(1.0, 0.3, 0.25)
## How much of the view the face fills.
const FILL := 0.62
## The radius of the ring, as a share of the view's smaller side.
const RING := 0.46
## How near the pointer must be to grab a handle or to snap to the texture's border, in pixels.
const REACH := 7.0
## In degrees.
const SNAP_ANGLE := 15.0

var _state: HammeriteEditorState
var _face: HammeriteFace
## What [method HammeriteEditor.get_texture_alignment] returns for the face.
var _alignment := {}
var _image: Texture2D
## The map and the name that [member _image] was loaded for.
var _image_source := []
## From texels to positions in this control. It stays as it is during a drag.
var _to_view := Transform2D.IDENTITY
var _drag: HammeriteEditorDrag


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), BACKGROUND)
	if _alignment.is_empty():
		var text := "Shift-click a face to see it over its texture"
		var font := get_theme_default_font()
		var at := Vector2(0, size.y / 2)
		draw_string(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, size.x, 12, Color(1, 1, 1, 0.4))
		return
	if _drag == null:
		_frame_the_face()
	_draw_texture()
	var outline := _to_view * (_alignment.texels as PackedVector2Array)
	outline.append(outline[0])
	draw_polyline(outline, Color.BLACK, 4.0, true)
	draw_polyline(outline, FACE_COLOR, 2.0, true)
	var handle_color := HammeriteEditorTool.HANDLE_COLOR
	draw_circle(_to_view * _get_centre(), _get_ring_radius(), handle_color, false, 1.0, true)
	for corner in _get_corners():
		draw_rect(Rect2(_to_view * corner, Vector2.ZERO).grow(3.5), handle_color)


func _gui_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		_end_drag(true)
		if button.pressed and _alignment and not _state.is_dragging:
			_drag = _begin_drag(button.position)
	elif _drag and event is InputEventMouseMotion:
		if (event as InputEventMouse).button_mask & MOUSE_BUTTON_MASK_LEFT:
			_drag.move(event as InputEventMouse)
			show_face(_face)
		else:
			_end_drag(true)


func attach(state: HammeriteEditorState) -> void:
	_state = state
	state.drag_cancelled.connect(_end_drag.bind(false))


## [param face] may be null.
func show_face(face: HammeriteFace) -> void:
	_face = face
	_alignment = _state.editor.get_texture_alignment(face)
	if _alignment and _image_source != [_state.map, face.texture]:
		_image_source = [_state.map, face.texture]
		for description in _state.editor.describe_textures([face.texture]):
			_image = description.image
	queue_redraw()


## Returns the position in this control at which it shows [param texel].
func project(texel: Vector2) -> Vector2:
	return _to_view * texel


func _frame_the_face() -> void:
	var reach := Vector2.ONE * 0.001
	for corner in _get_corners():
		reach = reach.max((corner - _get_centre()).abs())
	var fitting := size * FILL / (reach * 2)
	var zoom := maxf(minf(fitting.x, fitting.y), 1e-6)
	_to_view = Transform2D(0.0, Vector2.ONE * zoom, 0.0, size / 2 - _get_centre() * zoom)


func _draw_texture() -> void:
	var tile: Vector2 = _alignment.size
	var shown := _to_view.affine_inverse() * Rect2(Vector2.ZERO, size)
	if _image:
		var source := Transform2D.IDENTITY.scaled(_image.get_size() / tile) * shown
		draw_texture_rect_region(
			_image, Rect2(Vector2.ZERO, size), source, Color.WHITE, false, false
		)
	for axis in 2:
		if tile[axis] * _to_view.get_scale().x < REACH:
			continue
		for line in range(
			ceili(shown.position[axis] / tile[axis]), ceili(shown.end[axis] / tile[axis])
		):
			var from := Vector2.ZERO
			var to := size
			from[axis] = (_to_view * (tile * line))[axis]
			to[axis] = from[axis]
			draw_line(from, to, TILE_COLOR)


## Returns the texel that the texture is scaled and turned about.
func _get_centre() -> Vector2:
	var texels: PackedVector2Array = _alignment.texels
	var sum := Vector2.ZERO
	for texel in texels:
		sum += texel
	return sum / texels.size()


func _get_bounds() -> Rect2:
	var bounds := Rect2(_get_centre(), Vector2.ZERO)
	for texel: Vector2 in _alignment.texels:
		bounds = bounds.expand(texel)
	return bounds


func _get_corners() -> PackedVector2Array:
	var box := _get_bounds()
	return [
		box.position,
		Vector2(box.end.x, box.position.y),
		box.end,
		Vector2(box.position.x, box.end.y)
	]


func _get_ring_radius() -> float:
	return minf(size.x, size.y) * RING


func _begin_drag(at: Vector2) -> HammeriteEditorDrag:
	for corner in _get_corners():
		if project(corner).distance_to(at) < REACH:
			return _begin_scaling(corner)
	if absf(project(_get_centre()).distance_to(at) - _get_ring_radius()) < REACH:
		return _begin_turning(at)
	return _begin_shifting(at)


func _begin_shifting(start: Vector2) -> HammeriteEditorDrag:
	var bounds := _get_bounds()
	var read := func(event: InputEventMouse) -> Vector2:
		var shift := ((event.position - start) / _to_view.get_scale()).round()
		for axis in 2:
			for side: float in [bounds.end[axis], bounds.position[axis]]:
				shift[axis] = _snap_to_tiles(side + shift[axis], axis) - side
		return shift
	var apply := func(shift: Vector2) -> bool:
		return not shift or _state.editor.shift_texture(shift)
	return HammeriteEditorDrag.new(_state, "Shift texture", read, apply)


func _begin_scaling(corner: Vector2) -> HammeriteEditorDrag:
	var centre := _get_centre()
	var old_size := _get_bounds().size
	var read := func(event: InputEventMouse) -> Variant:
		var texel := _to_view.affine_inverse() * event.position
		var new_size := (old_size * (texel - centre) / (corner - centre)).round()
		new_size = Vector2(_snap_to_tiles(new_size.x, 0), _snap_to_tiles(new_size.y, 1))
		# A face that covers more texels has a smaller texture.
		return old_size / new_size if new_size.x > 0.0 and new_size.y > 0.0 else null
	return HammeriteEditorDrag.new(_state, "Scale texture", read, _state.editor.scale_texture)


func _begin_turning(start: Vector2) -> HammeriteEditorDrag:
	var centre := project(_get_centre())
	# The face turns clockwise over a texture that turns anticlockwise on it.
	var direction := -1.0 if _alignment.is_mirrored else 1.0
	var read := func(event: InputEventMouse) -> float:
		var angle := (start - centre).angle_to(event.position - centre) * direction
		return snappedf(angle, deg_to_rad(SNAP_ANGLE if _state.snaps else 1.0))
	var apply := func(angle: float) -> bool: return not angle or _state.editor.rotate_texture(angle)
	return HammeriteEditorDrag.new(_state, "Rotate texture", read, apply)


## Returns the nearest whole number of the texture's width or height, if that is within reach.
func _snap_to_tiles(texels: float, axis: int) -> float:
	var nearest := snappedf(texels, (_alignment.size as Vector2)[axis])
	var is_near := absf(nearest - texels) * _to_view.get_scale().x < REACH
	return nearest if is_near and _state.snaps else texels


func _end_drag(commits: bool) -> void:
	var drag := _drag
	_drag = null
	if drag:
		drag.end(commits)
		show_face(_face)
