extends HammeriteEditorPanel
## The fields and the buttons that align the texture of the selected faces. A patch has no such
## numbers of its own, so for patches the fields shift, scale and turn from where the texture is.

const PanelParts := preload("panel_parts.gd")
const UvView := preload("uv_view.gd")
const ValueField := preload("value_field.gd")

## The fields show what this many of the selected faces have in common.
const MAX_FACES := 64
## The anchor of each button that justifies.
const ANCHORS: Dictionary[String, Vector2] = {
	"Left": Vector2(0, -1),
	"Right": Vector2(1, -1),
	"Top": Vector2(-1, 0),
	"Bottom": Vector2(-1, 1),
	"Centre": Vector2(0.5, 0.5),
}

var _offset := ValueField.new({"type": TYPE_VECTOR2})
var _scale := ValueField.new({"type": TYPE_VECTOR2})
var _rotation := ValueField.new({"type": TYPE_FLOAT})
var _repeats: Array[SpinBox] = [SpinBox.new(), SpinBox.new()]
var _has_faces := false

@onready var _uv_view: UvView = $UvView
@onready var _rows: GridContainer = $Fields


func _setup() -> void:
	_offset.part_changed.connect(_change_part.bind(_set_offset))
	_scale.part_changed.connect(_change_part.bind(_set_scale))
	_rotation.committed.connect(_set_rotation)
	for box in _repeats:
		box.min_value = 1
		box.select_all_on_focus = true
		box.tooltip_text = "How often a fitted texture repeats"
	var justify: Array[Control] = []
	for side in ANCHORS:
		justify.append(PanelParts.make_button(side, editor.justify_texture.bind(ANCHORS[side])))
	_add_row("Offset", [_offset])
	_add_row("Scale", [_scale])
	_add_row(
		"Rotation",
		[_rotation, PanelParts.make_button("Align to an edge", editor.align_texture_to_edge)]
	)
	_add_row("Justify", justify)
	_add_row("Repeat", [_repeats[0], _repeats[1], PanelParts.make_button("Fit", _fit)])
	var flip_u := PanelParts.make_button("Flip across", editor.scale_texture.bind(Vector2(-1, 1)))
	var flip_v := PanelParts.make_button("Flip down", editor.scale_texture.bind(Vector2(1, -1)))
	_add_row("", [flip_u, flip_v, PanelParts.make_button("Reset", editor.reset_texture)])


func _refresh() -> void:
	var faces := state.get_selected_faces().slice(0, MAX_FACES)
	_uv_view.show_face(faces[0] as HammeriteFace if faces else null)
	for brush in editor.get_selected_brushes():
		if faces.size() < MAX_FACES:
			faces.append_array(brush.faces)
	var alignments := faces.map(editor.get_texture_alignment).filter(
		func(it: Dictionary) -> bool: return not it.is_empty()
	)
	_has_faces = not alignments.is_empty()
	if not _has_faces:
		alignments = [{"offset": Vector2.ZERO, "scale": Vector2.ONE, "rotation": 0.0}]
	var common := _find_common(alignments)
	_offset.show_value(common.slice(0, 2))
	_scale.show_value(common.slice(2, 4))
	_rotation.show_value(null if is_nan(common[4]) else [rad_to_deg(common[4])])


## Returns the two offsets, the two scales and the rotation, with NAN for each that differs.
static func _find_common(alignments: Array) -> PackedFloat64Array:
	var common := PackedFloat64Array()
	for it: Dictionary in alignments:
		var own := PackedFloat64Array(
			[it.offset.x, it.offset.y, it.scale.x, it.scale.y, it.rotation]
		)
		common = common if common else own
		for index in own.size():
			common[index] = common[index] if is_equal_approx(own[index], common[index]) else NAN
	return common


func _add_row(title: String, controls: Array[Control]) -> void:
	var label := Label.new()
	label.text = title
	label.theme_type_variation = &"Dim"
	var row := HBoxContainer.new()
	row.name = title + "Row"
	row.size_flags_horizontal = SIZE_EXPAND_FILL
	row.add_theme_constant_override(&"separation", 2)
	for control in controls:
		control.size_flags_horizontal = SIZE_EXPAND_FILL
		row.add_child(control)
	_rows.add_child(label)
	_rows.add_child(row)


## Calls [param setter] with the axis and the number that a field's [param change] sets.
func _change_part(change: Callable, setter: Callable) -> void:
	var numbers: PackedFloat64Array = change.call(PackedFloat64Array([NAN, NAN]))
	var axis := int(is_nan(numbers[0]))
	setter.call(axis, numbers[axis])
	mark_stale()


func _set_offset(axis: int, texels: float) -> void:
	if _has_faces:
		editor.set_texture_offset(axis, texels)
	else:
		editor.shift_texture(Vector2(0, texels) if axis else Vector2(texels, 0))


func _set_scale(axis: int, factor: float) -> void:
	if _has_faces:
		editor.set_texture_scale(axis, factor)
	else:
		editor.scale_texture(Vector2(1, factor) if axis else Vector2(factor, 1))


func _set_rotation(degrees: PackedFloat64Array) -> void:
	var set_angle := editor.set_texture_rotation if _has_faces else editor.rotate_texture
	set_angle.call(deg_to_rad(degrees[0]))
	mark_stale()


func _fit() -> void:
	editor.fit_texture(Vector2(_repeats[0].value, _repeats[1].value))
