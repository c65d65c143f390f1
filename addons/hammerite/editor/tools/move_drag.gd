extends RefCounted
## Turns a drag into a move. In an orthogonal view the move is in the view's plane. In the
## perspective view it is horizontal, or vertical with Alt.

var _view: HammeriteEditorView
var _start: Vector3
## The offset when Alt was last pressed or released.
var _base := Vector3.ZERO
## The pointer's position when Alt was last pressed or released.
var _anchor: Vector2
var _is_vertical := false
var _offset := Vector3.ZERO
var _last: Vector2


func _init(view: HammeriteEditorView, press: InputEventMouse, start: Vector3) -> void:
	_view = view
	_start = start
	_anchor = press.position
	_last = press.position


## Returns the offset of the move so far, not snapped.
func offset(event: InputEventMouse) -> Vector3:
	if event.alt_pressed != _is_vertical and not _view.is_orthogonal:
		_is_vertical = event.alt_pressed
		_base = _offset
		_anchor = _last
	_last = event.position
	var moved := _point(event.position) - _point(_anchor)
	if moved.is_finite():
		_offset = _base + moved
	return _offset


## Returns the offset that puts the start point a whole number of grid steps from [param origin],
## along the axes that it has moved on.
func snapped_offset(event: InputEventMouse, origin := Vector3.ZERO) -> Vector3:
	var moved := offset(event)
	var result := origin + _view.state.snap(_start + moved - origin) - _start
	for axis in 3:
		result[axis] = result[axis] if absf(moved[axis]) > _view.state.get_snap_step() / 4 else 0.0
	return result


func _point(at: Vector2) -> Vector3:
	if _is_vertical:
		return Vector3.UP * _view.distance_along(at, _start + _base, Vector3.UP)
	return _view.intersect_plane(
		at, Plane(_view.get_back() if _view.is_orthogonal else Vector3.UP, _start + _base)
	)
