extends HammeriteEditorPanel
## Lists the entity types. A point entity is placed with a click, and a brush entity is made from
## the selected brushes.

const PanelParts := preload("panel_parts.gd")

var _is_filled := false

@onready var _search: LineEdit = %Search
@onready var _list: ItemList = %List


func _setup() -> void:
	_search.text_changed.connect(_fill.unbind(1))
	_search.text_submitted.connect(_choose_first.unbind(1))
	_list.item_selected.connect(_choose)
	editor.opened.connect(func() -> void: _is_filled = false)


func _refresh() -> void:
	if not _is_filled:
		_fill()


func _fill() -> void:
	_is_filled = true
	_list.clear()
	var square := GradientTexture2D.new()
	square.gradient = Gradient.new()
	square.gradient.colors = [Color.WHITE, Color.WHITE]
	square.width = 10
	square.height = 10
	for is_brush: bool in [false, true]:
		var header := _list.add_item(
			"Made of the selected brushes" if is_brush else "Placed with a click", null, false
		)
		_list.set_item_custom_fg_color(header, DIM_COLOR)
		for type in HammeriteEntityTypes.get_types():
			if (
				type.is_brush() == is_brush
				and type.in_fgd
				and PanelParts.matches(type.classname, _search.text)
			):
				var index := _list.add_item(type.classname, square)
				_list.set_item_icon_modulate(index, type.color)
				_list.set_item_tooltip(index, type.description)
				_list.set_item_metadata(index, type)
		if header == _list.item_count - 1:
			_list.remove_item(header)


## Chooses the type whose name is exactly the search text, or failing that the first in the list.
func _choose_first() -> void:
	var texts := range(_list.item_count).map(_list.get_item_text)
	if texts:
		_search.release_focus()
		_choose(maxi(texts.find(_search.text.strip_edges()), 1))


func _choose(index: int) -> void:
	var type: HammeriteEntityType = _list.get_item_metadata(index)
	_list.deselect_all()
	if type.is_brush():
		editor.create_brush_entity(type.classname)
	else:
		state.begin_placing(type.aabb, _place.bind(type.classname))


func _place(at: Vector3, classname: String) -> void:
	editor.create_entity(classname, at)
