extends "res://bench/benchmark.gd"
## One load. The first argument is the path. Then come either `hidden_faces` and perhaps "large",
## which raises the budget, or "async" and perhaps "again".


func _measure() -> void:
	var arguments := OS.get_cmdline_user_args()
	HammeriteEntityTypes.get_types()
	var level := HammeriteMap3D.new()
	root.add_child(level)
	if arguments[1] == "async":
		if "again" in arguments:
			level.load_map(arguments[0])
		await _by_frames(level, arguments[0])
		return
	level.settings.hidden_faces = int(arguments[1])
	if "large" in arguments:
		_raise_budget(level.settings)
	var before := peak_megabytes()
	var time := milliseconds(level.load_map.bind(arguments[0]))
	if level.error:
		push_error(level.error)
		return
	report("time", time)
	report("memory", peak_megabytes() - before)
	report("is_from_cache", level.get_build_times().has("cache"))


func _raise_budget(settings: HammeriteMapSettings) -> void:
	for property in settings.get_property_list():
		if property.name.begins_with("max_"):
			settings.set(property.name, settings.get(property.name) * 20)


## Frames run back to back, so that each one's length is its work.
func _by_frames(level: HammeriteMap3D, path: String) -> void:
	OS.low_processor_usage_mode_sleep_usec = 1
	await physics_frame
	await physics_frame
	await process_frame
	var is_built := []
	level.built.connect(is_built.append.bind(true))
	var longest := 0
	var last := Time.get_ticks_usec()
	level.load_map_async(path)
	# Until a physics step has taken in the last of the nodes.
	var end := INF
	while Engine.get_physics_frames() < end:
		await process_frame
		longest = maxi(longest, Time.get_ticks_usec() - last)
		last = Time.get_ticks_usec()
		end = minf(end, Engine.get_physics_frames() + 2) if is_built else INF
	report("frame", longest / 1e3)
