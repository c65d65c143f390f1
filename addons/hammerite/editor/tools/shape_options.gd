extends HBoxContainer
## The choice of what a drag draws.

const NumberFields := preload("number_fields.gd")

## The label of each shape, and the unit of its count.
const SHAPES: Dictionary[int, Array] = {
	HammeriteEditor.SHAPE_BOX: ["Box", ""],
	HammeriteEditor.SHAPE_WEDGE: ["Wedge", ""],
	HammeriteEditor.SHAPE_CYLINDER: ["Cylinder", "sides"],
	HammeriteEditor.SHAPE_ARCH: ["Arch", "stones"],
	HammeriteEditor.SHAPE_STAIRS: ["Stairs", "steps"],
	HammeriteEditor.SHAPE_CONE: ["Cone", "sides"],
	HammeriteEditor.SHAPE_SPHERE: ["Sphere", "sides"],
}
const PATCHES: Dictionary[int, String] = {
	HammeriteEditor.PATCH_FLAT: "Flat patch",
	HammeriteEditor.PATCH_BEVEL: "Bevel patch",
	HammeriteEditor.PATCH_HALF_CYLINDER: "Half-pipe patch",
	HammeriteEditor.PATCH_CYLINDER: "Pipe patch",
}

var _shape := OptionButton.new()
var _count := SpinBox.new()
var _thickness := NumberFields.new("Thickness", 1, 16.0)


func _init() -> void:
	for shape in SHAPES:
		_shape.add_item(SHAPES[shape][0] as String)
	for patch in PATCHES:
		_shape.add_item(PATCHES[patch])
	_shape.name = "Shape"
	_shape.focus_mode = Control.FOCUS_NONE
	_shape.fit_to_longest_item = false
	_shape.tooltip_text = "What a drag draws"
	_shape.item_selected.connect(_show_fields.unbind(1))
	_count.name = "Count"
	_count.custom_minimum_size.x = 108
	_count.select_all_on_focus = true
	_count.min_value = 1
	_count.max_value = 256
	_count.value = 8
	var line := _count.get_line_edit()
	line.text_submitted.connect(line.release_focus.unbind(1), CONNECT_DEFERRED)
	for control: Control in [_shape, _count, _thickness]:
		add_child(control)
	_show_fields()


## Adds the shape, and returns whether that worked. It was dragged by [param dragged] on a surface
## that has [param normal].
func create(state: HammeriteEditorState, box: AABB, normal: Vector3, dragged: Vector3) -> bool:
	var shape := _shape.selected
	if shape not in SHAPES:
		return state.editor.create_patch(shape - SHAPES.size(), box, state.texture, normal) != null
	var direction := normal
	if shape in [HammeriteEditor.SHAPE_WEDGE, HammeriteEditor.SHAPE_STAIRS]:
		direction = dragged
	elif shape == HammeriteEditor.SHAPE_ARCH and normal.y:
		direction = Vector3.RIGHT if box.size.x < box.size.z else Vector3.BACK
	var thickness := (
		_thickness.get_numbers().x / state.units_per_meter if _thickness.visible else 0.0
	)
	var made := state.editor.create_shape(
		shape, box, state.texture, int(_count.value), direction, thickness
	)
	return not made.is_empty()


func _show_fields() -> void:
	_count.suffix = SHAPES[_shape.selected][1] if _shape.selected in SHAPES else ""
	_count.visible = not _count.suffix.is_empty()
	_thickness.visible = _shape.selected == HammeriteEditor.SHAPE_ARCH
