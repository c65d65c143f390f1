extends "res://bench/benchmark.gd"
## Culling by rooms, against what a Quake engine draws after ericw-tools' vis.

const Compiled := preload("res://bench/qbsp/compiled.gd")
const VIEWS := "res://bench/visibility/views.gd"
const MAPS := ["standard/id_e1m1.map", "valve220/lq_e0m1.map", "valve220/lq_e1m1.map"]


func _measure() -> void:
	if corpus().is_empty():
		return report("Skipped, without --corpus", 0)
	HammeriteEntityTypes.get_types()
	var speeds := []
	for map_file: String in MAPS:
		var path := corpus().path_join("maps").path_join(map_file)
		var ours := await _time_rooms(path)
		report("%s, finding the rooms, ms" % map_file.get_file(), ours)
		if ericw_tool("vis"):
			var compiled := Compiled.new(ericw_tool("qbsp"), path)
			speeds.append(
				milliseconds(OS.execute.bind(ericw_tool("vis"), [compiled.path], [])) / ours
			)
			report("%s, times as fast as vis" % map_file.get_file(), speeds[-1])
	if speeds:
		var mean := pow(speeds[0] * speeds[1] * speeds[2], 1.0 / 3)
		report("Geometric mean, times as fast as vis", mean, {"at_least": 20})
	await _questions(corpus().path_join("maps").path_join(MAPS[-1]))
	await _cache(corpus().path_join("maps").path_join(MAPS[-1]))
	if OS.get_name() == "Linux" and not OS.has_environment("DISPLAY"):
		return report("The views are skipped, without a display", 0)
	_views()


## From the end of the load until the signal.
func _time_rooms(path: String, includes_load := false) -> float:
	var level := HammeriteMap3D.new()
	root.add_child(level)
	var load_time := milliseconds(level.load_map.bind(path))
	await process_frame
	var began := Time.get_ticks_usec()
	await level.rooms_found
	var ended := Time.get_ticks_usec()
	await process_frame
	level.free()
	return (ended - began) / 1e3 + (load_time if includes_load else 0.0)


## Each is asked of pairs of the map's lights.
func _questions(path: String) -> void:
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.load_map(path)
	await level.rooms_found
	await process_frame
	var lights := level.map.entities.filter(func(entity): return entity.classname == "light")
	var points := lights.map(func(entity): return entity.get_aabb().get_center())
	var pairs := range(points.size()).map(
		func(at): return [points[at], points[at * 7 % points.size()]]
	)
	var near := pairs.filter(func(pair): return pair[0].distance_to(pair[1]) < 30.0)
	for case: Array in [
		["is_potentially_visible()", level.is_potentially_visible, pairs],
		["get_loudness() within 30 m", level.get_loudness, near],
		["find_sound_path() across the map", level.find_sound_path, pairs],
	]:
		var total := milliseconds(func() -> void: case[2].map(case[1].callv))
		report("lq_e1m1, %s, mean ms" % case[0], total / case[2].size())
	level.free()


func _cache(path: String) -> void:
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.load_map(path)
	level.save_map("user://rooms.hmap", true)
	level.free()
	var cached := await _time_rooms("user://rooms.hmap", true)
	DirAccess.remove_absolute("user://rooms.hcache")
	var bare := await _time_rooms("user://rooms.hmap", true)
	report("lq_e1m1, load and rooms with a cache over without", cached / bare)


func _views() -> void:
	var sums := {}
	for map_file: String in MAPS:
		var figures := elsewhere(VIEWS, [map_file], ["--rendering-method", "gl_compatibility"])
		for label: String in figures:
			report("%s, %s" % [map_file.get_file(), label], figures[label])
			sums[label] = sums.get(label, 0.0) + figures[label]
		if map_file == MAPS[-1]:
			var share: float = figures["culling, ms"] / figures["build, ms"]
			report("Culling in a frame over a build of lq_e1m1", share, {"at_most": 0.002})
	report(
		"Draw calls over the table's textures",
		sums.calls / sums["table's textures"],
		{"at_most": 3}
	)
	report("Triangles over the table's", sums.triangles / sums["table's triangles"], {"at_most": 4})
	var with_own: float = sums["calls with own materials"] / sums["calls with those and no culling"]
	report("With own materials, draw calls over those with no culling", with_own, {"at_most": 0.35})
	report("Pixels that differ", sums["pixels that differ"], {"at_most": 0})
