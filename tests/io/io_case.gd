extends "res://tests/map_case.gd"

const Visitor := preload("res://tests/io/visitor.gd")

var map_3d: HammeriteMap3D
var calls := []


func _init() -> void:
	ProbeBox.calls = calls


func _exit_tree() -> void:
	ProbeBox.calls = []


## `wires` are "output:target,input,...".
static func named(
	classname: String, title: String, wires := [], keys := {}, brushes := ""
) -> String:
	var all := keys.merged({"targetname": title}) if title else keys.duplicate()
	for index in wires.size():
		var parts: PackedStringArray = wires[index].split(":", true, 1)
		all["out.%s.%d" % [parts[0], index + 1]] = parts[1].replace('"', '\\"')
	return entity_text(classname, all, brushes)


static func probe(title: String, wires := []) -> String:
	return named("probe_box", title, wires)


func play(entities: Array, trusted := false) -> void:
	map_3d = new_map_3d()
	map_3d.map = read_text(world() + "".join(entities))
	map_3d.map.trusted = trusted
	map_3d.build()


func node(title: String) -> Node:
	return map_3d.find_entity_nodes(title)[0]


func visitor(at := Vector3(0, 100, 0)) -> Visitor:
	var body := Visitor.new()
	body.position = at
	body.add_to_group(&"player")
	add_child(body)
	return body


## Returns the calls that were made since the last call of this method.
func take_calls() -> Array:
	var all := calls.duplicate()
	calls.clear()
	return all


func seconds(count: float) -> void:
	await physics_frames(roundi(count * 60))
