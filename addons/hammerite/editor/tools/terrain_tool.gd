extends HammeriteEditorTool
## Makes terrain of faces, and raises, smooths and blends it with a round brush.

enum Effect { RAISE, SMOOTH, BLEND }

const NumberFields := preload("number_fields.gd")

## The power of the coarsest terrain. It has 2 to that power cells along a side.
const MIN_POWER := 2
## How far one touch at full strength raises the terrain, as a share of the brush's radius.
const RISE := 0.2
## How far the pointer moves between two touches, as a share of the brush's radius.
const SPACING := 0.25
const SEGMENTS := 40

var _effect := OptionButton.new()
var _radius := NumberFields.new("Radius", 1, 96.0)
var _strength := NumberFields.new("Strength", 1, 0.5)
var _cells := OptionButton.new()
## The hit on terrain that is under the pointer, if there is one.
var _hit := {}
## The blend of each point within the brush, by its position.
var _points := {}


func _setup() -> void:
	hint = "Shift-click faces and make terrain of them. Drag to sculpt it; Ctrl goes the other way."
	for effect: String in Effect:
		_effect.add_item(effect.capitalize())
	for power in range(MIN_POWER, MIN_POWER + 3):
		_cells.add_item("%d cells" % (1 << power))
	_cells.select(1)
	var make := Button.new()
	make.text = "Make terrain"
	make.pressed.connect(_make_terrain)
	var remove := Button.new()
	remove.text = "Remove terrain"
	remove.pressed.connect(editor.remove_terrain)
	options = HBoxContainer.new()
	for control: Control in [_effect, _radius, _strength, VSeparator.new(), _cells, make, remove]:
		control.focus_mode = Control.FOCUS_NONE
		options.add_child(control)


func activate() -> void:
	_hit = {}


func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	super(view, event)
	if _aim(view, event):
		state.hovered = []


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	if _aim(view, event):
		_touch(event.is_command_or_control_pressed())
	else:
		super(view, event)


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	if not _aim(view, press):
		return super(view, press)
	# The pointer's position at the last touch. A lambda cannot assign to a local variable.
	var last: Array[Vector2] = [Vector2.INF]
	var spacing := _get_radius() * SPACING / view.get_pixel_size(_hit.position as Vector3)
	var read := func(event: InputEventMouse) -> Variant:
		if not _aim(view, event) or event.position.distance_to(last[0]) < spacing:
			return null
		last[0] = event.position
		return event.position
	var apply := func(_at: Vector2) -> bool: return _touch(press.is_command_or_control_pressed())
	var title := _effect.get_item_text(_effect.selected) + " terrain"
	var drag := HammeriteEditorDrag.new(state, title, read, apply)
	drag.rewinds = false
	drag.move(press)
	return drag


func draw(view: HammeriteEditorView) -> void:
	super(view)
	if _hit.is_empty() or not view.has_focus():
		return
	var centre: Vector3 = _hit.position
	var up := _get_up()
	var spoke := Basis.IDENTITY[up.abs().min_axis_index()].slide(up).normalized() * _get_radius()
	for step in SEGMENTS:
		var from := centre + spoke.rotated(up, TAU * step / SEGMENTS)
		view.draw_segment(
			from, centre + spoke.rotated(up, TAU * (step + 1) / SEGMENTS), HANDLE_COLOR
		)
	for point: Vector3 in _points:
		view.draw_handle(point, HANDLE_COLOR.lerp(BOX_COLOR, _points[point] as float), 1.5)


func _make_terrain() -> void:
	if editor.create_terrain(state.selection, MIN_POWER + _cells.selected):
		editor.select([])


## Returns whether the brush is on terrain. With Shift it never is, so that a face can be selected.
func _aim(view: HammeriteEditorView, event: InputEventMouse) -> bool:
	var ray := view.get_ray(event.position)
	_hit = {} if event.shift_pressed else editor.pick(ray[0], ray[1])
	var face: HammeriteFace = _hit.get("face")
	if face == null or face.displacement == null or not _get_radius() > 0.0:
		_hit = {}
		return false
	_points = editor.get_terrain_points(_hit.position as Vector3, _get_radius())
	return true


func _get_radius() -> float:
	return _radius.get_numbers().x / state.units_per_meter


func _get_up() -> Vector3:
	return (_hit.face as HammeriteFace).plane.normal


func _touch(is_reversed: bool) -> bool:
	var centre: Vector3 = _hit.position
	var radius := _get_radius()
	var amount := _strength.get_numbers().x * (-1.0 if is_reversed else 1.0)
	match _effect.selected:
		Effect.RAISE:
			return editor.raise_terrain(centre, radius, amount * RISE * radius, _get_up())
		Effect.SMOOTH:
			return editor.smooth_terrain(centre, radius, absf(amount), _get_up())
	return editor.blend_terrain(centre, radius, amount)
