extends RefCounted
## Writes the reference in docs/stock-entities.md from the stock entities' scripts.
##
## A block of the page begins `<!-- generated: FOLDERS -->`, and lists the types in those folders.

const ROOT := "res://addons/hammerite/entities/"
const END := "<!-- end -->"


## Returns [param page] with each of its generated blocks written again.
static func refresh(page: String) -> String:
	var blocks := RegEx.create_from_string("(?s)(<!-- generated: (.*?) -->).*?" + END)
	var found := blocks.search_all(page)
	found.reverse()
	for block in found:
		var parts: Array[String] = [block.get_string(1)]
		for folder in block.get_string(2).split(" "):
			for type in stock_types():
				if type.entity_script.resource_path.begins_with(ROOT + folder + "/"):
					parts.append_array(_section(type))
		parts.append(END)
		page = page.left(block.get_start()) + "\n\n".join(parts) + page.substr(block.get_end())
	return page


static func stock_types() -> Array[HammeriteEntityType]:
	var types: Array[HammeriteEntityType] = []
	for type in HammeriteEntityTypes.get_types():
		if type.entity_script and type.entity_script.resource_path.begins_with(ROOT):
			types.append(type)
	return types


static func _section(type: HammeriteEntityType) -> Array[String]:
	var base := type.base_type
	while base and base.is_abstract:
		base = base.base_type
	var description := _comment(type.entity_script, r"\nextends \w+\n((?:##.*\n)+)")
	if base:
		description += (
			" It also has the keys, inputs and outputs of [`%s`](#%s)."
			% [base.classname, base.classname]
		)
	var parts: Array[String] = ["### `%s`" % type.classname, description]
	var keys := _without_inherited(_key_rows, type, base)
	if keys:
		parts.append("| Key | Default | Meaning |\n| --- | --- | --- |\n" + "\n".join(keys))
	var lists: Array[String] = []
	lists.append_array(_member_list("Inputs", _without_inherited(_inputs, type, base)))
	lists.append_array(_member_list("Outputs", _without_inherited(_outputs, type, base)))
	var aliases := _without_inherited(_aliases, type, base)
	if aliases:
		lists.append("- Source's names: " + ", ".join(aliases))
	if lists:
		parts.append("\n".join(lists))
	return parts


## Returns what [param list] gives for the type, without what it gives for the base.
static func _without_inherited(
	list: Callable, type: HammeriteEntityType, base: HammeriteEntityType
) -> Array:
	var inherited: Array = list.call(base) if base else []
	return list.call(type).filter(func(item: Variant) -> bool: return item not in inherited)


static func _key_rows(type: HammeriteEntityType) -> Array:
	var default_entity := HammeriteEntity.new()
	default_entity.classname = type.classname
	var rows := []
	for key in type.get_property_keys().slice(1):
		var info := type.get_property_info(key)
		var default := default_entity.get_property_text(key)
		var meaning: String = (info.help + " " + _choices(info)).strip_edges().replace("|", "\\|")
		rows.append("| `%s` | %s | %s |" % [key, "`%s`" % default if default else "", meaning])
	if type.turns and "angles" not in type.get_property_keys():
		(
			rows
			. append(
				"| `angles` | `0 0 0` | The pitch, yaw and roll, in degrees. `angle` or `mangle` also works. |"
			)
		)
	if type.sizes:
		rows.append("| `scale` | `1` | The scale, as one factor or as one for each axis. |")
	return rows


static func _choices(info: Dictionary) -> String:
	var options: PackedStringArray = info.hint_string.split(",")
	if info.hint == PROPERTY_HINT_RANGE:
		var upper := "up" if "or_greater" in options else "to " + options[1].trim_suffix(".0")
		return "The range is from %s %s." % [options[0].trim_suffix(".0"), upper]
	if info.hint == PROPERTY_HINT_RESOURCE_TYPE:
		return "The value is the path of a resource of the class `%s`." % info.hint_string
	if info.hint not in [PROPERTY_HINT_ENUM, PROPERTY_HINT_FLAGS]:
		return ""
	if info.type == TYPE_STRING:
		return "It is one of `%s`." % "`, `".join(options)
	var labels := PackedStringArray()
	for option in options:
		var name := option.get_slice(":", 0)
		labels.append("%s: %s" % [option.get_slice(":", 1), name] if ":" in option else name)
	return "; ".join(labels) + "."


static func _inputs(type: HammeriteEntityType) -> Array:
	var methods := type.entity_script.get_script_method_list()
	var inputs := _members(type, "func", type.get_inputs(), methods)
	if methods.any(func(method: Dictionary) -> bool: return method.name == "_trigger"):
		inputs.append(["`trigger`", ""])
	return inputs


static func _outputs(type: HammeriteEntityType) -> Array:
	return _members(type, "signal", type.get_outputs(), type.entity_script.get_script_signal_list())


## Returns the signature and the doc comment of each member.
static func _members(
	type: HammeriteEntityType, keyword: String, names: PackedStringArray, infos: Array[Dictionary]
) -> Array:
	var members := []
	for name in names:
		var arguments := PackedStringArray()
		for info in infos:
			if info.name == name and arguments.is_empty():
				arguments = info.args.map(
					func(argument: Dictionary) -> String: return argument.name
				)
		var listed := (" " + ", ".join(arguments)).replace(" _", " ").strip_edges()
		var signature := "`%s(%s)`" % [name, listed] if arguments else "`%s`" % name
		var pattern := r"((?:##.*\n)+)(?:@.*\n)?%s %s\b" % [keyword, name]
		members.append([signature, _comment(type.entity_script, pattern)])
	return members


static func _member_list(title: String, members: Array) -> Array[String]:
	var lines: Array[String] = []
	var signatures := PackedStringArray()
	for member: Array in members:
		signatures.append(member[0])
		if member[1]:
			lines.append("  - %s: %s" % member)
	if signatures:
		lines.push_front("- %s: %s" % [title, ", ".join(signatures)])
	return lines


static func _aliases(type: HammeriteEntityType) -> Array:
	var pattern := RegEx.create_from_string(r'alias_(?:in|out)put\(&"(\w+)", &"(\w+)"\)')
	var aliases := []
	var script := type.entity_script
	while script:
		for found in pattern.search_all(script.source_code):
			aliases.append("`%s` for `%s`" % [found.get_string(1), found.get_string(2)])
		script = script.get_base_script()
	return aliases


## Returns the `##` lines that [param pattern] captures in the script or its nearest base, as
## Markdown.
static func _comment(script: Script, pattern: String) -> String:
	var found := RegEx.create_from_string(pattern).search(script.source_code)
	if found == null:
		return _comment(script.get_base_script(), pattern) if script.get_base_script() else ""
	var text := " ".join(found.get_string(1).replace("##", "").replace("\n", " ").split(" ", false))
	return RegEx.create_from_string(r"\[(?:param|member|method|signal) (\S+)\]").sub(
		text, "`$1`", true
	)
