## Finds the outputs, targets and inputs that a connection can name.

const BUILT_INS: Array[String] = ["trigger", "show", "hide", "toggle", "kill"]
const SPECIAL_TARGETS: Array[String] = ["!self", "!activator", "!player"]


static func get_outputs(map_3d: HammeriteMap3D, entity: HammeriteEntity) -> Array:
	var type := entity.get_type()
	var declared := Array(type.get_outputs()) if type else []
	return _distinct(declared + _get_component_members(map_3d, entity, &"get_script_signal_list"))


static func get_inputs(map_3d: HammeriteMap3D, entity: HammeriteEntity) -> Array:
	var type := entity.get_type()
	var declared := Array(type.get_inputs()) if type else []
	return _distinct(
		declared + _get_component_members(map_3d, entity, &"get_script_method_list") + BUILT_INS
	)


## Returns the inputs of everything that [param target] finds.
static func get_target_inputs(
	map_3d: HammeriteMap3D, sender: HammeriteEntity, target: String
) -> Array:
	var inputs := []
	for node: Node in map_3d.find_entity_nodes(target, map_3d.get_entity_node(sender)).slice(0, 16):
		if node.get(&"entity") is HammeriteEntity:
			inputs += get_inputs(map_3d, node.get(&"entity") as HammeriteEntity)
		elif node.has_method(&"_get_inputs"):
			inputs.append_array(node.call(&"_get_inputs"))
	return _distinct(inputs if inputs else BUILT_INS)


static func get_targetnames(map: HammeriteMap) -> Array:
	var names := []
	for entity in map.entities:
		if entity.has_property(&"targetname"):
			names.append(entity.get_property_text(&"targetname").strip_edges())
	names.sort()
	return _distinct(names)


static func get_targets(map: HammeriteMap) -> Array:
	return get_targetnames(map) + SPECIAL_TARGETS


## Returns a targetname that no entity has yet.
static func get_unused_targetname(map: HammeriteMap, classname: String) -> String:
	var taken := get_targetnames(map).map(func(it: String) -> String: return it.to_lower())
	var stem := classname.to_lower().trim_prefix("func_").trim_prefix("logic_")
	var number := 1
	while "%s_%d" % [stem, number] in taken:
		number += 1
	return "%s_%d" % [stem, number]


## Returns the index of the name that a connection means by [param wanted], or -1.
static func find(names: Array, wanted: String) -> int:
	var keys := names.map(_normalize)
	var index := keys.find(_normalize(wanted))
	return index if index >= 0 else keys.find(_normalize(wanted).trim_prefix("on"))


static func _normalize(text: String) -> String:
	return text.to_lower().replace("_", "")


static func _get_component_members(
	map_3d: HammeriteMap3D, entity: HammeriteEntity, list: StringName
) -> Array:
	var node := map_3d.get_entity_node(entity)
	var names := []
	for child: Node in node.get_children(true) if node else []:
		if child is HammeriteEntityComponent and child.get_script():
			for member: Dictionary in (child.get_script() as Script).call(list):
				if (member.name as String)[0] not in "_@" and not member.flags & METHOD_FLAG_STATIC:
					names.append(member.name)
	return names


static func _distinct(names: Array) -> Array:
	var seen := {}
	for text: String in names:
		seen[text] = true
	seen.erase("")
	return seen.keys()
