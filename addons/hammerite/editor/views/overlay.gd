extends Node
## Draws what the views show over the level: edges, the selection, gizmos, names, wires,
## portals and the path of a leak.

const EntityNames := preload("entity_names.gd")
const OverlayMeshes := preload("overlay_meshes.gd")
const Portals := preload("portals.gd")

const CONNECTION_COLOR := Color(0.35, 0.95, 0.55, 0.85)
const TARGET_COLOR := Color(0.4, 0.7, 1.0, 0.85)
const LEAK_COLOR := Color(1.0, 0.2, 0.8)
const CALL_COLOR := Color(1.0, 0.95, 0.4)
const CALL_SECONDS := 0.8
const MAX_CALLS := 64
const MAX_LABELS := 24
## In metres. Labels that are further away are left out.
const MAX_LABEL_DISTANCE := 12.0

var perspective: OverlayMeshes
var orthogonal: OverlayMeshes
## The calls that are highlighted. Each holds two positions, and the seconds that are left.
var calls: Array[Array] = []
var portals := Portals.new()

var _state: HammeriteEditorState
var _meshes: Dictionary[StringName, ArrayMesh] = {}
var _names: EntityNames
var _gizmos := HammeriteGizmoBuffer.new()
var _selected: Array[HammeriteEntity] = []
var _hovered := []
var _is_stale := true
var _are_wires_stale := true


func _init() -> void:
	for part: StringName in [&"wires", &"hovered", &"selected", &"selected_faces", &"gizmos"]:
		_meshes[part] = ArrayMesh.new()
	perspective = OverlayMeshes.new(false, _meshes)
	orthogonal = OverlayMeshes.new(true, _meshes)


func _process(delta: float) -> void:
	if _state == null or not _state.editor.is_open() or _state.map == null:
		return
	var editor := _state.editor
	_names.advance(delta)
	if _is_stale or editor.map_3d.is_simulating():
		_update_meshes()
	if _are_wires_stale and not _state.is_dragging:
		_draw_wires()
	if _hovered != _state.hovered:
		_hovered = _state.hovered.duplicate()
		_fill(&"hovered", Mesh.PRIMITIVE_LINES, editor.get_edges(_hovered))
	var picked := _selected.duplicate()
	picked.append_array(_hovered.filter(func(it: Object) -> bool: return it is HammeriteEntity))
	_gizmos.clear()
	perspective.show_gizmos(editor.draw_gizmos(_gizmos, picked))
	_gizmos.fill_mesh(_meshes[&"gizmos"])
	for entry in calls:
		entry[2] -= delta
	calls.assign(calls.filter(func(entry: Array) -> bool: return entry[2] > 0.0))


func attach(state: HammeriteEditorState) -> void:
	_state = state
	_names = EntityNames.new(state)
	var editor := state.editor
	for change: Signal in [editor.edited, editor.selection_changed, editor.opened, state.changed]:
		change.connect(mark_stale)
	state.input_called.connect(_on_input_called)


func mark_stale() -> void:
	_is_stale = true
	_are_wires_stale = true


func draw(view: HammeriteEditorView) -> void:
	for entry in calls:
		var fraction_left: float = entry[2] / CALL_SECONDS
		view.draw_segment(
			entry[0] as Vector3, entry[1] as Vector3, Color(CALL_COLOR, fraction_left), 3.0
		)
		view.draw_handle(
			(entry[1] as Vector3).lerp(entry[0] as Vector3, fraction_left * fraction_left),
			CALL_COLOR
		)
	for index in range(1, _state.leak.size()):
		view.draw_segment(_state.leak[index - 1], _state.leak[index], LEAK_COLOR, 3.0)
	if _state.shows_portals:
		if not view.is_orthogonal:
			portals.follow(_state.editor.map_3d, view.camera.position)
		portals.draw(view)
	var names := _names.draw(view)
	if view.is_orthogonal:
		return
	for label in _gizmos.get_labels(view.camera.position, MAX_LABELS):
		var distance := view.camera.position.distance_to(label.position as Vector3)
		if distance < MAX_LABEL_DISTANCE and label.text not in names:
			view.draw_label(
				view.project(label.position as Vector3), label.text as String, label.color as Color
			)


func _update_meshes() -> void:
	var editor := _state.editor
	_is_stale = false
	perspective.show_wireframes(editor.get_wireframes(_state.shows_edges))
	if orthogonal.visible:
		orthogonal.show_wireframes(editor.get_wireframes(true))
	_selected = editor.get_selected_entities()
	_fill(&"selected", Mesh.PRIMITIVE_LINES, editor.get_edges(_state.selection))
	_fill(&"selected_faces", Mesh.PRIMITIVE_TRIANGLES, editor.get_triangles(_state.selection))
	_fill(&"hovered", Mesh.PRIMITIVE_LINES, editor.get_edges(_hovered))


func _draw_wires() -> void:
	_are_wires_stale = false
	var lines := HammeriteGizmoBuffer.new()
	var selected := _selected.duplicate()
	selected.erase(_state.map.entities[0])
	var links: Array[Dictionary] = []
	if _state.shows_all_wires:
		links = _state.editor.get_links()
	elif selected:
		links = _state.editor.get_links_of(selected)
	for link in links:
		if link.to:
			var color := CONNECTION_COLOR if link.connection else TARGET_COLOR
			lines.draw_arrow(
				_centre(link.from as HammeriteEntity), _centre(link.to as HammeriteEntity), color
			)
	lines.fill_mesh(_meshes[&"wires"])


func _on_input_called(
	from: HammeriteEntity, _output: String, to: HammeriteEntity, _input: String
) -> void:
	if from and to and calls.size() < MAX_CALLS:
		calls.append([from.get_aabb().get_center(), to.get_aabb().get_center(), CALL_SECONDS])


func _centre(entity: HammeriteEntity) -> Vector3:
	return _state.editor.get_bounds([entity]).get_center()


func _fill(part: StringName, primitive: Mesh.PrimitiveType, points: PackedVector3Array) -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	_meshes[part].clear_surfaces()
	if points:
		_meshes[part].add_surface_from_arrays(primitive, arrays)
