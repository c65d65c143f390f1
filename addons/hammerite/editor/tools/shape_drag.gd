extends RefCounted
## Turns a drag into the bounding box of a new shape. The box lies on the surface where the drag
## starts, and Alt changes its height.

const ShapeOptions := preload("shape_options.gd")

var _view: HammeriteEditorView
var _state: HammeriteEditorState
var _normal: Vector3
var _start: Vector3
var _end: Vector3
## Measured along the normal, in metres.
var _height: float


func _init(view: HammeriteEditorView, press: InputEventMouse) -> void:
	_view = view
	_state = view.state
	var target := view.find_placement(press.position)
	_normal = (
		view.get_back().abs()
		if view.is_orthogonal
		else HammeriteEditorView.nearest_axis(target.normal as Vector3)
	)
	_start = _state.snap(target.position as Vector3)
	_height = _state.grid
	if view.is_orthogonal:
		_start = _start.slide(_normal) + _state.work_bounds.position * _normal
		_height = _state.work_bounds.size.dot(_normal)
	_end = _start


func begin(shape: ShapeOptions) -> HammeriteEditorDrag:
	# A lambda keeps this object alive, which a method's Callable would not.
	var read := func(event: InputEventMouse) -> AABB: return _box(event)
	var apply := func(box: AABB) -> bool: return shape.create(_state, box, _normal, _end - _start)
	var drag := HammeriteEditorDrag.new(_state, "Draw", read, apply)
	drag.describe = func(box: AABB) -> String: return _state.format_size(box.size)
	return drag


func _box(event: InputEventMouse) -> AABB:
	if event.alt_pressed and not _view.is_orthogonal:
		var height := _view.distance_along(event.position, _end, _normal)
		_height = snappedf(height, _state.get_snap_step()) if is_finite(height) else _height
	else:
		var point := _view.intersect_plane(event.position, Plane(_normal, _start))
		_end = _start + (_state.snap(point) - _start).slide(_normal) if point.is_finite() else _end
	var size := _end - _start + _normal * _height
	for axis in 3:
		size[axis] = size[axis] if absf(size[axis]) > _state.get_snap_step() / 2 else _state.grid
	return AABB(_start, size).abs()
