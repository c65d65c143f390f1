extends "../benchmark.gd"
## Opens the map that the command line names, runs it for a second, and reports what that took.

const MOST_MEGABYTES := 1500.0
const MOST_SECONDS := 60.0

var _is_done := false
var _longest := 0
var _last := 0


func _measure() -> void:
	var watchdog := Thread.new()
	watchdog.start(_watch)
	# A game compiles the stock scripts once, and not for each download.
	HammeriteEntityTypes.get_types()
	var level := HammeriteMap3D.new()
	root.add_child(level)
	var endings := []
	level.built.connect(func() -> void: endings.append(true))
	level.build_failed.connect(func(_error: String) -> void: endings.append(false))
	await process_frame
	_last = Time.get_ticks_usec()
	level.load_map_async(OS.get_cmdline_user_args()[0])
	while endings.is_empty():
		await _frame()
	var end := Time.get_ticks_msec() + 1000
	while Time.get_ticks_msec() < end:
		await _frame()
	report("built", float(endings[0]))
	report("frame", _longest / 1e6)
	report("peak", peak_megabytes())
	print(level.error, level.warnings.slice(0, 3))
	_is_done = true
	watchdog.wait_to_finish()


func _frame() -> void:
	await process_frame
	_longest = maxi(_longest, Time.get_ticks_usec() - _last)
	_last = Time.get_ticks_usec()


func _watch() -> void:
	while not _is_done:
		if peak_megabytes() > MOST_MEGABYTES or Time.get_ticks_msec() > MOST_SECONDS * 1000:
			OS.kill(OS.get_process_id())
		OS.delay_msec(20)
