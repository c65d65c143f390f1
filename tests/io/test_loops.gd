extends "res://tests/io/io_case.gd"
## Wiring that would never end.


func test_a_loop_is_cut_and_named() -> void:
	var wires := ["bare:b,relay_bare", "bare:a,note"]
	play([probe("a", wires), probe("b", ["bare:a,relay_bare"])])
	node("a").bare.emit()
	check_eq(take_calls().size(), 64)
	check_has(map_3d.warnings, "a loop is cut at 128 calls deep: b.relay_bare -> a.relay_bare")


func test_chains_that_multiply_are_cut() -> void:
	for delay in ["0", "0.000000001", "0.01"]:
		var again: String = "bare:a,relay_bare,," + delay
		play([probe("a", [again, again, "fired:a,note"])])
		node("a").bare.emit()
		await seconds(0.5)
		check_has(map_3d.warnings, "multiplies", delay)
		node("a").fired.emit(null)
		check_eq(take_calls(), ["a"], delay)
		map_3d.input_called.connect(func(_s, _o, _r, input, _p, _a): fail(input + " goes on"))
		await physics_frames(3)


func test_a_delayed_loop_goes_on() -> void:
	play([probe("a", ["bare:a,relay_bare,,0.001", "bare:a,note"])])
	node("a").bare.emit()
	await physics_frames(200)
	check(take_calls().size() > 190 and map_3d.warnings.is_empty())


func test_an_input_may_clear_the_map() -> void:
	play([probe("a", ["bare:a,note,,0.01", "bare:a,clear_map", "bare:a,note"])])
	node("a").bare.emit()
	await seconds(0.1)
	check_eq([take_calls(), map_3d.get_child_count()], [[], 0])


## Counts the calls of each of `count` physics frames.
func _calls_by_frame(count: int) -> Array:
	var counts := [0]
	var note := func(): counts[-1] += 1
	map_3d.input_called.connect(note.unbind(6))
	for _frame in count:
		await physics_frames(1)
		counts.append(0)
	return counts.slice(0, count)


func test_a_loop_that_a_timer_feeds_is_cut_and_named_once() -> void:
	for trusted in [false, true]:
		var relay := named("logic_relay", "r", ["triggered:r,trigger", "triggered:r,trigger"])
		var timer := named("logic_timer", "", ["timer:r,trigger", "timer:a,note"], {"interval": 0})
		play([relay, timer, probe("a")], trusted)
		var counts := await _calls_by_frame(20)
		check(counts.max() < 2000 and counts.slice(5).max() == 2, str(counts))
		var warnings := Array(map_3d.warnings)
		check_eq(warnings.filter(func(line): return "a loop is cut" in line).size(), 1)
		check_eq(warnings.filter(func(line): return "switched off" in line).size(), 1)
		map_3d.reset_simulation()
		check((await _calls_by_frame(3)).max() > 128, "a reset switches it on again")
		map_3d.free()


func test_many_small_chains_share_the_frames_budget() -> void:
	var fan := named("logic_timer", "", ["timer:many,note"], {"interval": 0})
	var steady := named("logic_timer", "", ["timer:one,note"], {"interval": 0})
	play([probe("many").repeat(100), probe("one"), fan.repeat(30), steady])
	var counts := await _calls_by_frame(40)
	check(counts.max() <= 12_500 and counts[-1] >= 1 and counts[-1] <= 1001, str(counts))
	check_eq(take_calls()[-1], "one")


func test_an_untrusted_call_reaches_only_so_many() -> void:
	play([probe("a", ["bare:many,note"]), probe("many").repeat(11)])
	map_3d.settings.max_io_calls = 100
	map_3d.build()
	node("a").bare.emit()
	check_eq(take_calls(), [])
	check_has(map_3d.warnings, "finds over 10 nodes")


func test_a_few_slow_inputs_are_allowed_and_one_in_every_frame_is_not() -> void:
	var timer := named(
		"logic_timer", "timer", ["timer:a,note"], {"interval": 0, "start_disabled": 1}
	)
	play([probe("a", ["bare:many,note"]), probe("many").repeat(12), timer])
	map_3d.settings.max_io_calls = 2000
	map_3d.build()
	map_3d.input_called.connect((func(): OS.delay_msec(10)).unbind(6))
	node("a").bare.emit()
	check_eq([take_calls().size(), map_3d.warnings], [12, PackedStringArray()])
	await physics_frames(10)
	node("timer").start()
	await physics_frames(20)
	check_has(map_3d.warnings, "switched off")
