extends HammeriteEditorPanel
## Lists the map's layers, groups, entities, brushes and classes. A row's children are made when it
## is expanded.

const PanelParts := preload("panel_parts.gd")

const CHECKBOX_PROPERTIES: Dictionary[int, String] = {1: "visible", 2: "locked", 3: "omit"}
## If a group has more entities than this, they are sorted into folders by class.
const MAX_ENTITIES_WITHOUT_FOLDERS := 24
const MAX_ROWS := 500

## The child groups of each group. The key for the default layer is null.
var _groups := {}
## The entities of each group. The key for the default layer is null.
var _entities := {}
## The rows that are expanded. The key is a row's object or, for a folder, its group and its title.
var _expanded := {[null, ""]: true}
var _rows: Dictionary[Object, TreeItem] = {}
var _is_changed := true

@onready var _tree: Tree = %Tree
@onready var _search: LineEdit = %Search


func _setup() -> void:
	for column in 4:
		_tree.set_column_title(column, ["Name", "Show", "Lock", "Omit"][column] as String)
		_tree.set_column_expand(column, column == 0)
		_tree.set_column_clip_content(column, column == 0)
	_tree.item_collapsed.connect(_on_folded)
	_tree.item_edited.connect(_on_edited)
	_tree.multi_selected.connect(_select_rows.unbind(3), CONNECT_DEFERRED)
	_tree.item_activated.connect(_on_activated)
	for change: Signal in [editor.edited, editor.opened]:
		change.connect(_on_changed)
	_search.text_changed.connect(_on_changed.unbind(1))
	(%AddLayer as Button).pressed.connect(_add_layer)
	(%Layer as OptionButton).item_selected.connect(_on_layer_chosen)
	(%MoveHere as Button).pressed.connect(
		func() -> void: editor.move_selection_to_group(editor.layer)
	)


func _on_changed() -> void:
	_is_changed = true
	mark_stale()


func _refresh() -> void:
	if _is_changed:
		_is_changed = false
		_rebuild()
	_tree.set_block_signals(true)
	_tree.deselect_all()
	for object: Object in state.selection:
		if object in _rows:
			_rows[object].select(0)
	_tree.set_block_signals(false)
	(%MoveHere as Button).disabled = state.selection.is_empty()


func _rebuild() -> void:
	_groups.clear()
	_entities.clear()
	_rows.clear()
	_tree.clear()
	var root := _tree.create_item()
	var layers: Array[HammeriteGroup] = [null]
	for group in state.map.groups:
		if group.parent == null and group.type != HammeriteGroup.TYPE_GROUP:
			layers.append(group)
		else:
			(_groups.get_or_add(group.parent, []) as Array).append(group)
	for entity: HammeriteEntity in state.map.entities.slice(1):
		(_entities.get_or_add(entity.group, []) as Array).append(entity)
	_list_layers(layers)
	if _search.text.strip_edges():
		var matches_search := func(it: Object) -> bool:
			return PanelParts.matches(_title(it), _search.text)
		_add_rows(
			root, ([] + state.map.groups + state.map.entities.slice(1)).filter(matches_search)
		)
		return
	var default_layer := _add_folder(root, "Default layer", [null, ""], _fill_group.bind(null))
	var properties := editor.get_default_layer_properties()
	properties.erase("omit")
	_add_check_boxes(default_layer, properties, editor.set_default_layer_property)
	_add_rows(root, layers.slice(1))
	_add_folder(root, "Classes", [null, "  "], _fill_classes)


func _list_layers(layers: Array[HammeriteGroup]) -> void:
	var chooser: OptionButton = %Layer
	chooser.clear()
	for layer in layers:
		chooser.add_item(_title(layer) if layer else "Default layer")
		chooser.set_item_metadata(-1, layer)
	chooser.select(maxi(layers.find(editor.layer), 0))


static func _title(object: Object) -> String:
	if object is HammeriteEntity:
		return HammeriteEditorState.get_entity_title(object as HammeriteEntity)
	if object is HammeriteGroup:
		return object.get(&"name") if object.get(&"name") else "Unnamed"
	if object is HammeritePatch:
		return "Patch, " + (object as HammeritePatch).texture
	var faces := (object as HammeriteBrush).faces
	return "Brush, " + (faces[0].texture if faces else "")


func _add_rows(parent: TreeItem, objects: Array) -> void:
	for object: Object in objects.slice(0, MAX_ROWS):
		var row := _tree.create_item(parent)
		_rows[object] = row
		row.set_text(0, _title(object))
		row.set_metadata(0, object)
		var properties := {}
		for property: String in CHECKBOX_PROPERTIES.values():
			if property in object:
				properties[property] = object.get(property)
		_add_check_boxes(row, properties, _set_on_object.bind(object))
		if object is HammeriteGroup:
			if editor.get_linked_copies(object as HammeriteGroup):
				row.set_suffix(0, "(linked)")
			_make_foldable(row, object, _fill_group.bind(object))
	if objects.size() > MAX_ROWS:
		_add_text_row(parent, "and %d more" % (objects.size() - MAX_ROWS))


