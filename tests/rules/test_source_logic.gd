extends "res://tests/rules/rules_case.gd"


func _ready() -> void:
	rules = "source"


func test_the_activator_passes_through_logic() -> void:
	play_case("activator.vmf")
	map_3d.fire_input("br", "Test", null, node("n"))
	map_3d.fire_input("cs", "InValue", "1", node("n"))
	check_eq(count(), 2)


func test_the_activator_passes_through_a_counter_and_a_button() -> void:
	var button := named("func_button", "b", ["OnIn:m,Add,1", "OnOut:p,who"], {"wait": 0.1}, cube())
	play([button, named("math_counter", "m", ["OnHitMax:p,who"], {"max": 1}), probe("p")])
	var player := visitor()
	map_3d.fire_input("b", "Press", null, player)
	await seconds(2.0)
	check_eq(take_calls(), [player, player])


func test_the_caller_is_the_entity_that_fired() -> void:
	play_case("caller.vmf")
	var player := visitor(Vector3.ONE)
	await seconds(0.2)
	check_eq([is_instance_valid(player), map_3d.find_entity_nodes("t")], [true, []])


func test_flags_and_filters_say_what_sets_off_a_trigger() -> void:
	play_case("clients_only.vmf")
	await seconds(0.3)
	check_eq(count(), 0)
	map_3d.free()
	var crate := named("prop_physics", "crate", [], {"origin": "16 16 16"})
	var wires := ["OnStartTouch:n,Add,1"]
	var triggers := [{"spawnflags": 8}, {"spawnflags": 2}, {"spawnflags": 64, "filtername": "f"}]
	var filter := named("filter_activator_name", "f", [], {"filtername": "crate", "Negated": 1})
	play(
		(
			triggers.map(func(it): return named("trigger_multiple", "", wires, it, cube()))
			+ [crate, filter, counter()]
		)
	)
	await seconds(0.1)
	check_eq(count(), 1)
	visitor(INSIDE)
	await seconds(0.1)
	check_eq(count(), 2)


func test_a_delayed_call_outlives_its_sender() -> void:
	play_case("kill_then_delay.vmf")
	trigger("r")
	await seconds(0.2)
	check_eq([count(), other_warnings(map_3d.warnings)], [1, []])


func test_a_call_of_a_freed_sender_has_that_senders_trust() -> void:
	var wires := ["OnTrigger:!player,give_admin,,0.1,-1", "OnTrigger:!self,Kill"]
	var player := visitor()
	for is_trusted in [false, true]:
		play([named("logic_relay", "r", wires)], is_trusted)
		trigger("r")
		await seconds(0.2)
		check_eq(player.calls, ["admin"] if is_trusted else [])


func test_a_call_of_a_freed_sender_keeps_that_trust_through_a_save() -> void:
	var wires := ["OnTrigger:!activator,give_admin,,0.2,-1", "OnTrigger:!self,Kill"]
	var player := visitor()
	for is_trusted in [false, true]:
		play([named("logic_relay", "r", wires)], is_trusted)
		trigger("r", player)
		for _load in 2:
			await seconds(0.05)
			check_eq(map_3d.load_state(map_3d.save_state()), OK)
		await seconds(0.2)
		check_eq(player.calls, ["admin"] if is_trusted else [])


func test_a_math_counter_and_sixteen_cases() -> void:
	play_case("math_counter.vmf")
	for _time in 2:
		map_3d.fire_input("m", "Add", "1")
	map_3d.fire_input("cs", "InValue", "9")
	check_eq([count(), count("k")], [1, 1])
	for input in ["SetHitMax 8", "Multiply 6", "Disable 0", "Add 1", "Enable 0", "Divide 4"]:
		map_3d.fire_input("m", input.get_slice(" ", 0), input.get_slice(" ", 1))
	check_eq(node("m").value, 1.5)
	map_3d.reset_simulation()
	check_eq([node("m").value, node("m").maximum], [0.0, 1.0])


func test_a_shuffle_fires_every_case_before_it_repeats() -> void:
	var wires := [1, 7, 16].map(func(it): return "OnCase%02d:p,take_int,%d" % [it, it])
	play([named("logic_case", "c", wires), probe("p")])
	for _round in 5:
		for _pick in 3:
			map_3d.fire_input("c", "PickRandomShuffle")
		calls.sort()
		check_eq(take_calls(), [1, 7, 16])


func test_a_relay_waits_for_its_outputs_and_can_cancel_them() -> void:
	play([named("logic_relay", "r", ["OnTrigger:n,Add,1,0.2,-1"], {"spawnflags": 0}), counter()])
	for inputs in [["Trigger", "Trigger"], ["Trigger", "CancelPending"], ["Trigger"]]:
		for input in inputs:
			map_3d.fire_input("r", input)
		await seconds(0.3)
	check_eq(count(), 2)


func test_a_relay_starts_a_timer_that_alternates() -> void:
	var keys := {"RefireTime": 0.1, "StartDisabled": 1, "spawnflags": 1}
	var timer := named(
		"logic_timer", "t", ["OnTimerLow:p,note,low", "OnTimerHigh:p,note,high"], keys
	)
	play([named("logic_relay", "", ["OnSpawn:t,Enable"]), timer, probe("p")])
	for _run in 2:
		await seconds(0.37)
		check_eq(take_calls(), ["low", "high", "low"])
		map_3d.reset_simulation()
