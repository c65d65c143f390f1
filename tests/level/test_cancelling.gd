extends "res://tests/level/async_case.gd"
## A background load is cancelled in each way, at each moment. The runner checks for leaked nodes.

const CUT_SHORT := "the build was cut short by another, or by clear()"
const ACTIONS := ["load", "load_async", "fail", "clear", "queue_free", "free"]
const CALL_BACK := 'Engine.get_meta("probe_test").run_pending()'
const QUITTER := """extends SceneTree
func _initialize():
	var map_3d := HammeriteMap3D.new()
	root.add_child(map_3d)
	node_added.connect(func(_node): OS.delay_msec(4))
	map_3d.built.connect(print.bind("too late"))
	map_3d.load_map_async(OS.get_cmdline_user_args()[0])
	map_3d.build_progress.connect(func(stage, _fraction):
		if stage == OS.get_cmdline_user_args()[1]: quit())
"""

## What an entity's hook does, once.
var pending := Callable()


func test_by_a_load() -> void:
	await at_every_frame(_do_and_check.bind("load"))


func test_by_a_load_over_frames() -> void:
	await at_every_frame(_do_and_check.bind("load_async"))


func test_by_a_load_that_fails() -> void:
	await at_every_frame(_do_and_check.bind("fail"))


func test_by_a_load_that_fails_as_the_old_level_is_stopped() -> void:
	_when_stopped("OS.delay_usec(%d)" % STALL_USEC)
	await at_every_frame(_do_and_check.bind("fail"))


func test_by_clear() -> void:
	await at_every_frame(_do_and_check.bind("clear"))


func test_by_queue_free() -> void:
	await at_every_frame(_do_and_check.bind("queue_free"))


func test_by_free() -> void:
	await at_every_frame(_do_and_check.bind("free"))


func test_while_a_scripted_world_waits_outside_the_tree() -> void:
	var script := compile("extends HammeriteBrushEntityStaticBody3D\n" + STALLING)
	register("worldspawn", HammeriteEntityType.from_script(script))
	for action in ["free", "clear"]:
		await at_every_frame(_do_and_check.bind(action))


func test_from_each_report_of_progress() -> void:
	# Godot does not let an object be freed in its own signal.
	for action: String in ACTIONS.slice(0, -1):
		for stage in ["read", "geometry", "nodes", "done"]:
			var map_3d := loaded(other_path)
			var results := record_results(map_3d)
			map_3d.build_progress.connect(func(now, _part): return now == stage and run_pending())
			await _check_pending(map_3d, results, action)


func test_from_each_hook_of_a_new_entity() -> void:
	for hook in ["_init()", "set_map_3d(_map)", "_ready()", "_start_simulation()"]:
		var body := "func _can_simulate(): return true\nfunc %s: %s"
		define("HammeriteBrushEntityStaticBody3D", body % [hook, CALL_BACK])
		# Godot does not let a node be freed while it is given a child.
		for action: String in ACTIONS.slice(0, -1) if hook == "_ready()" else ACTIONS:
			var map_3d := loaded(other_path)
			await _check_pending(map_3d, record_results(map_3d), action)


func test_from_an_old_entity_that_is_stopped() -> void:
	_when_stopped(CALL_BACK)
	for action: String in ACTIONS.slice(0, -1):
		var map_3d := loaded(other_path)
		await _check_pending(map_3d, record_results(map_3d), action)


func test_the_handler_of_an_ending_can_start_the_next_load() -> void:
	var map_3d := new_map_3d()
	var results := record_results(map_3d)
	map_3d.build_failed.connect(map_3d.load_map_async.bind(path).unbind(1), CONNECT_ONE_SHOT)
	map_3d.built.connect(map_3d.load_map_async.bind(other_path), CONNECT_ONE_SHOT)
	map_3d.load_map_async(path)
	map_3d.clear()
	await wait_for_results(results, 3)
	check_eq(results, [CUT_SHORT, "built", "built"])
	check_same(describe(map_3d), other)


func test_the_game_can_quit_at_each_stage() -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game runs no other script")
	var script := write_file("quitter.gd", QUITTER)
	var arguments := ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--quit-after", "100000", "--script", script, "--", DemoOptions.DEMO_LEVEL]
	for stage in ["read", "geometry", "nodes"]:
		var output := []
		check_eq(OS.execute(OS.get_executable_path(), arguments + [stage], output, true), 0, stage)
		for word in ["ERROR", "leaked", "panic", "too late"]:
			check(not output[0].contains(word), "%s: %s" % [stage, output[0].replace(word, "!")])


func run_pending() -> bool:
	var action := pending
	pending = Callable()
	if action.is_valid():
		action.call()
	return true


## Gives the old level's point entity a script.
func _when_stopped(statement: String) -> void:
	var body := "func _can_simulate(): return true\nfunc _stop_simulation(): " + statement
	var script := compile("extends HammeritePointEntityNode3D\n" + body)
	register("odd", HammeriteEntityType.from_script(script))
	other = described(other_path)


func _check_pending(map_3d: HammeriteMap3D, results: Array, action: String) -> void:
	pending = _do.bind(map_3d, action)
	map_3d.load_map_async(path)
	while pending.is_valid():
		await slow_frame()
	await _check(map_3d, results, action)
	if is_instance_valid(map_3d):
		map_3d.free()


func _do_and_check(map_3d: HammeriteMap3D, results: Array, action: String) -> void:
	_do(map_3d, action)
	await _check(map_3d, results, action)


func _do(map_3d: HammeriteMap3D, action: String) -> void:
	match action:
		"load":
			check_eq(map_3d.load_map(other_path), OK, map_3d.error)
		"load_async":
			map_3d.load_map_async(other_path)
		"fail":
			check_eq(map_3d.load_map(path + ".gone"), ERR_FILE_NOT_FOUND)
		"free":
			map_3d.free()
		_:
			map_3d.call(action)


## The node may have been freed.
func _check(map_3d: Variant, results: Array, action: String) -> void:
	await wait_for_results(results, 2 if action == "load_async" else 0)
	await frames(3)
	match action:
		"load", "load_async":
			check_eq(results, [CUT_SHORT, "built"], action)
			check_same(describe(map_3d), other, action)
			check(map_3d.is_simulating(), action)
		"fail":
			check_eq(results, [CUT_SHORT, map_3d.error], action)
			if map_3d.get_child_count() > 0:
				check_same(describe(map_3d), other, "the old level is whole, or else gone")
				check(map_3d.is_simulating(), "an old level that stands still runs")
		"clear":
			check_eq([results, map_3d.get_children()], [[CUT_SHORT], []], action)
		_:
			check(not is_instance_valid(map_3d) and CUT_SHORT not in results, action)
