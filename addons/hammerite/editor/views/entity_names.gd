extends RefCounted
## Draws the icon and the name of each entity that a view shows.

const MAX_ENTITIES := 48
## In metres. In the perspective view, an entity that is further away has only its icon.
const MAX_NAME_DISTANCE := 24.0
## Finding the entities takes a pass over the map. So it waits this many seconds after an edit, and
## is done no more often while a camera moves.
const DELAY := 0.2
const ICON_SIZE := Vector2(16, 16)
const UNNAMED_COLOR := Color(0.75, 0.77, 0.82)
## The patterns of the classnames that have each icon. The first match wins.
const ICONS: Dictionary[Texture2D, Array] = {
	preload("icons/light.svg"): ["light*"],
	preload("icons/player.svg"): ["info_player*"],
	preload("icons/sound.svg"): ["ambient_*", "*_sound", "*_speaker"],
	preload("icons/logic.svg"): ["logic_*", "math_*", "multi*"],
	preload("icons/trigger.svg"): ["trigger_*"],
	preload("icons/box.svg"): ["func_*", "prop_*"],
}
const OTHER_ICON := preload("icons/point.svg")

var _state: HammeriteEditorState
## What [method HammeriteEditor.get_entities_in_view] has found in each view.
var _found: Dictionary[HammeriteEditorView, Array] = {}
## The camera's transform and size, and the view's size, with which that was found.
var _cameras: Dictionary[HammeriteEditorView, Array] = {}
var _countdown := 0.0
var _is_due := false


func _init(state: HammeriteEditorState) -> void:
	_state = state
	for change: Signal in [state.editor.edited, state.editor.opened, state.changed]:
		change.connect(_mark_stale)


## Call it once in each frame.
func advance(delta: float) -> void:
	_countdown -= delta
	_is_due = _countdown <= 0.0
	if _is_due:
		_countdown = DELAY


## Returns the names that it has written.
func draw(view: HammeriteEditorView) -> PackedStringArray:
	var names := PackedStringArray()
	if not _state.shows_names or _state.is_dragging:
		return names
	var camera := [view.camera.transform, view.camera.size, view.size]
	if _is_due and camera != _cameras.get(view, []):
		_cameras[view] = camera
		_found[view] = _find(view)
	var taken: Array[Rect2] = []
	for entry: Dictionary in _found.get(view, []):
		var at := view.project(entry.position as Vector3)
		var icon_box := Rect2(at - ICON_SIZE / 2, ICON_SIZE)
		if not at.is_finite() or taken.any(icon_box.intersects):
			continue
		taken.append(icon_box)
		view.canvas.draw_circle(at, ICON_SIZE.x * 0.65, Color(0, 0, 0, 0.6), true, -1.0, true)
		view.canvas.draw_texture_rect(
			entry.icon as Texture2D, icon_box, false, entry.color as Color
		)
		var text_box := Rect2(at + Vector2(-entry.width / 2, -26), Vector2(entry.width, 16))
		if entry.text and not taken.any(text_box.intersects):
			taken.append(text_box)
			names.append(entry.text as String)
			view.draw_label(at + Vector2.UP * 14, entry.text as String, entry.text_color as Color)
	return names


static func get_icon(classname: String) -> Texture2D:
	for icon in ICONS:
		if ICONS[icon].any(classname.matchn):
			return icon
	return OTHER_ICON


func _mark_stale() -> void:
	_cameras.clear()
	_countdown = DELAY


func _find(view: HammeriteEditorView) -> Array[Dictionary]:
	var eye := view.camera.position
	if view.is_orthogonal:
		eye = view.find_placement(view.size / 2).position
	var planes := view.get_frustum(Rect2(Vector2.ZERO, view.size))
	var found := _state.editor.get_entities_in_view(eye, planes, MAX_ENTITIES, view.is_orthogonal)
	for entry in found:
		var entity: HammeriteEntity = entry.entity
		var targetname := entity.get_property_text(&"targetname").strip_edges()
		var distance := eye.distance_to(entry.position as Vector3)
		var text := (targetname if targetname else entity.classname).left(32)
		entry.text = text if view.is_orthogonal or distance < MAX_NAME_DISTANCE else ""
		entry.text_color = Color.WHITE if targetname else UNNAMED_COLOR
		entry.icon = get_icon(entity.classname)
		var font_size := view.get_theme_default_font_size()
		entry.width = (
			view
			. get_theme_default_font()
			. get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
			. x
		)
	return found
