extends "res://bench/benchmark.gd"
## Edits, loads over frames, the cache and very large maps, each against a plain build.

const LOADER := "res://bench/worldrep/load.gd"
const EDITS := 40


func _measure() -> void:
	HammeriteEntityTypes.get_types()
	_heap()
	if corpus().is_empty():
		return
	var path := corpus().path_join("maps/valve220/lq_e1m1.map")
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.map = HammeriteMapFile.read(path).resource
	var full := milliseconds(level.build)
	report("lq_e1m1, build(), ms", full)
	await _edits(level, full)
	for case: Array in [["an async load", ""], ["one that replaces a level", "again"]]:
		var frame: float = elsewhere(LOADER, [path, "async", case[1]]).frame
		report("lq_e1m1, longest frame of %s, ms" % case[0], frame)
		report("lq_e1m1, that frame over a build", frame / full, {"at_most": 0.1})
	# The edits have made it leak, and a map that leaks is searched in spite of its cache.
	level.load_map(path)
	for mode: int in [1, 2]:
		level.settings.hidden_faces = mode
		level.save_map("user://cached.hmap")
		var cached := elsewhere(LOADER, ["user://cached.hmap", mode])
		if cached.is_from_cache == 0:
			push_error("the load did not use its cache")
		DirAccess.remove_absolute("user://cached.hcache")
		var bare: float = elsewhere(LOADER, ["user://cached.hmap", mode]).time
		report(
			"lq_e1m1, hidden_faces %d, load with a cache over without" % mode, cached.time / bare
		)
	_copies(corpus().path_join("maps/quake3/nexuiz_ons-reborn.map"))


## Each is timed until the frame's deferred calls have run and its nodes are freed.
func _edits(level: HammeriteMap3D, full: float) -> void:
	var brushes := level.map.entities[0].brushes
	var times := []
	for number in EDITS:
		await process_frame
		var began := Time.get_ticks_usec()
		var brush := brushes[number * brushes.size() / EDITS]
		brush.translate(Vector3(0.5, 0.25, 0))
		var ended := []
		var end := func() -> void: ended.append(Time.get_ticks_usec())
		var last := Node.new()
		last.tree_exited.connect(end)
		root.add_child(last)
		last.queue_free.call_deferred()
		await process_frame
		times.append((ended[0] - began) / 1e3)
	times.sort()
	report("lq_e1m1, moving a brush, median ms", times[EDITS / 2])
	report("lq_e1m1, the median edit over a build", times[EDITS / 2] / full, {"at_most": 0.1})
	report("lq_e1m1, the slowest of %d over a build" % EDITS, times[-1] / full)


func _copies(path: String) -> void:
	const COPIES := 10
	const METERS_APART := 1024
	var all := HammeriteMap.new()
	var figures := []
	for copy in COPIES:
		var map: HammeriteMap = HammeriteMapFile.read(path).resource
		# Each copy has a size of its own, as equal brushes would share their shapes.
		map.units_per_meter += copy * 0.01
		var move := Vector3(copy % 4, 0, copy / 4) * METERS_APART
		for entity in map.entities:
			for part: Object in entity.brushes + entity.patches:
				part.translate(move)
			if entity.get_brush_count() == 0 and entity.patches.is_empty():
				entity.set_property("origin", move + entity.get_property("origin", Vector3.ZERO))
			if entity == map.entities[0]:
				var joined := HammeriteEntity.new()
				joined.classname = "func_group"
				entity.brushes.map(joined.add_brush)
				entity.patches.map(joined.add_patch)
				entity = joined
			all.add_entity(entity)
		if copy in [0, COPIES - 1]:
			HammeriteMapFile.write(all, "user://copies.map")
			figures.append(elsewhere(LOADER, ["user://copies.map", 1, "large"]))
	report("Ten nexuiz_ons-reborn, load, ms", figures[1].time)
	report("Times the time of one", figures[1].time / figures[0].time, {"at_most": 11})
	report("Times the memory of one", figures[1].memory / figures[0].memory, {"at_most": 13})


func _heap() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var text := '{\n"classname" "worldspawn"\n'
	for number in 1000:
		var turn := Basis.from_euler(Vector3(random.randf(), random.randf(), random.randf()) * TAU)
		text += "{\n"
		for side in 6:
			var out := turn[side % 3] * (32 if side < 3 else -32)
			var across := turn[(side + 1) % 3] * 32
			for point: Vector3 in [out + across, out, out + out.cross(across) / 32]:
				text += "( %f %f %f ) " % [point.x, point.y, point.z]
			text += "wall 0 0 0 1 1\n"
		text += "}\n"
	FileAccess.open("user://heap.map", FileAccess.WRITE).store_string(text + "}\n")
	for mode: int in [1, 2]:
		var time: float = elsewhere(LOADER, ["user://heap.map", mode]).time
		report("A thousand turned boxes in one spot, hidden_faces %d, ms" % mode, time)
