extends RefCounted
## Finds what the right-click menu offers, from the selection and from what is under the pointer.

const Views := preload("views/views.gd")

var _state: HammeriteEditorState
var _editor: HammeriteEditor
var _views: Views


func _init(state: HammeriteEditorState, views: Views) -> void:
	_state = state
	_editor = state.editor
	_views = views


func has_selected_groups() -> bool:
	return _state.selection.any(func(it: Object) -> bool: return it is HammeriteGroup)


func has_selected_geometry() -> bool:
	return _editor.get_selected_brushes().size() + _editor.get_selected_patches().size() > 0


func can_move_to_entity() -> bool:
	return has_selected_geometry() and _find_brush_entity() != null


func describe_move_to_entity() -> String:
	return "Move to " + HammeriteEditorState.get_entity_title(_find_brush_entity())


func move_to_entity() -> void:
	_editor.move_selection_to_entity(_find_brush_entity())


func get_layers() -> Dictionary:
	var choices := {"Default layer": _editor.move_selection_to_group.bind(null)}
	for group in _state.map.groups:
		if group.type != HammeriteGroup.TYPE_GROUP:
			var title := "%s (%d)" % [group.name, group.id] if group.name in choices else group.name
			choices[title] = _editor.move_selection_to_group.bind(group)
	return choices


func get_brush_classes() -> Dictionary:
	var make := func(type: HammeriteEntityType) -> void: _editor.create_brush_entity(type.classname)
	return _list_classes(true, make)


func get_point_classes() -> Dictionary:
	var view := _views.active
	var at := view.pointer
	var add := func(type: HammeriteEntityType) -> void:
		_editor.create_entity(type.classname, view.find_position_for(at, type.aabb))
	return _list_classes(false, add)


## Returns the brush entity under the pointer, or null. It looks through the selection, and in an
## orthogonal view through the world too.
func _find_brush_entity() -> HammeriteEntity:
	var view := _views.active
	for hit in view.pick_all(view.pointer):
		var objects: Array = hit.objects
		var entity := objects[-2] as HammeriteEntity if objects.size() > 1 else null
		if not objects.any(_state.selection.has) and (entity or not view.is_orthogonal):
			return entity
	return null


## Classes whose names begin with the same word share a submenu.
static func _list_classes(is_brush: bool, choose: Callable) -> Dictionary:
	var families := {}
	for type in HammeriteEntityTypes.get_types():
		if type.is_brush() == is_brush and type.in_fgd:
			var family: Dictionary = families.get_or_add(type.classname.get_slice("_", 0), {})
			family[type.classname] = choose.bind(type)
	var choices := {}
	for word: String in families:
		var family: Dictionary = families[word]
		choices.merge(family if family.size() == 1 else {word: family})
	choices.sort()
	return choices
