extends "res://tests/map_case.gd"
## A game that is saved at random frames, and loaded in a fresh process, runs on as it would have.

const Run := preload("res://tests/game/run.gd")

const FRAMES := 90


func test_the_demo() -> void:
	await _check(["res://level/lighthouse.map"], 8)


func test_every_stock_class_under_each_games_rules() -> void:
	var paths := []
	for rules in ["hammerite", "quake2", "quake3", "halflife", "source"]:
		var text := world("", {"_game_rules": rules})
		var types := HammeriteEntityTypes.get_types().filter(_is_repeatable)
		for index in types.size():
			var keys := {"targetname": "e%d" % index, "target": "e%d" % (index + 1), "wait": 0.4}
			var place := Vector3(index % 10, 0, index / 10.0) * 3
			if not types[index].is_brush():
				keys["origin"] = "%d %d 0" % [place.z * 32, place.x * 32]
			text += entity_text(
				types[index].classname, keys, cube(place) if types[index].is_brush() else ""
			)
		paths.append(write_file(rules + ".map", text))
	await _check(paths, 2)


## A sound ends by the real time.
func _is_repeatable(type: HammeriteEntityType) -> bool:
	var path := type.entity_script.resource_path if type.entity_script else ""
	return path.begins_with("res://addons/") and "sound" not in path


func test_the_corpus_s_quake_maps() -> void:
	if corpus().is_empty():
		return skip("HAMMERITE_CORPUS is not set")
	var paths := []
	for folder in ["maps/standard", "maps/valve220"]:
		for file in DirAccess.get_files_at(corpus().path_join(folder)):
			if file.match("id_*.map") or file.match("lq*.map"):
				paths.append(corpus().path_join(folder).path_join(file))
	await _check(paths, 2)


func _check(paths: Array, save_count: int) -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game runs no other script")
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var jobs := []
	var unbroken := []
	for path: String in paths:
		var run := Run.new()
		add_child(run)
		run.begin(path, random.randi())
		jobs.append({"map": path, "frames": FRAMES, "saves": []})
		for _save in save_count:
			await physics_frames(random.randi_range(1, 120))
			jobs[-1].saves.append(run.map_3d.save_state())
			unbroken.append([path, await run.record(FRAMES)])
		run.free()
	var file := write_file("jobs", var_to_bytes(jobs))
	var project := ProjectSettings.globalize_path("res://")
	var script := "res://tests/game/replay.gd"
	var arguments := ["--headless", "--fixed-fps", "60", "--path", project, "-s", script]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments + ["--", file], output, true), 0)
	check(not "ERROR" in output[0], output[0].right(2000))
	var replayed: Array = bytes_to_var(FileAccess.get_file_as_bytes(file))
	var input_count := 0
	for index in unbroken.size():
		_compare_runs(
			unbroken[index][1], replayed[index], "%s, save %d" % [unbroken[index][0], index]
		)
		for line: Array in unbroken[index][1]:
			input_count += line[1].size()
	check(input_count > 4 * unbroken.size(), "the runs do next to nothing")


func _compare_runs(unbroken: Array, replayed: Array, what: String) -> void:
	check_eq(replayed.size(), unbroken.size(), what)
	for frame in replayed.size():
		if replayed[frame] != unbroken[frame]:
			var only := func(a, b): return a[frame].filter(func(part): return part not in b[frame])
			var sides := [only.call(unbroken, replayed), only.call(replayed, unbroken)]
			return fail("%s, frame %d: %s, and after the load %s" % ([what, frame] + sides))
