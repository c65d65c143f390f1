@tool
extends VBoxContainer
## Lists a level's entities in its Inspector, and shows the keys and the wires of the picked one.

const Link := preload("../entity_link.gd")
const Picking := preload("picking.gd")

const _LIST_HEIGHT := 120
## A longer list takes too long to fill at each letter that is typed.
const _MAX_ITEMS := 500

var _level: HammeriteMap3D
var _picking: Picking
var _undo_redo: EditorUndoRedoManager
var _search := LineEdit.new()
var _list := ItemList.new()
var _details := RichTextLabel.new()
var _add_link := Button.new()


func _init(level: HammeriteMap3D, picking: Picking, undo_redo: EditorUndoRedoManager) -> void:
	_level = level
	_picking = picking
	_undo_redo = undo_redo
	_search.placeholder_text = "Find an entity by name or class"
	_search.clear_button_enabled = true
	_list.custom_minimum_size.y = _LIST_HEIGHT * EditorInterface.get_editor_scale()
	_list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_details.fit_content = true
	_details.selection_enabled = true
	_add_link.text = "Add a Link"
	_add_link.tooltip_text = "Adds a HammeriteEntityLink, which stands for this entity in the scene."
	for part: Control in [_search, _list, _details, _add_link]:
		add_child(part)


func _ready() -> void:
	_search.text_changed.connect(_fill.unbind(1))
	_list.item_selected.connect(func(index: int) -> void: _go_to(_list.get_item_metadata(index)))
	_details.meta_clicked.connect(_go_to)
	# Deferred, since it changes the selection, which frees this panel.
	_add_link.pressed.connect(_link_picked, CONNECT_DEFERRED)
	_level.built.connect(_fill)
	_picking.changed.connect(_show_picked)
	_fill()


func _go_to(entity: Variant) -> void:
	_picking.pick(_level, entity as HammeriteEntity)
	_picking.look_at_box((entity as HammeriteEntity).get_aabb())


func _fill() -> void:
	_list.clear()
	for entity: HammeriteEntity in _level.map.entities if _level.map else []:
		var title := _get_title(entity)
		if (
			_list.item_count < _MAX_ITEMS
			and (_search.text.is_empty() or title.containsn(_search.text.strip_edges()))
		):
			_list.set_item_metadata(_list.add_item(title), entity)
	_show_picked()


func _show_picked() -> void:
	var entity := _picking.get_picked(_level)
	_details.clear()
	_details.visible = entity != null
	_add_link.visible = entity != null and _get_name_of(entity) != ""
	_list.deselect_all()
	if entity == null:
		return
	for index in _list.item_count:
		if _list.get_item_metadata(index) == entity:
			_list.select(index)
			_list.ensure_current_is_visible()
	_add_heading(_get_title(entity))
	_details.add_text(entity.get_location())
	for key in entity.get_property_keys():
		if key != "classname":
			_details.add_text("\n%s = %s" % [key, entity.get_property_text(key)])
	_show_wires(entity)


func _show_wires(entity: HammeriteEntity) -> void:
	for sender in _level.map.entities:
		for wire in _get_wires(sender):
			var receivers := _level.find_entity_nodes(wire[1] as String).map(
				HammeriteMap3D.get_entity_of
			)
			if sender == entity:
				_add_wire(
					"%s → " % wire[0],
					wire[1] as String,
					receivers.front() if receivers else null,
					wire[2] as String
				)
			elif entity in receivers:
				_add_wire("← ", _get_title(sender), sender, "%s → %s" % [wire[0], wire[2]])


## Each is an output, a target and an input.
static func _get_wires(sender: HammeriteEntity) -> Array[Array]:
	var wires: Array[Array] = []
	for key: StringName in [&"target", &"killtarget"]:
		if sender.has_property(key) and sender.get_property_text(key):
			wires.append(
				[key, sender.get_property_text(key), "trigger" if key == &"target" else "remove"]
			)
	for connection in sender.connections:
		var delay := " after %s s" % connection.delay if connection.delay else ""
		wires.append(
			[
				connection.output,
				connection.target,
				"%s(%s)%s" % [connection.input, connection.parameter, delay]
			]
		)
	return wires


func _add_heading(text: String) -> void:
	_details.push_font(get_theme_font(&"bold", &"EditorFonts"))
	_details.add_text(text + "\n")
	_details.pop()


func _add_wire(before: String, title: String, other: Variant, after: String) -> void:
	_details.add_text("\n" + before)
	_details.push_context()
	if other:
		_details.push_meta(other)
	_details.add_text(title)
	_details.pop_context()
	_details.add_text(": " + after)


func _link_picked() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var link := Link.new()
	link.target = _get_name_of(_picking.get_picked(_level))
	link.name = link.target.to_pascal_case() + "Link"
	_undo_redo.create_action("Add Entity Link", UndoRedo.MERGE_DISABLE, scene)
	_undo_redo.add_do_method(_level, &"add_child", link, true)
	_undo_redo.add_do_property(link, &"owner", scene)
	_undo_redo.add_do_reference(link)
	_undo_redo.add_undo_method(_level, &"remove_child", link)
	_undo_redo.commit_action()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(link)


static func _get_name_of(entity: HammeriteEntity) -> String:
	return entity.get_property_text(&"targetname").strip_edges()


static func _get_title(entity: HammeriteEntity) -> String:
	var targetname := _get_name_of(entity)
	return "%s (%s)" % [targetname, entity.classname] if targetname else entity.classname
