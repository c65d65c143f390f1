extends "res://bench/benchmark.gd"
## How soon the light of lq_e1m1 follows a moved light or brush, at 60 frames a second.

const MAP := "maps/valve220/lq_e1m1.map"
const EDITS := 15
const STEP := Vector3(-0.5, 0.25, 1)
const FRAME_USEC := 16_667

var _level := HammeriteMap3D.new()
var _camera := Camera3D.new()


func _measure() -> void:
	if corpus().is_empty():
		return report("Skipped, without --corpus", 0)
	HammeriteEntityTypes.get_types()
	OS.low_processor_usage_mode_sleep_usec = 1
	root.add_child(_level)
	root.add_child(_camera)
	_level.map = HammeriteMapFile.read(corpus().path_join(MAP)).resource
	var build := milliseconds(_level.build)
	_level.stop_simulation()
	var bake := milliseconds(_level.bake_lighting)
	report("A full bake, ms", bake)
	var lights := _level.map.entities.filter(
		func(it: HammeriteEntity) -> bool:
			return it.classname == "light" and not it.omit and not it.has_property("_surface")
	)
	for kind: String in ["light", "brush"]:
		var things: Array = lights if kind == "light" else _level.map.entities[0].brushes
		var runs := []
		for number in EDITS:
			runs.append(await _follow(things[number * things.size() / EDITS]))
		_report(kind + ", until direct light shows, over a bake", runs, "direct", bake, 0.03)
		_report(kind + ", until it is up to date, over a bake", runs, "done", bake, 0.15)
		_report(
			kind + ", the longest frame after the edit's, over a build", runs, "frame", build, 0.05
		)
		_report(kind + ", the edit's own frame, over a build", runs, "edit", build, INF)


## The target is for the median of the edits.
func _report(label: String, runs: Array, key: String, unit: float, at_most: float) -> void:
	var values := runs.map(func(run: Dictionary) -> float: return run[key] / unit)
	values.sort()
	report(label, values[EDITS / 2], {"at_most": at_most} if is_finite(at_most) else {})
	report(label + ", worst", values[-1])


## Moves a light or a brush, and returns times in milliseconds.
func _follow(thing: Object) -> Dictionary:
	_camera.position = thing.get_aabb().get_center()
	await process_frame
	var times := {"frame": 0.0, "direct": NAN}
	var steps := [0]
	var count := func() -> void: steps[0] += 1
	_level.light_changed.connect(count)
	var began := Time.get_ticks_usec()
	if thing is HammeriteEntity:
		thing.set_property("origin", thing.get_property("origin") + STEP)
	else:
		thing.translate(STEP)
	var frame_began := began
	# A frame is timed from just before the level's work in it, to just before that in the next.
	while not times.has("edit") or _level.is_light_out_of_date():
		await physics_frame
		var spent := Time.get_ticks_usec() - frame_began
		times["frame" if times.has("edit") else "edit"] = maxf(times.frame, spent / 1e3)
		if steps[0] > 0 and is_nan(times.direct):
			times.direct = (Time.get_ticks_usec() - began) / 1e3
		OS.delay_usec(maxi(FRAME_USEC - spent, 0))
		frame_began = Time.get_ticks_usec()
	times.done = (Time.get_ticks_usec() - began) / 1e3
	_level.light_changed.disconnect(count)
	return times
