extends SceneTree
## The base of every benchmark: one measurement a process, reported to `cargo xtask bench`.


func _initialize() -> void:
	await process_frame
	var figures: Dictionary = await _measure(OS.get_cmdline_user_args())
	if not figures.is_empty():
		figures.peak_megabytes = _peak_megabytes()
		print("@@bench ", JSON.stringify(figures))
	quit(1 if figures.is_empty() else 0)


## Answers with the figures by name, or with none after pushing an error. It may await.
func _measure(_arguments: PackedStringArray) -> Dictionary:
	push_error("a benchmark overrides _measure()")
	return {}


## The most that the process has held in memory, or null where the system does not say.
func _peak_megabytes() -> Variant:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmHWM:"):
			return line.to_int() * 1024 / 1e6
	return null
