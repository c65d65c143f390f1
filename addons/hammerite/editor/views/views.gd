extends GridContainer
## Holds the perspective view and the three orthogonal views.

signal mouse_input(view: View, event: InputEventMouse)
signal drawing(view: View)

const EditorState := preload("../editor_state.gd")
const OrthogonalView := preload("orthogonal_view.gd")
const Overlay := preload("overlay.gd")
const PerspectiveView := preload("perspective_view.gd")
const View := preload("view.gd")

## In metres.
const EYE_HEIGHT := 1.5
## In metres. If the camera is higher than this above the floor, the player starts in the air.
const MAX_DROP := 4.0

## The view that the pointer was last over.
var active: View

var _state: EditorState

@onready var perspective: PerspectiveView = $Perspective
@onready var orthogonal_views: Array[OrthogonalView] = [$Top, $Front, $Side]
@onready var overlay: Overlay = $Overlay


func _ready() -> void:
	active = perspective
	var world := World3D.new()
	for view in orthogonal_views:
		view.viewport.world_3d = world
	for view: View in [perspective] + orthogonal_views:
		view.mouse_input.connect(_on_mouse_input.bind(view))
		view.drawing.connect(_on_drawing.bind(view))
		view.mouse_exited.connect(_on_mouse_exited)
		(view.get_node(^"Title") as Label).text = view.get_meta(&"title")
	perspective.rig.add_child(overlay.perspective)
	orthogonal_views[0].rig.add_child(overlay.orthogonal)


func attach(state: EditorState) -> void:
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
	columns = 3 - columns
	for view: View in [perspective] + orthogonal_views:
		view.visible = columns == 2 or view == active
	overlay.orthogonal.visible = columns == 2 or active.is_orthogonal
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


func _on_mouse_input(event: InputEventMouse, view: View) -> void:
	active = view
	var focus := get_viewport().gui_get_focus_owner()
	if focus is not LineEdit and focus is not TextEdit:
		view.grab_focus()
	mouse_input.emit(view, event)


func _on_drawing(view: View) -> void:
	overlay.draw(view)
	drawing.emit(view)


func _on_mouse_exited() -> void:
	_state.hovered = []
