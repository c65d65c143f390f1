extends "res://bench/benchmark.gd"
## A bake at the default quality against ericw-tools' `light -bounce 1`, and flickering lights.

const Compiled := preload("res://bench/qbsp/compiled.gd")
const BAKER := "res://bench/light/bake.gd"
const MAPS := [
	"standard/id_dm4",
	"standard/id_e1m1",
	"valve220/lqdm1",
	"valve220/lq_e0m1",
	"valve220/lq_e1m1",
]
const FLICKERING := 20
const FRAMES := 240


func _measure() -> void:
	if corpus().is_empty() or ericw_tool("light").is_empty():
		return report("Skipped, without --corpus and --ericw-tools", 0)
	var product := 1.0
	var ours := {}
	for map_name: String in MAPS:
		var path := corpus().path_join("maps/%s.map" % map_name)
		var compiled := Compiled.new(ericw_tool("qbsp"), path)
		var arguments := ["-bounce", "1", compiled.path]
		var began := Time.get_ticks_usec()
		if OS.execute(ericw_tool("light"), arguments, []) != 0:
			push_error("light failed on " + path)
		var theirs := (Time.get_ticks_usec() - began) / 1e3
		ours = elsewhere(BAKER, [path])
		report(map_name.get_file() + ", bake, ms", ours.time)
		report(map_name.get_file() + ", light, ms", theirs)
		report(map_name.get_file() + ", times as fast", theirs / ours.time)
		product *= theirs / ours.time
	report("Geometric mean, times as fast", product ** (1.0 / MAPS.size()), {"at_least": 8})
	report("lq_e1m1, peak memory of the process, MB", ours.memory, {"at_most": 1000})
	var directional := elsewhere(
		BAKER, [corpus().path_join("maps/valve220/lq_e1m1.map"), "normals"]
	)
	report("lq_e1m1, with direction, over without", directional.time / ours.time, {"at_most": 1.5})
	await _flicker(corpus().path_join("maps/valve220/lq_e1m1.map"))


## The lights are spread through the map, and each has Quake's first flicker.
func _flicker(path: String) -> void:
	HammeriteEntityTypes.get_types()
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.map = HammeriteMapFile.read(path).resource
	var lights := level.map.entities.filter(
		func(it: HammeriteEntity) -> bool:
			return it.classname == "light" and not it.omit and not it.has_property("_surface")
	)
	for entity in level.map.entities:
		entity.erase_property("style")
	for number in FLICKERING:
		lights[number * lights.size() / FLICKERING].set_property("style", 1)
	var full := milliseconds(level.build)
	level.settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	level.build()
	level.bake_lighting()
	var flickering := await _frames()
	for number in FLICKERING:
		var node := level.get_entity_node(lights[number * lights.size() / FLICKERING])
		node.process_mode = Node.PROCESS_MODE_DISABLED
	var steady := await _frames()
	var mean := (flickering[0] - steady[0]) / full
	report("Twenty flickering lights, mean frame, ms", flickering[0] - steady[0])
	report("That over a default build", mean, {"at_most": 0.01})
	report("The frames in which they all change, over a build", (flickering[1] - steady[1]) / full)


## Milliseconds of work in a frame at 60 a second: the mean, and what only one in twenty exceeds.
func _frames() -> Array[float]:
	OS.low_processor_usage_mode_sleep_usec = 1
	var times: Array[float] = []
	await process_frame
	for frame in FRAMES:
		var began := Time.get_ticks_usec()
		await process_frame
		var spent := Time.get_ticks_usec() - began
		times.append(spent / 1e3)
		OS.delay_usec(maxi(16_667 - spent, 0))
	times.sort()
	return [times.reduce(func(sum, time): return sum + time) / FRAMES, times[FRAMES * 19 / 20]]
