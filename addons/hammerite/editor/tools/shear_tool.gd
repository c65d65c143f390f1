extends HammeriteEditorTool
## Shears the selection when a side of its bounding box is dragged along itself.

const MoveDrag := preload("move_drag.gd")

const SIDES: Array[Vector3] = [
	Vector3.LEFT, Vector3.RIGHT, Vector3.DOWN, Vector3.UP, Vector3.FORWARD, Vector3.BACK
]


func _setup() -> void:
	hint = "Drag a side of the box to slide it, while the opposite side stays. Alt goes up."


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var sides := _get_sides(view)
	var grabbed := view.find_nearest(press.position, sides.map(_get_middle))
	if grabbed < 0:
		return super(view, press)
	var side: Vector3 = sides[grabbed]
	var move_drag := MoveDrag.new(view, press, _get_middle(side))
	var read := func(event: InputEventMouse) -> Vector3:
		return state.snap(move_drag.offset(event)).slide(side)
	var apply := func(offset: Vector3) -> bool: return editor.shear_selection(side, offset)
	var drag := HammeriteEditorDrag.new(state, "Shear", read, apply)
	drag.describe = state.format_point
	return drag


func draw(view: HammeriteEditorView) -> void:
	super(view)
	if state.bounds.has_volume() and not state.is_dragging:
		view.draw_box(state.bounds, Color(HANDLE_COLOR, 0.5), 1.0)
		view.draw_handles(_get_sides(view).map(_get_middle), HANDLE_COLOR)


## An orthogonal view offers only the sides that it shows edge on.
func _get_sides(view: HammeriteEditorView) -> Array:
	var is_offered := func(side: Vector3) -> bool:
		return state.bounds.has_volume() and not (view.is_orthogonal and side.dot(view.get_back()))
	return [] + SIDES.filter(is_offered)


func _get_middle(side: Vector3) -> Vector3:
	return state.bounds.get_center() + side * state.bounds.size / 2