## [param setter] takes the name of one of [param properties], and its new value.
static func _add_check_boxes(row: TreeItem, properties: Dictionary, setter: Callable) -> void:
	row.set_meta(&"setter", setter)
	for column in CHECKBOX_PROPERTIES:
		row.set_selectable(column, false)
		if CHECKBOX_PROPERTIES[column] in properties:
			row.set_cell_mode(column, TreeItem.CELL_MODE_CHECK)
			row.set_editable(column, true)
			row.set_checked(column, properties[CHECKBOX_PROPERTIES[column]] as bool)


func _set_on_object(property: String, value: Variant, object: Object) -> void:
	editor.set_objects_property([object], property, value)


func _set_on_class(property: String, value: Variant, classname: String) -> void:
	editor.set_class_property(classname, property, value)


func _add_text_row(parent: TreeItem, text: String) -> TreeItem:
	var row := _tree.create_item(parent)
	row.set_text(0, text)
	row.set_custom_color(0, DIM_COLOR)
	for column in 4:
		row.set_selectable(column, false)
	return row


func _add_folder(parent: TreeItem, title: String, key: Array, fill: Callable) -> TreeItem:
	var row := _add_text_row(parent, title)
	_make_foldable(row, key, fill)
	return row


func _make_foldable(row: TreeItem, key: Variant, fill: Callable) -> void:
	if key in _expanded:
		fill.call(row)
	else:
		_add_text_row(row, "")
		row.collapsed = true
	row.set_meta(&"key", key)


func _fill_group(row: TreeItem, group: HammeriteGroup) -> void:
	_add_rows(row, _groups.get(group, []) as Array)
	var entities: Array = _entities.get(group, [])
	var classes := _by_class(entities) if entities.size() > MAX_ENTITIES_WITHOUT_FOLDERS else {}
	for classname: String in classes:
		var title := "%s (%d)" % [classname, (classes[classname] as Array).size()]
		_add_folder(row, title, [group, classname], _add_rows.bind(classes[classname]))
	_add_rows(row, [] if classes else entities)
	_add_folder(row, "Brushes and patches", [group, " "], _fill_parts.bind(group))


## A class that is locked is listed even if it has no entity left, so that it can be unlocked.
func _fill_classes(parent: TreeItem) -> void:
	var classes := _by_class(state.map.entities.slice(1))
	var locked := Array(editor.get_locked_classes()).map(
		func(it: String) -> String: return it.to_lower()
	)
	for classname: String in locked:
		classes.get_or_add(classname, [])
	for classname: String in classes:
		var entities: Array = classes[classname]
		var properties := {
			"visible": entities.any(func(it: HammeriteEntity) -> bool: return it.visible),
			"locked": classname in locked,
			"omit": entities.all(func(it: HammeriteEntity) -> bool: return it.omit),
		}
		var row := _add_text_row(parent, "%s (%d)" % [classname, entities.size()])
		_add_check_boxes(row, properties, _set_on_class.bind(classname))


static func _by_class(entities: Array) -> Dictionary:
	var classes := {}
	for entity: HammeriteEntity in entities:
		(classes.get_or_add(entity.classname.to_lower(), []) as Array).append(entity)
	classes.sort()
	return classes


## Hidden and omitted parts come first, because the outliner is the only way to reach them.
func _fill_parts(row: TreeItem, group: HammeriteGroup) -> void:
	var world := state.map.entities[0]
	var parts: Array[Array] = [[], []]
	for part: Object in [] + world.brushes + world.patches:
		if part.get(&"group") == group:
			parts[int(part.get(&"visible") and not part.get(&"omit"))].append(part)
	_add_rows(row, parts[0] + parts[1])


func _on_folded(row: TreeItem) -> void:
	if not row.has_meta(&"key"):
		return
	if row.collapsed:
		_expanded.erase(row.get_meta(&"key"))
	else:
		_expanded[row.get_meta(&"key")] = true
	_is_changed = true
	_refresh_countdown = 0.0


func _on_edited() -> void:
	var row := _tree.get_edited()
	var column := _tree.get_edited_column()
	var value: Variant = row.is_checked(column) if column else row.get_text(0)
	(row.get_meta(&"setter") as Callable).call(CHECKBOX_PROPERTIES.get(column, "name"), value)
	_on_changed()


func _select_rows() -> void:
	var objects := []
	var row := _tree.get_next_selected(null)
	while row:
		objects.append(row.get_metadata(0))
		row = _tree.get_next_selected(row)
	editor.select(objects)


## Renames a group, or moves the views to any other object.
func _on_activated() -> void:
	var object: Object = _tree.get_selected().get_metadata(0) if _tree.get_selected() else null
	if object is HammeriteGroup:
		_tree.edit_selected(true)
	elif object:
		state.select_and_focus(object)


func _add_layer() -> void:
	editor.layer = editor.create_layer("Layer %d" % (%Layer as OptionButton).item_count)


func _on_layer_chosen(index: int) -> void:
	editor.layer = (%Layer as OptionButton).get_item_metadata(index)
