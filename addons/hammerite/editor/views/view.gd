extends Control
## One view of the level. It converts between positions on the screen and positions in the map's
## space.

## Emitted for the left button, and for the pointer's motion.
signal mouse_input(event: InputEventMouse)
## Emitted while [member canvas] can be drawn on.
signal drawing

const EditorState := preload("../editor_state.gd")

## How far ahead of the camera an object is placed if the ray hits nothing, in metres.
const DEFAULT_DISTANCE := 8.0

var state: EditorState
## Whether the view looks along an axis, with no perspective.
var is_orthogonal := false
## The pointer's last position.
var pointer := Vector2.ZERO

@onready var viewport: SubViewport = $ViewportContainer/Viewport
## The camera's parent, whose space is the map's.
@onready var rig: Node3D = $ViewportContainer/Viewport/Rig
@onready var camera: Camera3D = $ViewportContainer/Viewport/Rig/Camera
@onready var canvas: Control = $Canvas


func _ready() -> void:
	canvas.draw.connect(drawing.emit)


func _process(_delta: float) -> void:
	if is_visible_in_tree():
		canvas.queue_redraw()


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	pointer = mouse.position
	var button := mouse as InputEventMouseButton
	if button == null or button.button_index == MOUSE_BUTTON_LEFT:
		mouse_input.emit(mouse)
	_navigate(mouse)
	accept_event()


func attach(to: EditorState) -> void:
	state = to


## Returns the direction toward the viewer.
func get_back() -> Vector3:
	return camera.basis.z


## Returns the map's axes that are nearest to the view's right, up and back, for the arrow keys. An
## orthogonal view is treated as if it were seen from above.
func get_axes() -> Basis:
	var right := nearest_axis(camera.basis.x)
	var up := get_back() if is_orthogonal else Vector3.UP
	return Basis(right, up, right.cross(up))


func get_screen_up() -> Vector3:
	return camera.basis.y if is_orthogonal else Vector3.UP


static func nearest_axis(direction: Vector3) -> Vector3:
	var axis := Vector3.ZERO
	axis[direction.abs().max_axis_index()] = (
		1.0 if direction[direction.abs().max_axis_index()] >= 0.0 else -1.0
	)
	return axis


## Returns how many metres a pixel covers at [param point].
func get_pixel_size(point: Vector3) -> float:
	return _get_height_at(-(camera.transform.inverse() * point).z) / maxf(size.y, 1.0)


## Returns the position of [param point] in the view, or [constant Vector2.INF] if it is behind the
## camera.
func project(point: Vector3) -> Vector2:
	var local := camera.transform.inverse() * point
	if local.z > -camera.near * 0.5:
		return Vector2.INF
	return size / 2 + Vector2(local.x, -local.y) * size.y / _get_height_at(-local.z)


## Returns the origin and the direction of the ray through a position in the view.
func get_ray(at: Vector2) -> Array[Vector3]:
	var from_center := (at - size / 2) / maxf(size.y, 1.0) * _get_height_at(1.0)
	var across := camera.basis * Vector3(from_center.x, -from_center.y, 0.0)
	if is_orthogonal:
		return [camera.position + across, -get_back()]
	return [camera.position, (across - get_back()).normalized()]


func pick(at: Vector2) -> Dictionary:
	var line := get_ray(at)
	return state.editor.pick(line[0], line[1], is_orthogonal)


## Returns the `position` and the `normal` at which a new object goes: on the surface under the
## pointer, or on the ground plane if there is none.
func find_placement(at: Vector2) -> Dictionary:
	if is_orthogonal:
		var depth := Plane(get_back(), state.snap(state.work_bounds.get_center()))
		return {"position": intersect_plane(at, depth), "normal": Vector3.ZERO}
	var hit := pick(at)
	if hit:
		return hit
	var line := get_ray(at)
	var ground := intersect_plane(at, Plane.PLANE_XZ)
	var is_near := ground.is_finite() and ground.distance_to(line[0]) < DEFAULT_DISTANCE * 8
	return {
		"position": ground if is_near else line[0] + line[1] * DEFAULT_DISTANCE,
		"normal": Vector3.UP
	}


