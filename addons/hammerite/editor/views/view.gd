class_name HammeriteEditorView
extends Control
## One view of the level. It converts between positions on the screen and positions in the map's
## space.

## Emitted for the left button, for the pointer's motion, and for the wheel while Ctrl is held.
signal mouse_input(event: InputEventMouse)
## Emitted when the right button is released, and has not moved the camera.
signal menu_requested
## Emitted while [member canvas] can be drawn on.
signal drawing

## How far ahead of the camera an object is placed if the ray hits nothing, in metres.
const DEFAULT_DISTANCE := 8.0
## How near the pointer must be to grab a handle, in pixels.
const GRAB_RADIUS := 10.0
## How far the pointer may move in a right click, in pixels.
const CLICK_TRAVEL := 4.0
const WHEEL: Array[MouseButton] = [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]
## The direction of each action that nudges, in the axes of [method get_axes].
const NUDGES: Dictionary[StringName, Vector3] = {
	&"left": Vector3.LEFT,
	&"right": Vector3.RIGHT,
	&"forward": Vector3.FORWARD,
	&"back": Vector3.BACK,
	&"up": Vector3.UP,
	&"down": Vector3.DOWN,
}

var state: HammeriteEditorState
## Whether the view looks along an axis, with no perspective.
var is_orthogonal := false
## The pointer's last position.
var pointer := Vector2.ZERO

var _right_press := Vector2.ZERO
## How far the pointer has moved since the right button was pressed, in pixels.
var _right_travel := INF

@onready var viewport: SubViewport = $ViewportContainer/Viewport
## The camera's parent, whose space is the map's.
@onready var rig: Node3D = $ViewportContainer/Viewport/Rig
@onready var camera: Camera3D = $ViewportContainer/Viewport/Rig/Camera
## A tool draws on this.
@onready var canvas: Control = $Canvas
@onready var _container: SubViewportContainer = $ViewportContainer


func _ready() -> void:
	canvas.draw.connect(drawing.emit)


func _process(_delta: float) -> void:
	if is_visible_in_tree():
		canvas.queue_redraw()
		# The viewport has the window's own pixels, as scaling it would thin its lines away.
		var pixels_per_unit := maxf(get_viewport().get_final_transform().get_scale().y, 0.1)
		_container.scale = Vector2.ONE / pixels_per_unit
		_container.size = (size * pixels_per_unit).round()


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	pointer = mouse.position
	var button := mouse as InputEventMouseButton
	accept_event()
	if button and button.button_index in WHEEL and button.is_command_or_control_pressed():
		if button.pressed:
			mouse_input.emit(button)
		return
	if button == null or button.button_index == MOUSE_BUTTON_LEFT:
		mouse_input.emit(mouse)
	_navigate(mouse)
	_follow_right_button(mouse)


func attach(to: HammeriteEditorState) -> void:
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


## Returns what [method HammeriteEditor.pick] finds under a position in the view.
func pick(at: Vector2) -> Dictionary:
	var line := get_ray(at)
	return state.editor.pick(line[0], line[1], is_orthogonal)


func pick_all(at: Vector2) -> Array[Dictionary]:
	var line := get_ray(at)
	return state.editor.pick_all(line[0], line[1], is_orthogonal)


## Returns the index of the point nearest to [param at], or -1 if none is near enough to grab.
func find_nearest(at: Vector2, points: PackedVector3Array) -> int:
	var best := -1
	var min_distance := GRAB_RADIUS
	for index in points.size():
		var distance := project(points[index]).distance_to(at)
		if distance < min_distance:
			best = index
			min_distance = distance
	return best


## Returns the position on the grid for a new object that has [param box] about its origin.
func find_position_for(at: Vector2, box: AABB) -> Vector3:
	var target := find_placement(at)
	var normal: Vector3 = target.normal
	var exact := get_placement_offset(target, box)
	var on_grid := state.snap(exact)
	# Snapping must not pull the object into the wall.
	if (on_grid - exact).dot(normal) < -0.001:
		on_grid += nearest_axis(normal) * state.get_snap_step()
	return on_grid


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


## Draws a handle at each of [param points], and highlights the one that a drag would grab.
func draw_handles(points: PackedVector3Array, color: Color) -> void:
	var nearest := find_nearest(pointer, points) if has_focus() else -1
	for index in points.size():
		draw_handle(points[index], Color.WHITE if index == nearest else color)


## Draws the edges of [param box] on [member canvas].
func draw_box(box: AABB, color: Color, width := 1.5) -> void:
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				draw_segment(box.get_endpoint(corner), box.get_endpoint(corner | bit), color, width)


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


func _follow_right_button(event: InputEventMouse) -> void:
	var button := event as InputEventMouseButton
	if button == null:
		_right_travel += (event as InputEventMouseMotion).screen_relative.length()
	elif button.button_index == MOUSE_BUTTON_RIGHT and button.pressed:
		_right_press = button.position
		_right_travel = 0.0
	elif button.button_index == MOUSE_BUTTON_RIGHT and _right_travel <= CLICK_TRAVEL:
		# The perspective view has captured the pointer since the press.
		pointer = _right_press
		menu_requested.emit()


func _navigate(_event: InputEventMouse) -> void:
	pass
