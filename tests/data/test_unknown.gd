extends "res://tests/data/data_case.gd"
## Data of a class that the game lacks is kept, and saved again unchanged.

const RandomValues := preload("res://tests/data/random_values.gd")


## The text of `resource` after a game that lacks the class has saved it in both encodings.
func _through_a_game_without(lacking: String, resource: Resource) -> String:
	var carried := accepted(HammeriteDataFile.to_text(resource).replace(lacking, "Lacking"))
	check_eq(HammeriteDataFile.unknown_classes(carried), ["Lacking"])
	var text := HammeriteDataFile.to_text(HammeriteDataFile.read(saved(carried)))
	return HammeriteDataFile.to_text(accepted(text.replace("Lacking", lacking)))


func test_a_lacking_class_is_carried_with_a_warning() -> void:
	var report := report_of(note_text("'anything': {'$class': 'Lacking', '$version': 3, 'a': 1.0}"))
	var unknown: HammeriteUnknownData = report.resource.anything
	check_eq([unknown.missing_class, unknown.version, unknown.values], ["Lacking", 3, {"a": 1.0}])
	check_has(report.warnings, 'lacks version 3 of the class "Lacking"')
	check_unsaved(note_of(HammeriteUnknownData.new()), "can only come from a file")


func test_unknown_classes_are_those_held_now() -> void:
	var records := "{'$class': 'Zed', 'a': {'$class': 'Inner'}}, {'$class': 'Abe'}, {'$class': 'Abe'}"
	var note: DataTestNote = accepted(note_text("'anything': [%s]" % records))
	note.anything.append_array([RID(), Resource.new()])
	check_eq(HammeriteDataFile.unknown_classes(note), ["Abe", "Inner", "Zed"])
	note.anything.pop_front()
	check_eq(HammeriteDataFile.unknown_classes(note), ["Abe"])
	check_eq(HammeriteDataFile.unknown_classes(null), [])


func test_random_values_are_carried_whole() -> void:
	for seed_value in 15:
		var random := RandomValues.new(seed_value)
		var note := note_of(range(8).map(func(_at: int) -> Variant: return random.any(4)))
		check_eq(_through_a_game_without("DataTestNote", note), HammeriteDataFile.to_text(note))


func test_a_cycle_through_a_typed_array_is_carried_whole() -> void:
	var text := file_text(
		"{'$class': 'Lacking', 'all': {'$ref': '1'}}",
		"'1': {'$of': 'Lacking', '$Array': [{'$class': 'Lacking', 'all': {'$ref': '1'}}]}"
	)
	var again: Dictionary = JSON.parse_string(HammeriteDataFile.to_text(accepted(text)))
	check_eq(again, JSON.parse_string(text))


func test_typed_properties_keep_what_they_cannot_hold() -> void:
	var lacking := "{'$class': 'Lacking', 'a': 1}"
	var fields := "'other': %s, 'others': {'$of': 'DataTestBase', '$Array': [%s, %s]}, "
	fields %= [lacking, lacking, "{'$class': 'DataTestNote', 'count': 4}"]
	fields += "'by_name': {'$keys': 'StringName', '$values': 'DataTestBase', '$Dictionary': %s}"
	var note: DataTestNote = accepted(note_text(fields % ("[['k', %s]]" % lacking)))
	check_eq([note.other, note.others.size(), note.by_name.size()], [null, 1, 0])
	check_eq(note.others[0].count, 4)
	for copy: DataTestNote in copies(note):
		check_eq(HammeriteDataFile.to_text(copy).count("Lacking"), 3)
	note.others.append(note_of(1))
	note.other = note_of(2)
	var edited: DataTestNote = copies(note)[0]
	check_eq([edited.others.size(), edited.other.anything], [2, 2])
	check_eq(HammeriteDataFile.to_text(edited).count("Lacking"), 2)


func test_a_newer_record_is_carried_or_refused() -> void:
	var newer := "{'$class': 'DataTestNote', '$version': 2, 'count': 'now text'}"
	var note: DataTestNote = accepted(note_text("'anything': %s, 'other': %s" % [newer, newer]))
	check_eq([note.anything.version, note.other], [2, null])
	check_eq(HammeriteDataFile.to_text(note).count('"count": "now text"'), 2)
	check_refused(map_text(entity_record("worldspawn"), "'$version': 2,"), "version 2 of")


func test_a_missing_file_is_carried_as_its_path() -> void:
	var report := report_of(note_text("'material': {'$res': 'res://addons/gone/a.tres'}"))
	check_has(report.warnings, '"res://addons/gone/a.tres" is missing')
	check_eq(report.resource.material, null)
	check_has(HammeriteDataFile.to_text(report.resource), '{"$res": "res://addons/gone/a.tres"}')


func test_a_map_of_a_lacking_class_is_carried_whole() -> void:
	var map := DataTestCampaignMap.new()
	map.units_per_meter = 16
	map.add_group(HammeriteGroup.new())
	map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.ZERO, Vector3.ONE), "wall"))
	map.entities[0].get_brush(0).group = map.groups[0]
	check_eq(_through_a_game_without("DataTestCampaignMap", map), HammeriteDataFile.to_text(map))
	var text := HammeriteDataFile.to_text(map).replace("DataTestCampaignMap", "Lacking")
	var map_3d := new_map_3d()
	expect_error("does not hold a map")
	check_eq(map_3d.load_map(write_file("a.hmap", text)), ERR_INVALID_DATA)
	check_has(map_3d.error, '"Lacking"')


func test_an_entity_of_a_lacking_class_is_a_plain_one() -> void:
	var map := HammeriteMap.new()
	var entity := DataTestTaggedEntity.new()
	entity.classname = "odd"
	entity.tag = "kept"
	map.add_entity(entity)
	var text := HammeriteDataFile.to_text(map)
	check_eq(accepted(text.replace("DataTestTaggedEntity", "Lacking")).entities[1].classname, "odd")
	check_eq(_through_a_game_without("DataTestTaggedEntity", map), text)
