extends "res://tests/io/io_case.gd"
## The stock point entities.

const BALL := "res://tests/io/shared/ball.tscn"


## Builds one entity. Each of `outputs` is recorded by its name, and each of `valued` by its value.
func _one(classname: String, keys := {}, outputs := [], valued := []) -> Node:
	var wires := outputs.map(func(output): return "%s:log,note,%s" % [output, output])
	wires += valued.map(func(output): return output + ":log,take_any")
	play([named(classname, "it", wires, keys), probe("log")], true)
	check_eq(map_3d.check_wiring() + map_3d.warnings, [])
	return node("it")


## Each of `inputs` is the name of an input, optionally followed by a parameter.
func _send(inputs: Array) -> Array:
	for input: String in inputs:
		map_3d.fire_input(
			"it", input.get_slice(" ", 0), input.get_slice(" ", 1) if " " in input else ""
		)
	return take_calls()


func test_auto_fires_when_the_world_runs_and_after_a_reset() -> void:
	_one("logic_auto", {}, ["OnMapSpawn"])
	await physics_frames(3)
	map_3d.stop_simulation()
	map_3d.start_simulation()
	await physics_frames(3)
	check_eq(take_calls(), ["OnMapSpawn"])
	map_3d.reset_simulation()
	await physics_frames(3)
	check_eq(take_calls(), ["OnMapSpawn"])


func test_relay() -> void:
	_one("logic_relay", {"start_disabled": 1}, ["OnTrigger"])
	check_eq(_send(["Trigger", "Enable", "Trigger", "Toggle", "Trigger"]), ["OnTrigger"])


func test_timer() -> void:
	var timer := _one("logic_timer", {"interval": 0.1}, ["OnTimer"])
	await seconds(0.35)
	check_eq(take_calls().size(), 3)
	map_3d.stop_simulation()
	await seconds(0.2)
	map_3d.start_simulation()
	check_eq(_send(["stop", "fire"]).size(), 1)
	await seconds(0.2)
	check(take_calls().is_empty() and not timer.is_physics_processing())


func test_counter() -> void:
	var counter := _one(
		"logic_counter", {"max": 3, "start_value": 1}, ["hit_min", "OnHitMax"], ["changed"]
	)
	check_eq(_send(["add", "Add 5", "add", "subtract 9"]), [2, 3, "OnHitMax", 0, "hit_min"])
	counter.set_runtime_property("value", 2.0)
	check_eq(counter.get_runtime_properties(), {&"value": 2.0} as Dictionary[StringName, Variant])
	map_3d.reset_simulation()
	check_eq([counter.value, take_calls()], [1, []])


func test_branch() -> void:
	_one("logic_branch", {}, ["OnTrue", "on_false"])
	var answers := _send(["test", "set_true", "Test", "toggle", "test", "set_and_test 1"])
	check_eq(answers, ["on_false", "OnTrue", "on_false", "OnTrue"])


func test_case() -> void:
	_one("logic_case", {"case_1": "Red", "Case03": "2"}, ["on_case_1", "OnCase03", "OnDefault"])
	check_eq(
		_send(["InValue red", "in_value 2.0", "in_value x"]), ["on_case_1", "OnCase03", "OnDefault"]
	)


func test_a_case_picks_among_its_connected_outputs() -> void:
	_one("logic_case", {}, ["OnCase05"])
	check_eq(_send(["PickRandom", "PickRandom"]), ["OnCase05", "OnCase05"])


func test_random() -> void:
	_one("logic_random", {"no_repeat": 1, "chance": 0}, ["out_1", "out_2", "on_fail", "on_success"])
	var picks := _send(["pick", "pick", "pick", "roll"])
	check(picks[0] != picks[1] and picks[0] == picks[2] and picks[3] == "on_fail", str(picks))


func test_sequence() -> void:
	_one(
		"logic_sequence",
		{"steps": 3, "interval": 0.1, "times": "0 0.3"},
		["step_2", "finished"],
		["step"]
	)
	_send(["start"])
	await seconds(0.2)
	check_eq(take_calls(), [1])
	await seconds(0.4)
	check_eq(take_calls(), ["step_2", 2, 3, "finished"])


func test_math() -> void:
	_one("math_value", {"start_value": 2}, [], ["value", "changed"])
	check_eq(_send(["add 3", "get_value", "reset"]), [5, 5, 2])
	_one("math_calc", {"operation": "divide", "operand": 4}, [], ["result"])
	check_eq(_send(["calculate 10", "SetOperand 0", "calculate 1"]), [2.5])
	_one(
		"math_compare", {"compare_value": 2}, ["on_less", "on_equal", "on_not_equal", "on_greater"]
	)
	var answers := _send(
		["set_and_compare 1", "set_compare_value 1", "compare", "SetValueCompare 3"]
	)
	check_eq(answers, ["on_less", "on_not_equal", "on_equal", "on_greater", "on_not_equal"])


func test_a_light_is_switched_and_follows_edits() -> void:
	var entity := _one(
		"light", {"light": 150, "_color": "1 0.5 0", "spawnflags": 1}, [], ["switched"]
	)
	var light: OmniLight3D = entity.get_component("light.visual").light
	check_eq([light.visible, light.light_energy, light.omni_range], [false, 0.5, 150 / 32.0])
	check_eq(light.light_color, Color(1, 0.5, 0))
	check_eq(_send(["TurnOn", "turn_on", "trigger", "trigger true"]), [true, false, true])
	check(light.visible)
	entity.entity.set_property("light", "600")
	check_eq([light.light_energy, light.visible], [2.0, true])
	entity.move_editor_handle("range", Vector3(3, 0, 0))
	check_eq(light.omni_range, 3.0)
	map_3d.reset_simulation()
	check(not light.visible)


