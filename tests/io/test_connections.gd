extends "res://tests/io/io_case.gd"
## The rules of a connection: when it fires, whom it finds, and what they get.


func _given(input: String, parameter: String, activator: Node = null) -> Array:
	map_3d.fire_input("b", input, parameter, activator)
	return take_calls()


func test_without_a_delay_the_chain_runs_inside_the_emit_in_order() -> void:
	play(
		[probe("a", ["bare:b,relay_bare", "BARE:b,Note,last"]), probe("b", ["OnBare:a,note,inner"])]
	)
	node("a").bare.emit()
	check_eq(take_calls(), ["inner", "last"])


func test_delays_run_by_due_time_and_then_by_firing() -> void:
	var wires := ["bare:a,note,late,0.5", "bare:a,note,one,0.1", "bare:a,note,two,0.1"]
	play([probe("a", wires + ["bare:a,note,soon,0.09"])])
	await physics_frames(1)
	node("a").bare.emit()
	await physics_frames(4)
	check_eq(take_calls(), [])
	await physics_frames(3)
	check_eq(take_calls(), ["soon", "one", "two"])
	await seconds(0.5)
	check_eq(take_calls(), ["late"])


func test_times_and_reset() -> void:
	play([probe("a", ["bare:a,note,once,0,1", "bare:a,note,twice,0,2", "bare:a,note,late,1,-1"])])
	for _time in 3:
		node("a").bare.emit()
	check_eq(take_calls(), ["once", "twice", "twice"])
	map_3d.reset_simulation()
	await seconds(1.1)
	node("a").bare.emit()
	check_eq(take_calls(), ["once", "twice"])


func test_the_queue_pauses_with_the_world_and_with_the_tree() -> void:
	play([probe("a", ["bare:a,note,,0.1"])])
	node("a").bare.emit()
	map_3d.stop_simulation()
	await seconds(0.3)
	map_3d.start_simulation()
	get_tree().paused = true
	await seconds(0.3)
	check_eq(take_calls(), [])
	get_tree().paused = false
	await seconds(0.15)
	check_eq(take_calls(), ["a"])


func test_a_delayed_call_of_a_killed_sender_is_dropped() -> void:
	play([probe("a", ["bare:b,note,,0.05", "bare:!self,kill"]), probe("b", ["bare:a,note"])])
	node("a").bare.emit()
	await seconds(0.2)
	node("b").bare.emit()
	check_eq([take_calls(), map_3d.warnings.size()], [[], 1])
	check_has(map_3d.warnings, "its sender was freed")
	map_3d.reset_simulation()
	node("b").bare.emit()
	check_eq(take_calls(), ["a"])


func test_the_activator_is_passed_on_replaced_or_dropped() -> void:
	var first := ["fired:b,relay", "fired:b,relay_bare", "fired:b,relay,$self", "fired:b,who"]
	play([probe("a", first), probe("b", ["fired:a,who", "bare:a,who", "bare:!activator,kill"])])
	var player := visitor()
	node("a").fired.emit(player)
	check_eq(take_calls(), [player, null, node("b"), player])
	check_eq([map_3d.get_activator(), map_3d.warnings], [null, []])


func test_a_delay_keeps_the_activator_unless_it_is_freed() -> void:
	play([probe("a", ["fired:a,who,,0.05", "fired:a,take_node,,0.05"])])
	var players := [visitor(), visitor()]
	players.map(node("a").fired.emit)
	players[1].free()
	await seconds(0.1)
	check_eq(take_calls(), [players[0], players[0], null, null])


func test_a_target_that_finds_nothing_warns_once() -> void:
	play([probe("a", ["bare:typo,note"])])
	node("a").bare.emit()
	node("a").bare.emit()
	check_eq(map_3d.warnings.size(), 1)
	check_has(map_3d.warnings, 'level.map:7: probe_box "a": output "bare": the target "typo"')


func test_targets() -> void:
	play([probe("Lamp1"), probe("lamp2"), probe("@global"), probe("other")], true)
	var player := visitor()
	node("other").add_to_group(&"odd")
	var found := func(target): return map_3d.find_entity_nodes(target, node("other"))
	check_eq(found.call("LAMP*"), [node("lamp1"), node("lamp2")])
	for target in ["!self", "@odd", String(node("other").get_path())]:
		check_eq(found.call(target), [node("other")], target)
	check_eq([found.call("!Player"), found.call("!activator"), found.call("")], [[player], [], []])
	check_eq(found.call("@global").size(), 1)


func test_parameters_are_converted() -> void:
	play([probe("b"), probe("c")])
	var guesses := {"3": 3, "2.5": 2.5, "True": true, "1 2 3": Vector3(1, 2, 3), "a, b": "a, b"}
	for text in guesses:
		var value = _given("take_any", text)[0]
		check_eq([value, typeof(value)], [guesses[text], typeof(guesses[text])])
	check_eq(_given("TakeInt", " 7.9 "), [7])
	check_eq(_given("takeBool", "0"), [false])
	check_eq(_given("take_text", "007"), ["007"])
	check_eq(_given("take_text", "[1, 2]"), ["[1, 2]"])
	check_eq(_given("take_vector", "[1, 2, 3]"), [Vector3(1, 2, 3)])
	check_eq(_given("take_ints", "[1, 2]"), [[1, 2]])
	check_eq(_given("take_node", "c"), [node("c")])
	check_eq(_given("take_many", '[2, "c", "hi"]'), [[2.0, node("c"), "hi"]])
	check_eq(_given("take_many", "2", node("c")), [[2.0, node("c"), "none"]])
	check_eq(map_3d.warnings, [])
	check_eq(_given("take_int", "many") + _given("take_int", "") + _given("take_ints", "[[]]"), [])
	check_has(map_3d.warnings, '"many" gives no int for "value"')
	check_has(map_3d.warnings, 'needs a parameter for "value"')


