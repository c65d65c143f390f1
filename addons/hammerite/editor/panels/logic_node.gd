extends GraphNode
## An entity in the logic graph, with its inputs on the left and its outputs on the right.

const Wiring := preload("wiring.gd")

const PORT_COLOR := Color(0.35, 0.95, 0.55)

## Null for a target that is not an entity of the map, such as `!player`.
var entity: HammeriteEntity
var inputs := []
var outputs := []


## Returns the index of [param port_name] in [param names], after adding it if it is missing.
static func get_or_add_port(names: Array, port_name: String) -> int:
	if Wiring.find(names, port_name) < 0:
		names.append(port_name)
	return Wiring.find(names, port_name)


func add_rows() -> void:
	for index in maxi(inputs.size(), outputs.size()):
		var row := HBoxContainer.new()
		row.add_theme_constant_override(&"separation", 16)
		for names: Array in [inputs, outputs]:
			var label := Label.new()
			label.text = names[index] if index < names.size() else ""
			label.size_flags_horizontal = (
				SIZE_EXPAND | (SIZE_SHRINK_END if is_same(names, outputs) else 0)
			)
			row.add_child(label)
		add_child(row)
		set_slot(index, index < inputs.size(), 0, PORT_COLOR, index < outputs.size(), 0, PORT_COLOR)
