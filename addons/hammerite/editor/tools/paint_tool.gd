extends HammeriteEditorTool
## Paints faces with the chosen texture, and picks textures from faces.


func _setup() -> void:
	hint = "Click or drag to paint faces, with Shift whole brushes. Alt-click picks a texture up."


func hover(view: HammeriteEditorView, event: InputEventMouse) -> void:
	var surface := _surface_at(view, event)
	state.hovered = [surface] if surface else []


func click(view: HammeriteEditorView, event: InputEventMouseButton) -> void:
	var surface := _surface_at(view, event)
	if surface and not event.alt_pressed:
		_paint(surface)
	elif surface and surface is not HammeriteBrush:
		state.set_option(&"texture", surface.get(&"texture"))


func begin_drag(view: HammeriteEditorView, press: InputEventMouseButton) -> HammeriteEditorDrag:
	var read := func(event: InputEventMouse) -> Object: return _surface_at(view, event)
	var drag := HammeriteEditorDrag.new(state, "Paint", read, _paint)
	drag.rewinds = false
	drag.move(press)
	return drag


func _paint(surface: Object) -> bool:
	state.run_on([surface], editor.paint_selection.bind(state.texture))
	return true


func _surface_at(view: HammeriteEditorView, event: InputEventMouse) -> Object:
	var hit := view.pick(event.position)
	if hit.is_empty() or hit.objects[-1] is HammeriteEntity:
		return null
	return hit.face if hit.face and not event.shift_pressed else hit.objects[-1]
