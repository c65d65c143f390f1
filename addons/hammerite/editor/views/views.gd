extends VSplitContainer
## Holds the perspective view and the three orthogonal views, in two rows.

signal mouse_input(view: HammeriteEditorView, event: InputEventMouse)
signal menu_requested(view: HammeriteEditorView)
signal drawing(view: HammeriteEditorView)

const OrthogonalView := preload("orthogonal_view.gd")
const Overlay := preload("overlay.gd")
const PerspectiveView := preload("perspective_view.gd")

## In metres.
const EYE_HEIGHT := 1.5
## In metres. If the camera is higher than this above the floor, the player starts in the air.
const MAX_DROP := 4.0

## The view that the pointer was last over.
var active: HammeriteEditorView

var _state: HammeriteEditorState

@onready var perspective: PerspectiveView = $Upper/Perspective
@onready var orthogonal_views: Array[OrthogonalView] = [$Upper/Top, $Lower/Front, $Lower/Side]
@onready var overlay: Overlay = $Overlay
@onready var _upper: HSplitContainer = $Upper
@onready var _lower: HSplitContainer = $Lower


func _ready() -> void:
	active = perspective
	var world := World3D.new()
	for view in orthogonal_views:
		view.viewport.world_3d = world
	for view: HammeriteEditorView in [perspective] + orthogonal_views:
		view.mouse_input.connect(_on_mouse_input.bind(view))
		view.drawing.connect(_on_drawing.bind(view))
		view.menu_requested.connect(_on_menu_requested.bind(view))
		view.mouse_exited.connect(_on_mouse_exited)
		(view.get_node(^"Title") as Label).text = view.get_meta(&"title")
	_upper.dragged.connect(_lower.set_split_offset)
	_lower.dragged.connect(_upper.set_split_offset)
	perspective.rig.add_child(overlay.perspective)
	orthogonal_views[0].rig.add_child(overlay.orthogonal)


func attach(state: HammeriteEditorState) -> void:
	_state = state
	state.focus_requested.connect(_focus_on)


func enter(from: Camera3D) -> void:
	perspective.enter(from)
	for view in orthogonal_views:
		view.centre_on(perspective.camera.position if from else Vector3.ZERO)


func leave() -> void:
	perspective.leave()


## Switches between showing all four views and showing only the active one.
func toggle_layout() -> void:
	var shows_all := not (_upper.visible and _lower.visible)
	for view: HammeriteEditorView in [perspective] + orthogonal_views:
		view.visible = shows_all or view == active
	for row: Control in [_upper, _lower]:
		row.visible = shows_all or row == active.get_parent()
	overlay.orthogonal.visible = shows_all or active.is_orthogonal
	overlay.mark_stale()


## Moves the views to the player's start, for a map that has just been opened.
func go_to_start() -> void:
	var eye := Transform3D(Basis.looking_at(Vector3(6, -5, 6)), Vector3(-6, 5, -6))
	var centre := Vector3.ZERO
	for entity in _state.map.entities:
		if entity.classname.matchn("info_player_*"):
			centre = entity.get_aabb().get_center()
			eye = Transform3D(entity.facing, centre + Vector3.UP * 0.6)
			break
	perspective.camera.transform = eye
	for view in orthogonal_views:
		view.centre_on(centre)


## Returns the global transform for "Play from here": upright, on the floor under the camera, and
## facing the same way as the camera.
func get_player_transform() -> Transform3D:
	var eye := perspective.camera.position
	var shows_tools := _state.editor.shows_tool_brushes
	_state.editor.shows_tool_brushes = false
	var under := _state.editor.pick(eye, Vector3.DOWN)
	_state.editor.shows_tool_brushes = shows_tools
	var drop: float = eye.y - under.position.y - 0.05 if under else INF
	var feet := eye + Vector3.DOWN * (drop if drop < MAX_DROP else EYE_HEIGHT)
	var standing := (
		perspective.rig.transform
		* Transform3D(Basis(Vector3.UP, perspective.camera.rotation.y), feet)
	)
	return standing.orthonormalized()


func _focus_on(box: AABB) -> void:
	perspective.focus_on(box)
	for view in orthogonal_views:
		view.focus_on(box)


func _on_mouse_input(event: InputEventMouse, view: HammeriteEditorView) -> void:
	active = view
	var focus := get_viewport().gui_get_focus_owner()
	if focus is not LineEdit and focus is not TextEdit:
		view.grab_focus()
	mouse_input.emit(view, event)


func _on_menu_requested(view: HammeriteEditorView) -> void:
	active = view
	menu_requested.emit(view)


func _on_drawing(view: HammeriteEditorView) -> void:
	if view is OrthogonalView:
		(view as OrthogonalView).draw_coordinates()
		(view as OrthogonalView).draw_camera(perspective.camera.transform)
	overlay.draw(view)
	drawing.emit(view)


func _on_mouse_exited() -> void:
	_state.hovered = []
