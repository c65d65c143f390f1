extends HammeriteEditorView
## The top, front or side view, which shows edges over a grid.

## The distance from the camera to the map's origin, in metres.
const CAMERA_DISTANCE := 8192.0
## In metres for each pixel.
const MIN_ZOOM := 0.0008
const MAX_ZOOM := 16.0
const BACKGROUND := Color(0.075, 0.082, 0.098)
## In pixels. Grid lines that would be closer together are left out.
const MIN_LINE_SPACING := 7.0
## In pixels. Coordinates are written beside lines that are at least this far apart.
const MIN_LABEL_SPACING := 56.0
const LABEL_COLOR := Color(0.6, 0.63, 0.69)
const LABEL_SIZE := 11
const CAMERA_COLOR := Color(0.45, 0.95, 0.95)
## In pixels.
const CAMERA_MARKER_LENGTH := 30.0
## The colours for Godot's X, Y and Z axes, which are the map's Y, Z and X.
const AXIS_COLORS: Array[Color] = [
	Color(0.35, 0.75, 0.35, 0.5), Color(0.35, 0.5, 1.0, 0.6), Color(0.9, 0.35, 0.35, 0.5)
]

@export var right := Vector3.BACK
@export var up := Vector3.RIGHT

## How many metres a pixel covers. It stays the same when the view is resized.
var _zoom := 0.055:
	set(metres):
		_zoom = clampf(metres, MIN_ZOOM, MAX_ZOOM)
		_fit_camera()


func _ready() -> void:
	super()
	is_orthogonal = true
	viewport.transparent_bg = true
	camera.set_orthogonal(1.0, 1.0, CAMERA_DISTANCE * 2)
	resized.connect(_fit_camera)
	_fit_camera()
	camera.basis = Basis(right, up, right.cross(up))
	centre_on(Vector3.ZERO)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), BACKGROUND)
	if state == null or size.y < 1.0:
		return
	for side in 2:
		var lines := _find_lines(side, MIN_LINE_SPACING)
		for line in lines:
			var color := Color(1, 1, 1, 0.12 if line % 8 == 0 else 0.055)
			color = color if line else AXIS_COLORS[camera.basis[1 - side].max_axis_index()]
			var from := Vector2.ZERO
			var to := size
			from[side] = project(camera.basis[side] * lines[line])[side]
			to[side] = from[side]
			# A line with no width is one pixel of the window wide, however the editor is scaled.
			draw_line(from, to, color)


func attach(to: HammeriteEditorState) -> void:
	super(to)
	state.changed.connect(queue_redraw)


## Writes coordinates along two edges of the view, and those of the pointer in a corner.
func draw_coordinates() -> void:
	for side in 2:
		for distance: float in _find_lines(side, MIN_LABEL_SPACING).values():
			var at := project(camera.basis[side] * distance)
			at = Vector2(3, at.y - 2) if side else Vector2(at.x + 2, size.y - 3)
			if Rect2(0, 40, size.x, size.y).has_point(at) and (at.x > 40 or at.y < size.y - 16):
				_write(at, _format_distance(distance))
	if has_focus():
		var point := state.snap(get_ray(pointer)[0])
		var text := "%s, %s" % [point.dot(right), point.dot(up)].map(_format_distance)
		_write(Vector2(0, 16), text, size.x - 6)


## Draws where the perspective view's camera is, and which way it looks.
func draw_camera(eye: Transform3D) -> void:
	var at := project(eye.origin)
	var ahead := Vector2(-eye.basis.z.dot(right), eye.basis.z.dot(up)) * CAMERA_MARKER_LENGTH
	var corners := PackedVector2Array([at, at + ahead.rotated(0.5), at + ahead.rotated(-0.5), at])
	if at.is_finite():
		canvas.draw_polyline(corners, CAMERA_COLOR, 1.0, true)
		draw_handle(eye.origin, CAMERA_COLOR, 3.0)


func centre_on(point: Vector3) -> void:
	camera.position = point.slide(get_back()) + get_back() * CAMERA_DISTANCE
	queue_redraw()


func focus_on(box: AABB) -> void:
	var needed := Vector2(box.size.dot(right), box.size.dot(up)) * 1.5
	var fitting := needed.max(Vector2(0, 8)) / size.max(Vector2.ONE)
	_zoom = maxf(fitting.x, fitting.y)
	centre_on(box.get_center())


## Returns the grid lines that cross the view's right (0) or up (1) direction: each line's distance
## from the origin, by its number. They are at least [param min_spacing] pixels apart.
func _find_lines(side: int, min_spacing: float) -> Dictionary[int, float]:
	var spacing := state.grid
	while spacing / get_pixel_size(Vector3.ZERO) < min_spacing:
		spacing *= 2
	var first := get_ray(Vector2(0, size.y))[0].dot(camera.basis[side])
	var last := get_ray(Vector2(size.x, 0))[0].dot(camera.basis[side])
	var lines: Dictionary[int, float] = {}
	for line in range(ceili(first / spacing), ceili(last / spacing)):
		lines[line] = line * spacing
	return lines


func _fit_camera() -> void:
	camera.size = _zoom * maxf(size.y, 1.0)


func _format_distance(metres: float) -> String:
	return HammeriteEditorState.format_number(metres * state.units_per_meter)


## With a [param width], the text ends there.
func _write(at: Vector2, text: String, width := -1.0) -> void:
	var font := get_theme_default_font()
	var alignment := HORIZONTAL_ALIGNMENT_RIGHT
	canvas.draw_string_outline(font, at, text, alignment, width, LABEL_SIZE, 4, BACKGROUND)
	canvas.draw_string(font, at, text, alignment, width, LABEL_SIZE, LABEL_COLOR)


func _navigate(event: InputEventMouse) -> void:
	var motion := event as InputEventMouseMotion
	var button := event as InputEventMouseButton
	var before := get_ray(event.position)[0]
	if motion and motion.button_mask & (MOUSE_BUTTON_MASK_RIGHT | MOUSE_BUTTON_MASK_MIDDLE):
		before = get_ray(event.position - motion.relative)[0]
	elif button and button.pressed and button.button_index in WHEEL:
		var factor := 0.8 if button.button_index == MOUSE_BUTTON_WHEEL_UP else 1.25
		_zoom *= factor
	else:
		return
	centre_on(camera.position + before - get_ray(event.position)[0])