func test_spots_and_suns_take_sources_keys() -> void:
	var keys := {"_light": "255 0 0 400", "pitch": -90, "_cone": 30}
	var spot: SpotLight3D = _one("light_spot", keys).get_node("Light")
	check_eq([spot.light_color, spot.light_energy, spot.spot_angle], [Color.RED, 2.0, 30.0])
	check_near(-spot.global_basis.z, Vector3.DOWN)
	check(_one("light_environment").get_node("Light") is DirectionalLight3D)


func test_any_entity_can_have_the_lights_component() -> void:
	var holder := _one("info_target", {"components": "light.visual", "light_energy": "3"})
	check_eq([holder.get_node("Light").light_energy, holder.get_node("Light").visible], [3.0, true])


func test_spawner() -> void:
	var keys := {"scene": BALL, "count": 2, "max_alive": 3, "total": 5}
	var spawner := _one("info_spawner", keys, ["exhausted", "all_dead"])
	_send(["spawn", "spawn", "kill_all"])
	check_eq(spawner.made, 3)
	await frames()
	check_eq(_send(["start"]), ["all_dead"])
	await physics_frames(3)
	check_eq([take_calls(), spawner.get_child_count()], [["exhausted"], 2])
	map_3d.reset_simulation()
	await frames()
	check_eq([take_calls(), spawner.get_child_count(), spawner.made], [[], 0, 0])


func test_a_model_is_shown_and_sized() -> void:
	check_near(
		_one("prop_model", {"model": BALL, "scale": 2}).get_aabb().size, Vector3.ONE * 2, 0.02
	)


func test_a_physics_prop_falls_stops_and_resets() -> void:
	var prop := _one("prop_physics", {"origin": "0 0 64"})
	_send(["push [64,0,0]"])
	await seconds(0.3)
	map_3d.stop_simulation()
	await physics_frames(2)
	var caught: Vector3 = prop.position
	await seconds(0.2)
	check(prop.position == caught and caught.y < 1.8 and caught.z > 0.4, str(caught))
	map_3d.reset_simulation()
	await physics_frames()
	check_near(prop.position, Vector3(0, 2, 0))


func test_an_explosive_prop_hurts_what_is_near() -> void:
	var prop := _one("prop_physics", {"health": 5, "explosive": 1}, ["broken"], ["damaged"])
	var body := visitor(Vector3(2, 0, 0))
	await physics_frames()
	check_eq(_send(["take_damage 2", "take_damage 3", "smash"]), [3, 0, "broken"])
	check(body.calls.size() == 1 and body.calls[0] > 40 and not prop.visible)


func test_sound() -> void:
	var sound := _one("env_sound", {"volume_db": -6}, ["finished"])
	sound.entity.set_property("sound", AudioStreamGenerator.new())
	var player: AudioStreamPlayer3D = sound.get_node("Player")
	_send(["PlaySound"])
	check_eq([player.playing, player.volume_db], [true, -6])
	player.finished.emit()
	check_eq([take_calls(), sound.is_playing], [["finished"], false])
	_send(["toggle"])
	map_3d.reset_simulation()
	check(not player.playing)


func test_text() -> void:
	var text := _one("game_text", {"message": "[b]Hi", "duration": 0.1}, ["shown", "hidden"])
	var label: Label = text.get_child(0)
	check_eq(
		[label.visible, _send(["show"]), label.visible, label.text],
		[false, ["shown"], true, "[b]Hi"]
	)
	await seconds(0.2)
	check_eq([take_calls(), label.visible], [["hidden"], false])
	check_eq(_send(["Display", "hide", "set_text 5", "flash 0.1"]), ["shown", "hidden", "shown"])
	await seconds(0.2)
	check_eq([take_calls(), label.text], [["hidden"], "5"])


func test_every_stock_type_builds_draws_runs_and_resets() -> void:
	var types := HammeriteEntityTypes.get_types().filter(
		func(type):
			return type.entity_script and "addons/hammerite" in type.entity_script.resource_path
	)
	check(types.size() >= 38, str(types.size()))
	play(
		types.map(
			func(it): return named(it.classname, "all", [], {}, cube() if it.is_brush() else "")
		)
	)
	for entity in map_3d.find_entity_nodes("all"):
		var gizmos := HammeriteGizmoBuffer.new()
		gizmos.picked = true
		entity.draw_editor_gizmos(gizmos)
		check(gizmos.get_line_count() > 0, entity.entity.classname)
		for handle in entity.get_editor_handles():
			entity.move_editor_handle(handle.id, handle.position + Vector3.ONE)
		entity.run_action("trigger")
		for key in entity.get_runtime_properties():
			entity.set_runtime_property(key, entity.get_runtime_property(key))
	await seconds(0.2)
	map_3d.stop_simulation()
	map_3d.reset_simulation()
	check_eq(other_warnings(map_3d.warnings), [])
	check_has(HammeriteEntityTypes.get_fgd_text(), 'speed(float) : "Speed" : "100"')
