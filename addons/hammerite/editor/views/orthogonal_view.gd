extends "view.gd"
## The top, front or side view, which shows edges over a grid.

## The distance from the camera to the map's origin, in metres.
const CAMERA_DISTANCE := 8192.0
const BACKGROUND := Color(0.075, 0.082, 0.098)
## In pixels. Grid lines that would be closer together are left out.
const MIN_LINE_SPACING := 7.0
## The colours for Godot's X, Y and Z axes, which are the map's Y, Z and X.
const AXIS_COLORS: Array[Color] = [
	Color(0.35, 0.75, 0.35, 0.5), Color(0.35, 0.5, 1.0, 0.6), Color(0.9, 0.35, 0.35, 0.5)
]

@export var right := Vector3.BACK
@export var up := Vector3.RIGHT


func _ready() -> void:
	super()
	is_orthogonal = true
	viewport.transparent_bg = true
	camera.set_orthogonal(24.0, 1.0, CAMERA_DISTANCE * 2)
	camera.basis = Basis(right, up, right.cross(up))
	centre_on(Vector3.ZERO)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), BACKGROUND)
	if state == null or size.y < 1.0:
		return
	var spacing := state.grid
	while spacing / get_pixel_size(Vector3.ZERO) < MIN_LINE_SPACING:
		spacing *= 2
	var corners: Array[Vector3] = [get_ray(Vector2(0, size.y))[0], get_ray(Vector2(size.x, 0))[0]]
	for side in 2:
		var direction := camera.basis[side]
		for line in range(
			ceili(corners[0].dot(direction) / spacing), ceili(corners[1].dot(direction) / spacing)
		):
			var at := project(direction * line * spacing)[side]
			var color := Color(1, 1, 1, 0.12 if line % 8 == 0 else 0.055)
			color = color if line else AXIS_COLORS[camera.basis[1 - side].max_axis_index()]
			draw_rect(
				Rect2(0, floorf(at), size.x, 1) if side else Rect2(floorf(at), 0, 1, size.y), color
			)


func attach(to: EditorState) -> void:
	super(to)
	state.changed.connect(queue_redraw)


func centre_on(point: Vector3) -> void:
	camera.position = point.slide(get_back()) + get_back() * CAMERA_DISTANCE
	queue_redraw()


func focus_on(box: AABB) -> void:
	var aspect := size.y / maxf(size.x, 1.0)
	camera.size = maxf(maxf(box.size.dot(up), box.size.dot(right) * aspect) * 1.5, 8.0)
	centre_on(box.get_center())


func _navigate(event: InputEventMouse) -> void:
	var motion := event as InputEventMouseMotion
	var button := event as InputEventMouseButton
	var before := get_ray(event.position)[0]
	if motion and motion.button_mask & (MOUSE_BUTTON_MASK_RIGHT | MOUSE_BUTTON_MASK_MIDDLE):
		before = get_ray(event.position - motion.relative)[0]
	elif (
		button
		and button.pressed
		and button.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]
	):
		var factor := 0.8 if button.button_index == MOUSE_BUTTON_WHEEL_UP else 1.25
		camera.size = clampf(camera.size * factor, 0.25, CAMERA_DISTANCE)
	else:
		return
	centre_on(camera.position + before - get_ray(event.position)[0])