## Returns the move that sets [param box] against what [method find_placement] found.
static func get_placement_offset(target: Dictionary, box: AABB) -> Vector3:
	var normal: Vector3 = target.normal
	var lift := nearest_axis(normal) * box.size / 2 if normal else Vector3.ZERO
	return (target.position as Vector3) - box.get_center() + lift


## Returns the point of [param plane] under the pointer, or [constant Vector3.INF] if the ray
## misses.
func intersect_plane(at: Vector2, plane: Plane) -> Vector3:
	var line := get_ray(at)
	var point: Variant = plane.intersects_ray(line[0], line[1])
	if point == null or (not is_orthogonal and line[0].distance_to(point as Vector3) > camera.far):
		return Vector3.INF
	# Projecting removes the rounding error of a ray that came from far away.
	return plane.project(point as Vector3)


## Returns how far the pointer is from [param start] along the unit vector [param direction], or
## INF.
func distance_along(at: Vector2, start: Vector3, direction: Vector3) -> float:
	var facing := (get_back() if is_orthogonal else camera.position - start).slide(direction)
	var point := (
		intersect_plane(at, Plane(facing.normalized(), start))
		if facing.length() > 0.01
		else Vector3.INF
	)
	return (point - start).dot(direction) if point.is_finite() else INF


## Returns the planes around what a rectangle of the view shows. Their normals face out.
func get_frustum(box: Rect2) -> Array[Plane]:
	var corners: Array[Vector2] = [
		box.position,
		Vector2(box.end.x, box.position.y),
		box.end,
		Vector2(box.position.x, box.end.y)
	]
	var planes: Array[Plane] = []
	for index in 4:
		var line := get_ray(corners[index])
		var edge := camera.basis * Vector3.RIGHT.rotated(Vector3.FORWARD, index * PI / 2).round()
		planes.append(Plane(edge.cross(line[1]).normalized(), line[0]))
	return planes


## Draws on [member canvas] the part of a line that is in front of the camera.
func draw_segment(from: Vector3, to: Vector3, color: Color, width := 1.5) -> void:
	var near := Plane(-get_back(), camera.position - get_back() * camera.near)
	if not near.is_point_over(from) and not near.is_point_over(to):
		return
	var crossing: Variant = near.intersects_segment(from, to)
	var ends := PackedVector2Array()
	for end: Vector3 in [from, to]:
		ends.append(project(end if crossing == null or near.is_point_over(end) else crossing))
	if ends[0].is_finite() and ends[1].is_finite():
		canvas.draw_line(ends[0], ends[1], color, width, true)


## Draws a handle on [member canvas].
func draw_handle(point: Vector3, color: Color, radius := 4.0) -> void:
	var at := project(point)
	if at.is_finite():
		canvas.draw_circle(at, radius + 1.5, Color(0, 0, 0, 0.8), true, -1.0, true)
		canvas.draw_circle(at, radius, color, true, -1.0, true)


## Draws text on [member canvas], centred over [param at].
func draw_label(at: Vector2, text: String, color := Color.WHITE) -> void:
	if not Rect2(Vector2.ZERO, size).has_point(at):
		return
	var font := get_theme_default_font()
	var height := get_theme_default_font_size()
	var start := (
		at - Vector2(font.get_string_size(text, 0 as HorizontalAlignment, -1, height).x / 2, 0)
	)
	canvas.draw_string_outline(
		font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, height, 4, Color.BLACK
	)
	canvas.draw_string(font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, height, color)


## Returns how many metres the view covers from top to bottom, at [param depth].
func _get_height_at(depth: float) -> float:
	return camera.size if is_orthogonal else 2.0 * depth * tan(deg_to_rad(camera.fov) / 2)


func _navigate(_event: InputEventMouse) -> void:
	pass
