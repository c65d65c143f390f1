extends "res://tests/io/io_case.gd"
## Wiring that would never end.


func test_a_loop_is_cut_and_named() -> void:
	var wires := ["bare:b,relay_bare", "bare:a,note"]
	play([probe("a", wires), probe("b", ["bare:a,relay_bare"])])
	node("a").bare.emit()
	check_eq(taken().size(), 64)
	check_has(map_3d.warnings, "a loop is cut at 128 calls deep: b.relay_bare -> a.relay_bare")


func test_chains_that_multiply_are_cut() -> void:
	for delay in ["0", "0.000000001", "0.01"]:
		var again: String = "bare:a,relay_bare,," + delay
		play([probe("a", [again, again, "fired:a,note"])])
		node("a").bare.emit()
		await seconds(0.5)
		check_has(map_3d.warnings, "multiplies", delay)
		node("a").fired.emit(null)
		check_eq([taken(), map_3d.get_io_state().calls], [["a"], []], delay)


func test_a_delayed_loop_goes_on() -> void:
	play([probe("a", ["bare:a,relay_bare,,0.001", "bare:a,note"])])
	node("a").bare.emit()
	await physics_frames(200)
	check(taken().size() > 190 and map_3d.warnings.is_empty())


func test_an_input_may_clear_the_map() -> void:
	play([probe("a", ["bare:a,note,,0.01", "bare:a,clear_map", "bare:a,note"])])
	node("a").bare.emit()
	await seconds(0.1)
	check_eq([taken(), map_3d.get_child_count()], [[], 0])
