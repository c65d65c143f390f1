extends "panel.gd"
## Shows the connections as a graph: all of them, or those near the selected entities.

const Card := preload("connection_card.gd")
const LogicNode := preload("logic_node.gd")
const Wiring := preload("wiring.gd")

const MAX_NODES := 120
const MAX_HOPS := 2
## If no more entities than this are selected, each shows all of its ports.
const MAX_EXPANDED_NODES := 12
const GAP := Vector2(70, 14)
const MARGIN := Vector2(16, 36)
const GLOW_SECONDS := 0.8

## The graph's nodes, by entity. A target that is not an entity is stored under its text.
var _nodes := {}
## The links from [method HammeriteEditor.get_links], by their two nodes and ports.
var _links := {}
## The seconds for which each link still glows, with the same keys as [member _links].
var _glows := {}
## The positions that the user has dragged nodes to.
var _positions := {}
var _selected_link := {}
var _shown := []

@onready var _graph: GraphEdit = %Graph
@onready var _card: Card = %Card


func _process(delta: float) -> void:
	super(delta)
	for wire: Array in _glows.keys():
		_glows[wire] -= delta
		_graph.callv(&"set_connection_activity", wire + [maxf(_glows[wire] / GLOW_SECONDS, 0.0)])
		if _glows[wire] <= 0.0:
			_glows.erase(wire)


func _setup() -> void:
	_graph.connection_request.connect(_connect_ports)
	_graph.disconnection_request.connect(_disconnect_ports)
	_graph.gui_input.connect(_on_graph_input)
	state.input_called.connect(_on_input_called)


func _refresh() -> void:
	var selected := editor.get_selected_entities()
	selected.erase(state.map.entities[0])
	var links := editor.get_links().filter(
		func(link: Dictionary) -> bool: return link.connection != null
	)
	var members := _find_neighborhood(selected, links)
	var shown := [members.keys(), selected]
	for link: Dictionary in links:
		link.to = link.to if link.to else link.connection.target
		shown.append(
			[link.from, link.connection.output, link.to, link.connection.input, link.connection]
		)
	shown.append(members.keys().map(_title))
	if shown != _shown:
		_draw_graph(members, selected, links)
		if _shown.is_empty() or shown[0] != _shown[0]:
			_graph.set_deferred(&"scroll_offset", -MARGIN)
		_shown = shown
	var is_selected := func(link: Dictionary) -> bool:
		return link.connection == _selected_link.get("connection")
	_select_link(_selected_link if _links.values().any(is_selected) else {})


## Returns everything within a few connections of the selection. With no selection, it returns
## everything that has a connection.
func _find_neighborhood(selected: Array[HammeriteEntity], links: Array) -> Dictionary:
	var neighbours := {}
	for link: Dictionary in links:
		(neighbours.get_or_add(link.from, []) as Array).append(
			link.to if link.to else link.connection.target
		)
		if link.to:
			(neighbours.get_or_add(link.to, []) as Array).append(link.from)
	var frontier := [] + selected if selected else neighbours.keys()
	var members := {}
	for _hop in MAX_HOPS + 1:
		var following := []
		for member: Variant in frontier:
			if member not in members and members.size() < MAX_NODES:
				members[member] = true
				following.append_array(neighbours.get(member, []) as Array)
		frontier = following
	return members


static func _title(member: Variant) -> String:
	if member is String:
		return member if member else "(no target)"
	return EditorState.get_entity_title(member as HammeriteEntity)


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
		var output := LogicNode.get_or_add_port(from.outputs, link.connection.output as String)
		var input := LogicNode.get_or_add_port(to.inputs, link.connection.input as String)
		_links[[from.name, output, to.name, input]] = link
	for node: LogicNode in _nodes.values():
		node.add_rows()
		_graph.add_child(node)
	for wire: Array in _links:
		_graph.callv(&"connect_node", wire)
	_arrange(drawn)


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


## Lays the nodes out in columns, each to the right of the nodes that call it.
func _arrange(links: Array) -> void:
	var called := {}
	var next := {}
	for link: Dictionary in links:
		called[link.to] = true
		(next.get_or_add(link.from, []) as Array).append(link.to)
	var placed := {}
	var top := 0.0
	var roots := _nodes.keys().filter(func(it: Variant) -> bool: return it not in called)
	# A loop has no root, so every node is tried as a start after the roots.
	for column: Array in [roots] + _nodes.keys().map(func(it: Variant) -> Array: return [it]):
		var left := 0.0
		var bottom := top
		while column:
			var corner := Vector2(left, top)
			var following := []
			for member: Variant in column:
				if member in placed:
					continue
				var node: LogicNode = _nodes[member]
				placed[member] = true
				node.position_offset = _positions.get(member, corner)
				left = maxf(left, corner.x + node.get_combined_minimum_size().x + GAP.x)
				corner.y += node.get_combined_minimum_size().y + GAP.y
				following.append_array(next.get(member, []) as Array)
			bottom = maxf(bottom, corner.y)
			column = following
		top = bottom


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
		state.run_on([to.entity], editor.set_selection_property.bind("targetname", target))
	var made := editor.create_connection(
		from.entity, from.outputs[output] as String, target, to.inputs[input] as String
	)
	editor.end_step()
	_selected_link = {"from": from.entity, "connection": made}


func _disconnect_ports(from: StringName, output: int, to: StringName, input: int) -> void:
	editor.delete_connection(_links[[from, output, to, input]].connection as HammeriteConnection)


func _on_graph_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.pressed and button.button_index == MOUSE_BUTTON_LEFT:
		var wire := _graph.get_closest_connection_at_point(button.position, 8.0)
		var key := [wire.from_node, wire.from_port, wire.to_node, wire.to_port] if wire else []
		if key in _links:
			_select_link(_links[key] as Dictionary)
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
			and link.connection.output == output
			and (link.to is String or link.to == to)
		):
			_glows[wire] = GLOW_SECONDS
