extends HammeriteEditorPanel
## Shows the connections and the keys that name entities as a graph: all of them, or those near the
## selected entities.

const Card := preload("connection_card.gd")
const LogicLayout := preload("logic_layout.gd")
const LogicLinks := preload("logic_links.gd")
const LogicNode := preload("logic_node.gd")
const Wiring := preload("wiring.gd")

## If no more entities than this are selected, each shows all of its ports.
const MAX_EXPANDED_NODES := 12
const MARGIN := Vector2(16, 36)
const GLOW_SECONDS := 0.8
const DELAY_COLOR := Color(1.0, 0.8, 0.45)

## The graph's nodes, by entity. A target that is not an entity is stored under its text.
var _nodes := {}
## The links that are drawn, by their two nodes and ports.
var _links := {}
## The seconds for which each link still glows, with the same keys as [member _links].
var _glows := {}
## The positions that the user has dragged nodes to.
var _positions := {}
var _selected_link := {}
var _shown := []

@onready var _graph: GraphEdit = %Graph
@onready var _card: Card = %Card
@onready var _delays: Control = %Delays


func _process(delta: float) -> void:
	super(delta)
	if is_visible_in_tree():
		_delays.queue_redraw()
	for wire: Array in _glows.keys():
		_glows[wire] -= delta
		_graph.callv(&"set_connection_activity", wire + [maxf(_glows[wire] / GLOW_SECONDS, 0.0)])
		if _glows[wire] <= 0.0:
			_glows.erase(wire)


func _setup() -> void:
	_graph.connection_request.connect(_connect_ports)
	_graph.disconnection_request.connect(_disconnect_ports)
	_graph.gui_input.connect(_on_graph_input)
	_delays.draw.connect(_draw_delays)
	state.input_called.connect(_on_input_called)


func _refresh() -> void:
	var selected := editor.get_selected_entities()
	selected.erase(state.map.entities[0])
	var links := LogicLinks.get_all(editor)
	var members := LogicLinks.find_neighborhood(selected, links)
	var shown := [members.keys(), selected, links, members.keys().map(_title)]
	if shown != _shown:
		_draw_graph(members, selected, links)
		if _shown.is_empty() or shown[0] != _shown[0]:
			_graph.set_deferred(&"scroll_offset", -MARGIN)
		_shown = shown
	var is_selected := func(link: Dictionary) -> bool:
		return link.connection and link.connection == _selected_link.get("connection")
	_select_link(_selected_link if _links.values().any(is_selected) else {})


static func _title(member: Variant) -> String:
	if member is String:
		return member if member else "(no target)"
	return HammeriteEditorState.get_entity_title(member as HammeriteEntity)


func _draw_graph(members: Dictionary, selected: Array[HammeriteEntity], links: Array) -> void:
	_graph.clear_connections()
	for node: LogicNode in _nodes.values():
		_graph.remove_child(node)
		node.queue_free()
	_nodes.clear()
	_links.clear()
	_glows.clear()
	for member: Variant in members:
		_nodes[member] = _make_node(
			member,
			member is not String and selected.has(member) and selected.size() <= MAX_EXPANDED_NODES
		)
	var drawn := links.filter(
		func(link: Dictionary) -> bool: return link.from in _nodes and link.to in _nodes
	)
	for link: Dictionary in drawn:
		var from: LogicNode = _nodes[link.from]
		var to: LogicNode = _nodes[link.to]
		var output := LogicNode.get_or_add_port(from.outputs, link.output as String)
		var input := LogicNode.get_or_add_port(to.inputs, link.input as String)
		_links[[from.name, output, to.name, input]] = link
	for node: LogicNode in _nodes.values():
		node.add_rows()
		_graph.add_child(node)
	for wire: Array in _links:
		_graph.callv(&"connect_node", wire)
	LogicLayout.arrange(_nodes, drawn, _graph.size.x / _graph.zoom - MARGIN.x * 2)
	for member: Variant in _nodes:
		_nodes[member].position_offset = _positions.get(member, _nodes[member].position_offset)


