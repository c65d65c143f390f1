extends "tool.gd"
## Drags the vertices, the edges or the faces of the selected brushes.

enum Kind { VERTEX, EDGE, FACE }

## With more brushes selected, no handles are shown.
const MAX_BRUSHES := 200
## Handles that are nearer to each other than this, in metres, count as one.
const MERGE_DISTANCE := 0.0005

var _kind: Kind
## The position of each handle.
var _positions := PackedVector3Array()
## The vertices that each handle moves.
var _vertices: Array[PackedVector3Array] = []
## The positions of the handles that move together.
var _selected := PackedVector3Array()
var _is_stale := true


func _init(state: EditorState, kind: Kind) -> void:
	super(state)
	_kind = kind
	hint = "Drag a handle of a selected brush; Alt goes up. Click handles to move them together."
	_editor.edited.connect(_mark_stale)
	_editor.selection_changed.connect(_mark_stale)


func click(view: View, event: InputEventMouseButton) -> void:
	var grabbed := _handles_at(view, event.position)
	if grabbed.is_empty():
		_selected.clear()
		super(view, event)
	for position in grabbed:
		if position in _selected:
			_selected.remove_at(_selected.find(position))
		else:
			_selected.append(position)


func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	var grabbed := _handles_at(view, press.position)
	if grabbed.is_empty():
		return super(view, press)
	var moving := _selected if grabbed[0] in _selected else grabbed
	var points := PackedVector3Array()
	for index in _positions.size():
		points += _vertices[index] if _positions[index] in moving else PackedVector3Array()
	_selected = PackedVector3Array()
	var move_drag := MoveDrag.new(view, press, grabbed[0])
	var read := func(event: InputEventMouse) -> Vector3:
		return (
			move_drag.snapped_offset(event)
			if _kind == Kind.VERTEX
			else _state.snap(move_drag.offset(event))
		)
	var apply := func(offset: Vector3) -> bool:
		return not offset or _editor.move_vertices(points, offset)
	var drag := Drag.new(_state, "Move " + (Kind.find_key(_kind) as String).to_lower(), read, apply)
	drag.describe = _state.format_point
	return drag


func draw(view: View) -> void:
	super(view)
	var hovered := _handles_at(view, view.pointer)
	for position in _positions:
		var is_highlighted := position in _selected or (position in hovered and view.has_focus())
		view.draw_handle(
			position,
			HIGHLIGHT_COLOR if is_highlighted else HANDLE_COLOR,
			5.0 if is_highlighted else 3.5
		)


func _mark_stale() -> void:
	_is_stale = true


## Returns the handle under the pointer and, in an orthogonal view, all the handles behind it.
func _handles_at(view: View, at: Vector2) -> PackedVector3Array:
	if _is_stale:
		_collect_handles()
	var nearest := _find_nearest(view, at, _positions)
	var grabbed := PackedVector3Array()
	for position in _positions if nearest >= 0 else grabbed:
		var apart := position - _positions[nearest]
		if (
			(apart.slide(view.get_back()) if view.is_orthogonal else apart).length()
			< MERGE_DISTANCE
		):
			grabbed.append(position)
	return grabbed


func _collect_handles() -> void:
	_is_stale = false
	var brushes := _editor.get_selected_brushes()
	var found: Dictionary[Vector3, PackedVector3Array] = {}
	for brush: HammeriteBrush in brushes if brushes.size() <= MAX_BRUSHES else []:
		for face in brush.faces:
			var corners := face.vertices
			for index in corners.size():
				var ends := PackedVector3Array([corners[index], corners[index - 1]])
				match _kind:
					Kind.VERTEX:
						found[ends[0]] = ends.slice(0, 1)
					Kind.EDGE:
						found[(ends[0] + ends[1]) / 2] = ends
					Kind.FACE:
						found[face.get_centroid()] = corners
	_positions = PackedVector3Array(found.keys())
	_vertices = found.values()
