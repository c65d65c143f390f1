extends "res://tests/data/data_case.gd"
## Versions, upgrades and renames.

const NOTE := &"DataTestNote"


func _exit_tree() -> void:
	if HammeriteDataFile.version_of(NOTE) > 1:
		HammeriteDataFile.clear_upgrades()


static func _double_count(values: Dictionary) -> Dictionary:
	HammeriteDataFile.upgrade_set(
		values, "count", HammeriteDataFile.upgrade_get(values, "count") * 2
	)
	return values


func test_a_record_goes_through_each_later_upgrade() -> void:
	check_eq(HammeriteDataFile.version_of(NOTE), 1)
	HammeriteDataFile.add_rename(NOTE, &"amount", &"count")
	HammeriteDataFile.add_upgrade(NOTE, _double_count)
	HammeriteDataFile.add_upgrade(NOTE, _double_count)
	check_eq(HammeriteDataFile.version_of(NOTE), 4)
	var inner := "{'$class': 'DataTestNote', '$version': 3, 'count': 5}"
	var text := note_text("'amount': 3, 'other': {'$ref': '1'}", "'1': " + inner)
	var note: DataTestNote = accepted(text)
	check_eq([note.count, note.other.count], [12, 10])
	check_has(HammeriteDataFile.to_text(note), '"$version": 4')
	check_eq(copies(note).map(func(copy): return copy.count), [12, 12])
	HammeriteDataFile.clear_upgrades()
	check_eq(HammeriteDataFile.version_of(NOTE), 1)
	check_has(report_of(text).warnings, 'does not save "amount"')


func test_an_upgrade_reads_plain_values_and_moves_objects() -> void:
	var list := [Color.RED, {&"a": 1.0, 2: load(GLASS)}, PackedByteArray([1]), [3] as Array[int]]
	var note := note_of(list)
	note.set_meta(&"shares", list)
	note.other = DataTestNote.new()
	var paths := [saved(note, true, "text.hmap"), saved(note)]
	var seen := []
	var upgrade := func(values: Dictionary) -> Dictionary:
		if values.other != null:
			var plain: Variant = HammeriteDataFile.upgrade_get(values, "anything")
			seen.append(exact_text(plain))
			seen.append(HammeriteDataFile.upgrade_get(values, "other", "an object"))
			seen.append(HammeriteDataFile.upgrade_get(values, "absent"))
			HammeriteDataFile.upgrade_set(values, "anything", {"$ref": plain})
			values.others = [values.other]
			values.erase("other")
		return values
	HammeriteDataFile.add_upgrade(NOTE, upgrade)
	for path: String in paths:
		seen.clear()
		var read: DataTestNote = HammeriteDataFile.read(path)
		check_eq(seen, [exact_text(list), "an object", null])
		check_eq(exact_text(read.anything), exact_text({"$ref": list}))
		check_eq([read.other, read.others.size()], [null, 1])


func test_upgrade_set_refuses_an_object_and_a_bomb() -> void:
	var values := {}
	expect_error("an object that the file would have to hold")
	HammeriteDataFile.upgrade_set(values, "a", [Gradient.new()])
	var doubled := range(1000)
	for _level in 60:
		doubled = [doubled, doubled]
	expect_error("copied from shared collections")
	HammeriteDataFile.upgrade_set(values, "a", doubled)
	check(values.is_empty())


func test_what_an_upgrade_returns_is_checked() -> void:
	var answers := [null]
	HammeriteDataFile.add_upgrade(NOTE, func(_values: Dictionary) -> Variant: return answers[0])
	for case: Array in [
		[null, "did not return a Dictionary"],
		[{"anything": Gradient.new()}, "gave what cannot be saved"],
		[{"anything": {"$class": "DataTestForbidden"}}, "is not allowed"],
		[{"anything": {"$ref": "1"}}, "leads to nothing"],
		[{"script": null}, 'may not set "script"'],
	]:
		answers[0] = case[0]
		check_refused(note_text("'count': 1"), case[1])


## This is the last test of data files, so that the run's clean exit proves it.
func test_a_lambda_may_still_be_registered_at_exit() -> void:
	var held := Gradient.new()
	HammeriteDataFile.add_upgrade(&"LeftBehind", func(_values): return {"held": held})
	check_eq(HammeriteDataFile.version_of(&"LeftBehind"), 2)
