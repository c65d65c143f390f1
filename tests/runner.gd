extends Node
## Runs every `test_*` method of every `test_*.gd` under res://tests.
##
## User arguments keep only the tests whose `file::method` contains one of them, and leave out those
## that contain what follows a `!`. A script cannot see Godot's errors, so `cargo xtask test`
## decides whether each test passed.

const TestCase := preload("res://tests/test_case.gd")

const FOLDER := "res://tests/"
## Ends a test that waits for something that never comes, so that the others still run.
const TIMEOUT_MSEC := 180_000
## Names the class of space state that the physics engine of this run has.
const SPACE_CLASS_VARIABLE := "HAMMERITE_SPACE_CLASS"
## Names the renderer of a run that draws. Such a run has the tests in DRAWN_FOLDER, and no others.
const RENDERER_VARIABLE := "HAMMERITE_RENDERER"
const DRAWN_FOLDER := "res://tests/render/"

## A test runs if its name contains any of these, or if there are none.
var _filters := Array(OS.get_cmdline_user_args()).filter(func(it): return not it.begins_with("!"))
var _left_out := Array(OS.get_cmdline_user_args()).filter(func(it): return it.begins_with("!"))
var _counts := {"passed": 0, "failed": 0, "skipped": 0}


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	await get_tree().process_frame
	_check_physics_engine()
	var renderer := OS.get_environment(RENDERER_VARIABLE)
	if renderer and renderer != RenderingServer.get_current_rendering_method():
		TestCase.mark("fail", "Godot could not start the renderer %s" % renderer)
	for path in _find_files(FOLDER):
		if path.begins_with(DRAWN_FOLDER) != renderer.is_empty():
			await _run_file(path)
	TestCase.mark("done", "{passed} passed, {failed} failed".format(_counts))
	# A sound that has ended is a leak until the mixer has run again, and then the main loop.
	OS.delay_msec(300)
	for _frame in 2:
		await get_tree().process_frame
	# Godot 4.6 can hang at exit while pipelines wait to be compiled. This task queues behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass))
	get_tree().quit()


func _check_physics_engine() -> void:
	var wanted := OS.get_environment(SPACE_CLASS_VARIABLE)
	var running := get_viewport().world_3d.direct_space_state.get_class()
	if running != wanted:
		TestCase.mark("fail", 'the wrong physics engine: "%s", not "%s"' % [running, wanted])


func _find_files(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.match("test_*.gd") and file != "test_case.gd":
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_find_files(folder.path_join(child)))
	return paths


func _run_file(path: String) -> void:
	var file := path.trim_prefix(FOLDER).get_basename()
	var script := load(path) as GDScript
	var problem := _problem_with(script)
	if not problem.is_empty():
		TestCase.mark("begin", file)
		TestCase.mark("fail", "%s %s" % [path, problem])
		_end("failed")
		return
	for method in _test_methods(script):
		var title := "%s::%s" % [file, method]
		if _left_out.any(func(part): return title.contains(part.substr(1))):
			continue
		if _filters.is_empty() or _filters.any(func(part): return title.contains(part)):
			TestCase.mark("begin", title)
			_end(await _run_test(script, method))


func _problem_with(script: GDScript) -> String:
	if script == null or not script.can_instantiate():
		return "does not compile"
	var base: Script = script
	while base != null and base != TestCase:
		base = base.get_base_script()
	if base == null:
		return "does not extend test_case.gd"
	return "has no test_* method" if _test_methods(script).is_empty() else ""


func _test_methods(script: GDScript) -> PackedStringArray:
	var names := PackedStringArray()
	for method in script.get_script_method_list():
		var method_name: String = method.name
		if method_name.begins_with("test_") and method_name not in names:
			names.append(method_name)
	return names


func _run_test(script: GDScript, method: String) -> String:
	var orphans := _orphan_count()
	var test: TestCase = script.new()
	test.process_mode = Node.PROCESS_MODE_PAUSABLE
	add_child(test)
	var returned: Array[bool] = [false]
	_call_test(test, method, returned)
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while not returned[0] and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	if not returned[0]:
		test.fail("still waiting after %d ms" % TIMEOUT_MSEC)
	var outcome := test.conclude_test()
	get_tree().paused = false
	test.queue_free()
	# Errors raised while its nodes are freed belong to this test.
	await get_tree().process_frame
	await get_tree().process_frame
	# Godot reports a leak only on exit, too late to say whose it is.
	if _orphan_count() > orphans:
		TestCase.mark("fail", "nodes left outside the tree: %d" % (_orphan_count() - orphans))
		return "failed"
	return outcome


## Always 0 on the release template.
func _orphan_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))


func _call_test(test: TestCase, method: String, returned: Array[bool]) -> void:
	await test.call(method)
	returned[0] = true


func _end(outcome: String) -> void:
	_counts[outcome] += 1
	TestCase.mark("end", outcome)
