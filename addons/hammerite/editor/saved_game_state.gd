extends RefCounted
## Saves the game's settings that the open editor overrides, and restores them: the pause, the time
## scale, the mouse mode and the window's scaling.

## In pixels. The panels are shrunk in a smaller window.
const MIN_WINDOW_SIZE := Vector2(1100, 620)
## In pixels. The panels are enlarged in a much taller window.
const REFERENCE_HEIGHT := 1080.0

var _viewport: Viewport
var _focus: Control
## Each entry holds an object, a property and the game's value for it.
var _saved_values: Array[Array] = []


func _init(viewport: Viewport) -> void:
	_viewport = viewport
	_focus = viewport.gui_get_focus_owner()
	viewport.gui_release_focus()
	_override(viewport.get_tree(), &"paused", true)
	_override(Engine, &"time_scale", 1.0)
	_override(Input, &"mouse_mode", Input.MOUSE_MODE_VISIBLE)
	_override(viewport, &"disable_3d", true)
	if viewport is Window:
		# A low-resolution game stretches its viewport, which would leave no room for the panels.
		_override(viewport, &"content_scale_mode", Window.CONTENT_SCALE_MODE_DISABLED)
		_override(viewport, &"content_scale_stretch", Window.CONTENT_SCALE_STRETCH_FRACTIONAL)
		_override(viewport, &"content_scale_factor", _get_ui_scale())
		viewport.size_changed.connect(_on_window_resized)


func restore() -> void:
	if _viewport is Window:
		_viewport.size_changed.disconnect(_on_window_resized)
	for entry in _saved_values:
		(entry[0] as Object).set(entry[1] as StringName, entry[2])
	if is_instance_valid(_focus) and _focus.is_visible_in_tree():
		_focus.grab_focus()


func _override(object: Object, property: StringName, value: Variant) -> void:
	_saved_values.append([object, property, object.get(property)])
	object.set(property, value)


func _get_ui_scale() -> float:
	var size := Vector2((_viewport as Window).size)
	var fit := minf(size.x / MIN_WINDOW_SIZE.x, size.y / MIN_WINDOW_SIZE.y)
	return clampf(fit, 0.5, maxf(snappedf(size.y / REFERENCE_HEIGHT, 0.25), 1.0))


func _on_window_resized() -> void:
	if not is_equal_approx((_viewport as Window).content_scale_factor, _get_ui_scale()):
		(_viewport as Window).content_scale_factor = _get_ui_scale()
