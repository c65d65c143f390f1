class_name HammeriteEditorState
extends RefCounted
## The state that the editor's views, tools and panels share.

## Emitted when one of the options below has changed.
signal changed
## Emitted with a message for the status bar.
signal message_posted(text: String, is_error: bool)
## Emit it to move the views to [param bounds].
signal focus_requested(bounds: AABB)
## Emit it to have the workspace do an action. [param run] is its callable, or one of its choices.
signal action_requested(id: StringName, run: Callable)
## Emitted when the drag that is under way has to end, and to change nothing.
signal drag_cancelled
## Emitted when a connection fires while the editor is open. Either entity may be null.
signal input_called(from: HammeriteEntity, output: String, to: HammeriteEntity, input: String)

const ActionTable := preload("action_table.gd")

## The limits of the grid's spacing, in map units.
const MIN_GRID := 0.125
const MAX_GRID := 512.0
const FIRST_WORK_BOUNDS := AABB(Vector3.ZERO, Vector3.ONE * 4)

var editor: HammeriteEditor
var actions := ActionTable.new()
## The id of the active tool.
var tool_name := &"select"
## The grid's spacing, in map units.
var grid_units := 16.0
var snaps := true
## The texture that new brushes get, and that the Paint tool applies.
var texture := "wall"
## Whether the perspective view shows the game's light, rather than every texture at full
## brightness.
var is_lit := false
## Whether a bake that the editor has started is under way.
var is_baking := false
var shows_all_wires := false
var shows_edges := true
var shows_names := true
var shows_portals := false
## The bounding box of what the next click places, about its own origin.
var placed_box := AABB()
## Adds that object at a position.
var place: Callable
## The trail that the views draw from an entity out to the void.
var leak := PackedVector3Array()

## The selected objects.
var selection := []:
	get:
		_update_selection()
		return selection
## The bounding box of the selection.
var bounds := AABB():
	get:
		_update_selection()
		return bounds
## The bounds of the last brushes that were selected. An orthogonal view gives new brushes this
## depth.
var work_bounds := FIRST_WORK_BOUNDS:
	get:
		_update_selection()
		return work_bounds
## The objects that a click would select.
var hovered := []
var is_dragging := false

## The grid's spacing, in metres.
var grid: float:
	get:
		return grid_units / units_per_meter
var units_per_meter: float:
	get:
		return map.units_per_meter if map else 32.0
var map: HammeriteMap:
	get:
		return editor.map_3d.map if editor.map_3d else null

var _paused_process_mode := Node.PROCESS_MODE_INHERIT
var _is_level_unpaused := false
var _is_stale := true


func _init(owner_editor: HammeriteEditor) -> void:
	editor = owner_editor
	editor.edited.connect(mark_stale)
	editor.selection_changed.connect(mark_stale)


func mark_stale() -> void:
	_is_stale = true


## Runs only on demand, because it builds the pending edits, and a script may make a thousand of
## those in one frame.
func _update_selection() -> void:
	if not _is_stale:
		return
	_is_stale = false
	selection = editor.get_selection()
	bounds = editor.get_bounds(selection)
	if bounds.has_volume() and not is_dragging and not editor.get_selected_brushes().is_empty():
		work_bounds = bounds


## A selection by texture holds patches beside its faces.
func get_selected_faces() -> Array:
	return selection.filter(_is_face)


func has_selected_faces() -> bool:
	return selection.any(_is_face)


func has_selected_objects() -> bool:
	return not selection.is_empty() and not has_selected_faces()


## Sets one of the options above, and emits [signal changed].
func set_option(option: StringName, value: Variant) -> void:
	set(option, value)
	changed.emit()


func scale_grid(factor: float) -> void:
	set_option(&"grid_units", clampf(grid_units * factor, MIN_GRID, MAX_GRID))


## Has the next click in a view call [param add] with the position at which [param box] fits.
func begin_placing(box: AABB, add: Callable) -> void:
	placed_box = box
	place = add
	set_option(&"tool_name", &"place")


## Does the action that has [param id], as its key would.
func perform(id: StringName) -> void:
	var action := actions.get_action(id)
	if action:
		action_requested.emit(id, action.run)


## An undo step that a script has left open would block an undo or a save for ever.
func end_open_steps() -> void:
	while editor.end_step():
		pass


## Shows [param text] in the status bar for a few seconds.
func post_message(text: String, is_error := false) -> void:
	message_posted.emit(text, is_error)


## Snaps [param point] to the grid, or to an eighth of a map unit while snapping is off.
func snap(point: Vector3) -> Vector3:
	return point.snappedf(get_snap_step())


func get_snap_step() -> float:
	return grid if snaps else MIN_GRID / units_per_meter


## Returns [param point] as a map would write it, in map units and axes.
func format_point(point: Vector3) -> String:
	var units := to_map_axes(point) * units_per_meter
	return " ".join([units.x, units.y, units.z].map(format_number))


## Returns the size of a box as text, in map units and axes.
func format_size(size: Vector3) -> String:
	return format_point(size).replace(" ", " x ")


## Returns the vector in Godot's axes for one in the map's.
static func from_map_axes(vector: Vector3) -> Vector3:
	return Vector3(vector.y, vector.z, vector.x)


static func to_map_axes(vector: Vector3) -> Vector3:
	return Vector3(vector.z, vector.x, vector.y)


static func format_number(number: float) -> String:
	# Adding 0 turns a negative zero into a plain one.
	return String.num(snappedf(number, 0.001) + 0.0, 3).trim_suffix(".0")


## Runs [param command] on [param objects], and leaves the selection as it was.
func run_on(objects: Array, command: Callable) -> void:
	var previous := editor.get_selection()
	editor.select(objects)
	command.call()
	editor.select(previous)


## Selects [param object], and moves the views to it.
func select_and_focus(object: Object) -> void:
	editor.select([object])
	if bounds.has_surface():
		focus_requested.emit(bounds)


func get_entity_node(entity: HammeriteEntity) -> Node3D:
	return editor.map_3d.get_entity_node(entity) if editor.map_3d else null


## Lets the level's nodes and physics run while the rest of the game stays paused.
func set_level_unpaused(is_unpaused: bool) -> void:
	if is_unpaused == _is_level_unpaused:
		return
	_is_level_unpaused = is_unpaused and editor.map_3d != null
	if editor.map_3d == null:
		return
	if is_unpaused:
		_paused_process_mode = editor.map_3d.process_mode
	editor.map_3d.process_mode = Node.PROCESS_MODE_ALWAYS if is_unpaused else _paused_process_mode
	PhysicsServer3D.set_active(is_unpaused or not editor.get_tree().paused)


func set_world_running(is_running: bool) -> void:
	set_level_unpaused(is_running)
	if editor.map_3d == null:
		return
	if is_running:
		editor.map_3d.start_simulation()
	else:
		editor.map_3d.stop_simulation()
	changed.emit()


func reset_world() -> void:
	if editor.map_3d:
		editor.map_3d.reset_simulation()
	changed.emit()


static func get_entity_title(entity: HammeriteEntity) -> String:
	var targetname := entity.get_property_text(&"targetname").strip_edges()
	return "%s (%s)" % [targetname, entity.classname] if targetname else entity.classname


static func _is_face(object: Object) -> bool:
	return object is HammeriteFace