func _make_node(member: Variant, shows_all: bool) -> LogicNode:
	var node := LogicNode.new()
	node.name = "Node%d" % _nodes.size()
	node.title = _title(member)
	node.entity = null if member is String else member
	if shows_all:
		node.inputs = Wiring.get_inputs(editor.map_3d, node.entity)
		node.outputs = Wiring.get_outputs(editor.map_3d, node.entity)
		node.selected = true
	node.dragged.connect(func(_from: Vector2, to: Vector2) -> void: _positions[member] = to)
	node.gui_input.connect(_on_node_input.bind(node.entity))
	return node


## Writes each link's delay over the middle of its wire.
func _draw_delays() -> void:
	var font := get_theme_default_font()
	var font_size := get_theme_default_font_size()
	for wire: Array in _links:
		var link: Dictionary = _links[wire]
		if link.delay > 0.0:
			var from: LogicNode = _nodes[link.from]
			var to: LogicNode = _nodes[link.to]
			var start := from.get_transform() * from.get_output_port_position(wire[1] as int)
			var end := to.get_transform() * to.get_input_port_position(wire[3] as int)
			var at := (start + end) / 2 + Vector2(-50, -5)
			var text := HammeriteEditorState.format_number(link.delay as float) + " s"
			var centred := HORIZONTAL_ALIGNMENT_CENTER
			_delays.draw_string_outline(font, at, text, centred, 100, font_size, 4, Color.BLACK)
			_delays.draw_string(font, at, text, centred, 100, font_size, DELAY_COLOR)


func _select_link(link: Dictionary) -> void:
	_selected_link = link
	_card.visible = not link.is_empty()
	(%Hint as Control).visible = link.is_empty()
	if link:
		_card.show_connection(link.from as HammeriteEntity, link.connection as HammeriteConnection)


func _connect_ports(from_name: StringName, output: int, to_name: StringName, input: int) -> void:
	var from: LogicNode = _graph.get_node(NodePath(from_name))
	var to: LogicNode = _graph.get_node(NodePath(to_name))
	var target := (
		to.entity.get_property_text(&"targetname").strip_edges() if to.entity else to.title
	)
	editor.begin_step("Connect")
	if target.is_empty():
		target = Wiring.get_unused_targetname(state.map, to.entity.classname)
		editor.rename_entities([to.entity], target)
	var port: String = from.outputs[output]
	var is_its_key := func(link: Dictionary) -> bool:
		return link.from == from.entity and link.key == port
	if _links.values().any(is_its_key):
		editor.set_entities_property(port, {from.entity: target})
	else:
		var made := editor.create_connection(from.entity, port, target, to.inputs[input] as String)
		_selected_link = {"from": from.entity, "connection": made}
	editor.end_step()


func _disconnect_ports(from: StringName, output: int, to: StringName, input: int) -> void:
	var link: Dictionary = _links[[from, output, to, input]]
	if link.connection:
		editor.delete_connection(link.connection as HammeriteConnection)
	else:
		editor.set_entities_property(link.key as String, {link.from: null})


func _on_graph_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.pressed and button.button_index == MOUSE_BUTTON_LEFT:
		var wire := _graph.get_closest_connection_at_point(button.position, 8.0)
		var key := [wire.from_node, wire.from_port, wire.to_node, wire.to_port] if wire else []
		if key in _links:
			var link: Dictionary = _links[key]
			_select_link(link if link.connection else {})
			# A key is edited in the Keys panel.
			if link.key:
				editor.select([link.from])
			_glows[key] = GLOW_SECONDS


func _on_node_input(event: InputEvent, entity: HammeriteEntity) -> void:
	if entity and event is InputEventMouseButton and (event as InputEventMouseButton).double_click:
		state.select_and_focus(entity)


func _on_input_called(
	from: HammeriteEntity, output: String, to: HammeriteEntity, _input: String
) -> void:
	for wire: Array in _links:
		var link: Dictionary = _links[wire]
		if (
			link.from == from
			and (link.key or link.output == output)
			and (link.to is String or link.to == to)
		):
			_glows[wire] = GLOW_SECONDS
