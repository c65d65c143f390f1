extends HammeriteEditorPanel
## Lists and edits the connections of the selected entity.

const PanelParts := preload("panel_parts.gd")
const Card := preload("connection_card.gd")
const Wiring := preload("wiring.gd")

const CARD := preload("connection_card.tscn")
const MAX_CARDS := 100

var _entity: HammeriteEntity
var _cards: Array[Card] = []


func _setup() -> void:
	(%Add as Button).pressed.connect(_add)


func _refresh() -> void:
	var entities := editor.get_selected_entities()
	_entity = entities[0] if entities.size() == 1 and entities[0] != state.map.entities[0] else null
	var connections: Array = _entity.connections.slice(0, MAX_CARDS) if _entity else []
	if _cards.map(func(card: Card) -> Object: return card.connection) != connections:
		PanelParts.free_children(%Cards)
		_cards.clear()
	for index in connections.size():
		if index == _cards.size():
			_cards.append(CARD.instantiate())
			_cards[index].attach(state)
			%Cards.add_child(_cards[index])
		_cards[index].show_connection(_entity, connections[index] as HammeriteConnection)
	(%Add as Button).disabled = _entity == null
	(%Title as Label).text = (
		HammeriteEditorState.get_entity_title(_entity) if _entity else "Select one entity."
	)


func _add() -> void:
	var outputs := Wiring.get_outputs(editor.map_3d, _entity)
	var usual := outputs.filter(func(it: String) -> bool: return it in ["pressed", "triggered"])
	if editor.create_connection(
		_entity, (usual + outputs + ["output"])[0] as String, "", "trigger"
	):
		_refresh()
		(_cards[-1].get_node(^"%Target").get(&"line") as LineEdit).grab_focus()
