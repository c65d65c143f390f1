@tool
extends RefCounted
## Declares the class properties of one of func_godot's definitions as keys of a type.

const Output := preload("output.gd")

const _PLAIN_TYPES: Array[int] = [
	TYPE_BOOL,
	TYPE_INT,
	TYPE_FLOAT,
	TYPE_STRING,
	TYPE_STRING_NAME,
	TYPE_COLOR,
	TYPE_VECTOR2,
	TYPE_VECTOR2I,
	TYPE_VECTOR3,
	TYPE_VECTOR3I,
	TYPE_VECTOR4,
	TYPE_VECTOR4I,
]


## Returns the `defaults` and the `kinds` by which values.gd reads the keys.
static func declare(definition: Resource, type: HammeriteEntityType, output: Output) -> Dictionary:
	var described := {"defaults": {}, "kinds": {}}
	var properties: Dictionary = definition.get(&"class_properties")
	var descriptions: Dictionary = definition.get(&"class_property_descriptions")
	for key: String in properties:
		var given: Variant = properties[key]
		var description: Variant = descriptions.get(key, "")
		var declared := _describe(given, description)
		if declared.is_empty():
			output.warn(type.classname, "its key %s has a type that no key can have" % key)
			continue
		described.defaults[key] = declared.default
		if declared.has("kind"):
			described.kinds[key] = declared.kind
		if key.to_lower() in ["classname", "origin"]:
			continue
		type.add_property(
			key,
			declared.default,
			declared.get("hint", 0) as int,
			declared.get("hint_string", "") as String
		)
		var help: Variant = description[0] if description is Array and description else description
		if help is String and help:
			type.describe(key, help as String)
		if given is NodePath:
			type.mark_target(key)
	return described


static func _describe(given: Variant, description: Variant) -> Dictionary:
	if typeof(given) in _PLAIN_TYPES:
		return {"default": given}
	if given is Array:
		return _describe_flags(given as Array)
	if given is Dictionary:
		var has_default: bool = description is Array and description.size() > 1
		return _describe_choices(given as Dictionary, description[1] if has_default else null)
	if given is NodePath:
		return {"default": "", "kind": TYPE_NODE_PATH}
	if given is Object or given == null:
		return {"default": (given as Resource).resource_path if given is Resource else ""}
	return {}


## Each flag is its name, its bit, and whether it is set by default.
static func _describe_flags(flags: Array) -> Dictionary:
	var default := 0
	var names := PackedStringArray()
	for flag: Variant in flags:
		if flag is Array and flag.size() > 2 and flag[1] is int:
			names.append("%s:%d" % [_as_label(flag[0]), flag[1]])
			default += flag[1] if flag[2] else 0
	return {"default": default, "hint": PROPERTY_HINT_FLAGS, "hint_string": ",".join(names)}


## A map's choice is read as a number only if the description names a number as the default.
static func _describe_choices(choices: Dictionary, named: Variant) -> Dictionary:
	var first: Variant = choices.values()[0] if choices else 0
	var default: Variant = named if named is int or named is String else first
	var names := PackedStringArray()
	for label: Variant in choices:
		names.append(
			(
				"%s:%s" % [_as_label(label), choices[label]]
				if default is int
				else _as_label(choices[label])
			)
		)
	var hint := PROPERTY_HINT_ENUM if default is int or default is String else PROPERTY_HINT_NONE
	var kind := TYPE_INT if named is int else TYPE_STRING
	return {"default": default, "kind": kind, "hint": hint, "hint_string": ",".join(names)}


static func _as_label(text: Variant) -> String:
	return str(text).replace(",", " ").replace(":", " ")
