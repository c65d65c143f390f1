extends "res://tests/map_case.gd"
## What tests of data files share: round trips, exact comparison and handwritten files.

const GLASS := "res://tests/textures/glass.tres"
const SCENE := "res://tests/data/files/scene.tscn"


func _init() -> void:
	for allowed: StringName in [
		&"DataTestNote", &"DataTestCampaignMap", &"DataTestClashingMap", &"DataTestTaggedEntity"
	]:
		HammeriteDataFile.allow_class(allowed)


static func note_of(value: Variant) -> DataTestNote:
	var note := DataTestNote.new()
	note.anything = value
	return note


## The text of a file. Single quotes stand for double ones.
static func file_text(root: String, shared := "") -> String:
	var text := "{'format': 'hammerite', 'version': 1, 'root': %s, 'shared': {%s}}"
	return (text % [root, shared]).replace("'", '"')


static func note_text(fields: String, shared := "") -> String:
	return file_text("{'$class': 'DataTestNote', %s}" % fields, shared)


static func map_text(entities: String, more := "") -> String:
	var root := "{'$class': 'HammeriteMap', 'units_per_meter': 32, %s 'entities': [%s]}"
	return file_text(root % [more, entities])


static func entity_record(classname: String, keys := "", more := "") -> String:
	var record := "{'$class': 'HammeriteEntity', %s 'keys': [['classname', '%s'] %s]}"
	return record % [more, classname, keys]


func report_of(content: Variant) -> HammeriteReadReport:
	return HammeriteDataFile.read_report(write_file("given.hmap", content))


func accepted(text: String) -> Resource:
	var report := report_of(text)
	check_eq(report.error, "")
	return report.resource


func check_refused(content: Variant, cause: String) -> void:
	var report := report_of(content)
	check_eq(report.resource, null, cause)
	check_has(report.error, "given.hmap:")
	check_has(report.error, cause)


func check_unsaved(resource: Resource, cause: String) -> void:
	var path := write_file("kept.hmap", "as it was")
	expect_error(cause)
	check_eq(HammeriteDataFile.write(resource, path), ERR_INVALID_DATA, cause)
	check_has(HammeriteDataFile.last_error, cause)
	check_eq(FileAccess.get_file_as_string(path), "as it was")


func saved(resource: Resource, as_text := false, file_name := "saved.hmap") -> String:
	var path := write_file(file_name, "")
	check_eq(HammeriteDataFile.write(resource, path, as_text), OK, HammeriteDataFile.last_error)
	return path


## Returns the resource as it is read back from each encoding.
func copies(resource: Resource) -> Array:
	var read := func(as_text: bool) -> Resource:
		var report := HammeriteDataFile.read_report(saved(resource, as_text))
		check_eq(report.error, "")
		return report.resource
	return [true, false].map(read)


func check_survives(value: Variant) -> void:
	for copy: DataTestNote in copies(note_of(value)):
		check_eq(exact_text(copy.anything), exact_text(value))


## Returns text that tells values apart by their type, their bits, their order and what they share.
static func exact_text(value: Variant, seen := []) -> String:
	if typeof(value) not in [TYPE_ARRAY, TYPE_DICTIONARY, TYPE_OBJECT]:
		# The text comes first, to make a failure readable. All NaNs count as equal, so their bits
		# are left out.
		var text := "%s %s" % [type_string(typeof(value)), str(value)]
		var has_nan := text.contains("nan") and typeof(value) != TYPE_STRING
		var is_path := typeof(value) == TYPE_NODE_PATH
		return text if has_nan or is_path else text + " " + var_to_bytes(value).hex_encode()
	for index in seen.size():
		if is_same(seen[index], value):
			return "shared %d" % index
	seen.append(value)
	var parts := []
	var head := []
	if value is Array:
		head = [value.get_typed_builtin(), value.get_typed_class_name(), value.get_typed_script()]
		parts.assign(value)
	elif value is Dictionary:
		head = [value.get_typed_key_builtin(), value.get_typed_value_builtin()]
		head += [value.get_typed_value_class_name(), value.get_typed_value_script()]
		parts.assign(value.keys())
		parts.append_array(value.values())
	elif value != null:
		head = [value.get_class(), value.get_script()]
		for property: Dictionary in value.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE and property.name != "script":
				parts += [property.name, value.get(property.name)]
	var texts := PackedStringArray()
	for part: Variant in parts:
		texts.append(exact_text(part, seen))
	return "%s(%s)" % [head, ", ".join(texts)]