func test_placeholders_refer_to_the_receiver() -> void:
	play([named("probe_box", "b", [], {"origin": "32 0 0"}), probe("c")])
	check_eq(_given("take_any", "$self") + _given("take_node", "$caller"), [node("b"), node("b")])
	check_eq(_given("take_any", "$activator", node("c")), [node("c")])
	check_eq(
		_given("take_vector", "$position") + _given("note", "$caller_name"), [Vector3.BACK, "b"]
	)


func test_a_signals_values_fill_the_arguments() -> void:
	play([probe("a", ["valued:a,take_many", "valued:a,take_bool", "valued:a,take_text"])])
	node("a").valued.emit(self, false)
	check_eq(take_calls(), [[0.0, self, "none"], false, "0"])


func test_built_in_inputs_and_properties() -> void:
	play([probe("b")])
	check_eq(_given("Trigger", "") + _given("", "2"), [["trigger", null], ["trigger", 2]])
	_given("SetGain", "2.5")
	_given("hide", "")
	check_eq([node("b").gain, node("b").visible, node("b").can_process()], [2.5, false, false])
	_given("toggle", "")
	check_eq([node("b").visible, node("b").can_process()], [true, false])
	_given("Enable", "")
	check(node("b").can_process())
	_given("disable", "")
	map_3d.reset_simulation()
	check_eq([node("b").gain, node("b").visible, node("b").can_process()], [1.0, true, true])


func test_code_fires_outputs_and_inputs_and_can_trace_them() -> void:
	play([named("odd", "a", ["OnWhatever:b,take_many"]), probe("b")])
	var traced := []
	map_3d.input_called.connect(func(a, b, c, d, e, f): traced.append([a, b, c, d, e, f]))
	map_3d.fire_output(node("a"), "on_whatever", [4, self])
	check_eq(traced, [[node("a"), "OnWhatever", node("b"), "take_many", "", self]])
	map_3d.fire_input(node("b"), "take_many", [1, null, "$self"], null, 0.05)
	await seconds(0.1)
	check_eq(take_calls(), [[4.0, self, "none"], [1.0, null, "$self"]])


func test_edits_rewire_at_once() -> void:
	play([probe("a", ["bare:b,note,once,0,1"]), probe("b")])
	var sender := node("a")
	sender.bare.emit()
	var wire := HammeriteConnection.new()
	sender.entity.add_connection(wire)
	wire.output = "bare"
	wire.input = "note"
	wire.target = "c"
	node("b").entity.set_property("targetname", "c")
	sender.bare.emit()
	sender.entity.remove_connection(wire)
	sender.bare.emit()
	check_eq(take_calls(), ["once", "b"])


func test_connections_come_from_every_format() -> void:
	play([probe("a", ["bare:a,note,1,2,0,-1"])])
	for file in ["saved.hmap", "saved.map"]:
		map_3d.save_map(write_file(file, ""))
		map_3d.load_map(write_file("x", "").get_base_dir().path_join(file))
		node("a").bare.emit()
		check_eq(take_calls(), ["1,2"], file)


func test_the_queue_is_saved_and_restored_as_plain_data() -> void:
	var entities := [
		probe("a", ["fired:a,who,,0.2", "fired:a,note,once,0,1", "valued:a,take_int,,0.3"])
	]
	play(entities)
	var player := visitor()
	node("a").fired.emit(player)
	node("a").valued.emit(5, null)
	await seconds(0.1)
	var saved := JSON.stringify(map_3d.get_io_state())
	map_3d.free()
	play(entities)
	calls.clear()
	check_eq(map_3d.set_io_state(JSON.parse_string(saved)), OK)
	for bad in [{}, {"version": 1, "entities": 2, "calls": [1]}, {"version": 1, "entities": 9}]:
		expect_error("state is refused")
		check_eq(map_3d.set_io_state(bad), ERR_INVALID_DATA)
	await seconds(0.15)
	check_eq(take_calls(), [player])
	await seconds(0.1)
	node("a").fired.emit(player)
	check_eq(take_calls(), [5])


func test_check_wiring() -> void:
	var wires := [
		"bare:a,note", "nope:a,note", "bare:typo,note", "bare:a,nope", "bare:!activator,x"
	]
	play([probe("a", wires)])
	var problems := map_3d.check_wiring()
	check_eq(problems.size(), 3)
	check_has(
		problems[0], 'level.map:8: probe_box "a": output "nope": the entity has no such output'
	)
	check_has(problems[1], 'level.map:9: probe_box "a": output "bare": the target "typo"')
	check_has(problems[2], 'level.map:10: probe_box "a": output "bare": "a" has no input "nope"')
	check_eq([take_calls(), map_3d.warnings], [[], []])


func test_check_wiring_reports_keys_that_name_no_entity() -> void:
	var keys := {"target": "t", "killtarget": "k", "master": "m", "filtername": "f"}
	keys.parentname = "p,hand"
	var text := (
		world("", {"_game_rules": "source"}) + named("trigger_once", "bad", [], keys, cube())
	)
	keys = {"target": "BA*", "killtarget": "!activator", "parentname": "bad,hand"}
	text += named("trigger_once", "", [], keys, cube()) + named("monster", "", [], {"target": "u"})
	map_3d = build_text(text)
	var problems := map_3d.check_wiring()
	check_eq([problems.size(), other_warnings(map_3d.warnings)], [6, []], str(problems))
	for key: String in ["target", "killtarget", "master", "filter", "parentname"]:
		check_has(problems, 'trigger_once "bad": its %s "%s" finds nothing' % [key, key[0]])
	check_has(problems, 'its target "u" finds nothing')
