extends SceneTree
## The base of every benchmark. Each other script in this folder is one, named after its file.
##
## `cargo xtask bench` runs it several times, each in a fresh process, and prints the median of each
## figure. An error in the log voids the run.


func _initialize() -> void:
	await process_frame
	await _measure()
	quit()


## Does the work and reports its figures. It may await.
func _measure() -> void:
	push_error("a benchmark overrides _measure()")


## `label` ends with the unit. `target` may hold `at_least` or `at_most`, for the median to meet.
func report(label: String, value: float, target := {}) -> void:
	print("@@bench ", JSON.stringify(target.merged({"label": label, "value": value})))


func milliseconds(work: Callable) -> float:
	var began := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - began) / 1e3


## The folder that holds `maps/`, or "" when the run has none.
func corpus() -> String:
	return OS.get_environment("HAMMERITE_CORPUS")


## The path of one of ericw-tools' programs, or "" when the run has none.
func ericw_tool(program: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--ericw-tools="):
			return argument.trim_prefix("--ericw-tools=").path_join(program)
	return ""


## Runs another script in a fresh process, and answers with the figures that it reports, by label.
func elsewhere(script: String, arguments: Array, display := ["--headless"]) -> Dictionary:
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var options := (
		display + ["--audio-driver", "Dummy", "--path", project, "--script", script, "--"]
	)
	OS.execute(OS.get_executable_path(), options + arguments, output)
	var figures := {}
	for line: String in output[0].split("\n"):
		if line.begins_with("@@bench "):
			var figure: Dictionary = JSON.parse_string(line.trim_prefix("@@bench "))
			figures[figure.label] = figure.value
	return figures


## The most that the process has held in memory, or NAN where the system does not say.
func peak_megabytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmHWM:"):
			return line.to_int() * 1024 / 1e6
	return NAN
