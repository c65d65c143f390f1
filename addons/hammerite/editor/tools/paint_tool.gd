extends "tool.gd"
## Paints faces with the chosen texture, and picks textures from faces.


func _init(state: EditorState) -> void:
	super(state)
	hint = "Click or drag to paint faces, with Shift whole brushes. Alt-click picks a texture up."


func hover(view: View, event: InputEventMouse) -> void:
	var surface := _surface_at(view, event)
	_state.hovered = [surface] if surface else []


func click(view: View, event: InputEventMouseButton) -> void:
	var surface := _surface_at(view, event)
	if surface and not event.alt_pressed:
		_paint(surface)
	elif surface and surface is not HammeriteBrush:
		_state.set_option(&"texture", surface.get(&"texture"))


func begin_drag(view: View, press: InputEventMouseButton) -> Drag:
	var read := func(event: InputEventMouse) -> Object: return _surface_at(view, event)
	var drag := Drag.new(_state, "Paint", read, _paint)
	drag.rewinds = false
	drag.move(press)
	return drag


func _paint(surface: Object) -> bool:
	_state.run_on([surface], _editor.paint_selection.bind(_state.texture))
	return true


func _surface_at(view: View, event: InputEventMouse) -> Object:
	var hit := view.pick(event.position)
	if hit.is_empty() or hit.objects[-1] is HammeriteEntity:
		return null
	return hit.face if hit.face and not event.shift_pressed else hit.objects[-1]
