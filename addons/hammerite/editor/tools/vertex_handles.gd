extends RefCounted
## The handles of the selection's vertices, edges or faces, and which of those handles are selected.

## For handles that each stand for a whole face.
const ALL_CORNERS := 0
## With more brushes or patches selected, there are no handles.
const MAX_OBJECTS := 200
## Positions that are nearer to each other than about this, in metres, count as one.
const MERGE_DISTANCE := 0.001

var _editor: HammeriteEditor
## How many corners a handle stands for: 1, 2 or [constant ALL_CORNERS].
var _corner_count: int
## The position of each handle, by its key.
var _positions: Dictionary[Vector3i, Vector3] = {}
## The vertices that each handle moves, by its key.
var _vertices: Dictionary[Vector3i, PackedVector3Array] = {}
## It may hold keys that no handle has any more.
var _selected: Dictionary[Vector3i, bool] = {}
var _net := PackedVector3Array()
var _is_stale := true


func _init(editor: HammeriteEditor, corner_count: int) -> void:
	_editor = editor
	_corner_count = corner_count
	editor.edited.connect(_mark_stale)
	editor.selection_changed.connect(_mark_stale)


func get_all() -> PackedVector3Array:
	_update()
	return PackedVector3Array(_positions.values())


## Returns the two ends of each line between neighbouring control points.
func get_control_net() -> PackedVector3Array:
	_update()
	return _net


func get_selected() -> PackedVector3Array:
	_update()
	var positions := PackedVector3Array()
	for key in _selected:
		if key in _positions:
			positions.append(_positions[key])
	return positions


func get_selected_vertices() -> PackedVector3Array:
	var points := PackedVector3Array()
	for position in get_selected():
		points += _vertices[_key(position)]
	return points


func is_selected(position: Vector3) -> bool:
	return _key(position) in _selected


func select(positions: PackedVector3Array) -> void:
	_selected.clear()
	for position in positions:
		_selected[_key(position)] = true


func toggle(positions: PackedVector3Array) -> void:
	for position in positions:
		if not _selected.erase(_key(position)):
			_selected[_key(position)] = true


## Returns the handle under the pointer and, in an orthogonal view, all the handles behind it.
func find_at(view: HammeriteEditorView, at: Vector2) -> PackedVector3Array:
	var all := get_all()
	var nearest := view.find_nearest(at, all)
	var found := PackedVector3Array()
	for position in all if nearest >= 0 else found:
		var apart := position - all[nearest]
		if (
			(apart.slide(view.get_back()) if view.is_orthogonal else apart).length()
			< MERGE_DISTANCE
		):
			found.append(position)
	return found


## The odd offset keeps round numbers away from the borders between keys.
static func _key(position: Vector3) -> Vector3i:
	return Vector3i((position / MERGE_DISTANCE + Vector3.ONE * 0.37).floor())


func _mark_stale() -> void:
	_is_stale = true


func _update() -> void:
	if not _is_stale:
		return
	_is_stale = false
	_positions.clear()
	_vertices.clear()
	_net.clear()
	var brushes := _editor.get_selected_brushes()
	var patches := _editor.get_selected_patches()
	if brushes.size() + patches.size() > MAX_OBJECTS:
		return
	for brush in brushes:
		for face in brush.faces:
			_add_face(face.vertices)
	for patch in patches:
		if _corner_count == 1:
			_add_patch(patch.points, patch.size.y)


func _add_face(corners: PackedVector3Array) -> void:
	if _corner_count == ALL_CORNERS and corners:
		_add(corners)
		return
	for index in corners.size():
		_add(PackedVector3Array([corners[index], corners[index - 1]]).slice(0, _corner_count))


func _add_patch(points: PackedVector3Array, row_length: int) -> void:
	for index in points.size():
		_add([points[index]])
		if index % row_length:
			_net.append_array([points[index - 1], points[index]])
		if index >= row_length:
			_net.append_array([points[index - row_length], points[index]])


func _add(vertices: PackedVector3Array) -> void:
	var sum := Vector3.ZERO
	for vertex in vertices:
		sum += vertex
	var position := sum / vertices.size()
	_positions[_key(position)] = position
	_vertices[_key(position)] = vertices
