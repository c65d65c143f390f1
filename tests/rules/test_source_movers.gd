extends "res://tests/rules/rules_case.gd"


func _ready() -> void:
	rules = "source"


func test_a_func_brush_is_switched() -> void:
	play_case("func_brush.vmf")
	await seconds(0.1)
	var are_solid := func():
		return [1, 5, 9].map(func(z): return not ray_down(1, z).collider.name.begins_with("Solid"))
	check_eq(
		[are_solid.call(), node("off").visible, node("ghost").visible],
		[[false, false, true], false, true]
	)
	map_3d.fire_input("tog", "Toggle")
	map_3d.fire_input("off", "Enable")
	await seconds(0.1)
	check_eq(are_solid.call(), [true, false, false])


func test_a_child_moves_with_its_parent_through_saves_resets_and_death() -> void:
	play_case("parentname.vmf")
	var start: Vector3 = node("b").global_position
	map_3d.fire_input("lift", "Open")
	await seconds(0.3)
	check_near(node("b").global_position - start, Vector3.UP * 2, 0.001)
	check_eq(ray_down(-0.4, -0.4).collider, node("b"))
	var state := map_3d.save_state()
	map_3d.fire_input("lift", "Kill")
	await seconds(0.1)
	check_eq(map_3d.find_entity_nodes("b"), [])
	map_3d.reset_simulation()
	await seconds(0.1)
	check_near(node("b").global_position, start, 0.001)
	check_eq(map_3d.load_state(state), OK)
	await seconds(0.1)
	check_near(node("b").global_position - start, Vector3.UP * 2, 0.001)
	node("b").entity.erase_property(&"parentname")
	await frames()
	check_near(node("b").global_position, start, 0.001)
	check_eq(node("b").get_parent(), map_3d)


func test_parents_form_chains_and_a_circle_is_ignored() -> void:
	var up := {"movedir": "-90 0 0", "speed": 1000, "wait": -1}
	play(
		[
			named("info_target", "top", [], {"parentname": "upper,muzzle"}),
			brush("func_door", "upper", up.merged({"parentname": "lower"})),
			brush("func_door", "lower", up.merged({"spawnpos": 1})),
			brush("func_door", "a", up.merged({"parentname": "b"})),
			brush("func_door", "b", up.merged({"parentname": "a"})),
		]
	)
	map_3d.fire_input("upper", "Open")
	map_3d.fire_input("a", "Open")
	await seconds(0.3)
	check_near(node("top").global_position, Vector3.UP * 2, 0.001)
	check_near(node("b").global_position, INSIDE, 0.001)


func test_a_movelinear_goes_to_any_position() -> void:
	var keys := {"movedir": "0 90 0", "movedistance": 100, "startposition": 0.25, "speed": 400}
	play([named("func_movelinear", "m", ["OnFullyOpen:n,Add,1"], keys, cube()), counter()])
	for step in [["SetPosition", "0.5", 25], ["Close", "", -25], ["Open", "", 75]]:
		map_3d.fire_input("m", step[0], step[1])
		await seconds(0.3)
		check_near(moved("m"), Vector3(step[2], 0, 0), 0.01, step[0])
	check_eq(count(), 1)


func test_a_track_train_runs_both_ways() -> void:
	var keys := {"target": "a", "startspeed": 320, "speed": 0, "height": 32, "origin": "16 16 16"}
	play(
		[
			brush("func_tracktrain", "t", keys),
			named("path_track", "a", [], {"target": "b"}),
			named("path_track", "b", ["OnPass:n,Add,1"], {"origin": "64 0 0", "target": "c"}),
			named("path_track", "c", [], {"origin": "128 0 0"}),
			counter(),
		]
	)
	for step in [["Stop", 0], ["StartForward", 4], ["StartBackward", 0], ["StartForward", 4]]:
		map_3d.fire_input("t", step[0])
		await seconds(0.6)
		check_near(node("t").position, Vector3(0, 1, step[1]), 0.001, step[0])
	check_eq(count(), 3)


func test_a_physbox_has_the_mass_of_its_volume() -> void:
	var light := brush("func_physbox", "light", {"massScale": 0.1}, Vector3.RIGHT * 9)
	play([brush("func_physbox", "plain", {"massScale": 0}), light])
	var kilograms := 2000 * pow(32 * 0.0254, 3)
	check_near(node("plain").mass, kilograms, 1.0)
	check_near(node("light").mass, kilograms / 10, 0.1)


func test_only_a_door_with_the_use_flag_can_be_used() -> void:
	var flags := [0, 256].map(
		func(it): return brush("func_door", str(it), {"spawnflags": it}, Vector3.RIGHT * it)
	)
	play(flags + [brush("func_door", "ours", {"spawnflags": 0, "start_open": 0}, Vector3.UP * 9)])
	map_3d.fire_input("@hammerite_doors", "use", null, visitor())
	await seconds(0.5)
	check_eq(["0", "256", "ours"].map(func(it): return node(it).progress), [0.0, 1.0, 1.0])


func test_a_fade_leads_to_a_teleport() -> void:
	var fade := named(
		"env_fade", "f", ["OnBeginFade:tp,Teleport,,0.5,-1"], {"duration": 0.5, "holdtime": 0.2}
	)
	play([fade, named("point_teleport", "tp", [], {"target": "!player", "origin": "320 0 0"})])
	var player := visitor()
	map_3d.fire_input("f", "Fade")
	await seconds(0.6)
	check_near(player.position, Vector3(0, 0.2, 10), 0.001)
	check_eq(node("f").find_children("*", "ColorRect", true, false)[0].color, Color.BLACK)
	await seconds(0.2)
	check_eq(node("f").strength, 0.0)


func test_a_fan_spins_up_to_a_share_of_its_speed() -> void:
	play([brush("func_rotating", "fan", {"maxspeed": 120, "fanfriction": 10, "spawnflags": 16})])
	map_3d.fire_input("fan", "SetSpeed", "0.5")
	await seconds(1.0)
	# Half a second at a mean of 30 degrees a second, and half a second at 60.
	check_near(node("fan").rotation_degrees.y, 45.0, 2.0)
	map_3d.fire_input("fan", "Stop")
	await seconds(1.0)
	check_near(node("fan").rotation_degrees.y, 60.0, 2.0)


func test_a_door_ignores_a_toggle_while_it_moves() -> void:
	play([brush("func_door", "d", {"spawnflags": 32})])
	for _time in 2:
		map_3d.fire_input("d", "Toggle")
		await seconds(0.2)
	check_eq(node("d").progress, 1.0)


func test_a_teleporter_keeps_a_bodys_place_by_a_landmark() -> void:
	var places := [
		named("info_target", "here"), named("info_target", "there", [], {"origin": "320 0 0"})
	]
	play(places + [brush("trigger_teleport", "t", {"target": "there", "landmark": "here"})])
	var player := visitor(INSIDE)
	player.velocity = Vector3.LEFT
	await seconds(0.1)
	check_near(player.position, INSIDE + Vector3.BACK * 10, 0.001)
	check_eq([player.velocity, player.rotation.y], [Vector3.LEFT, 0.0])


func test_a_floor_plate_does_not_throw_its_crate() -> void:
	var plate := brush("func_door", "plate", {"movedir": "90 0 0", "lip": 30, "wait": 0.5})
	play([plate, brush("func_physbox", "crate", {}, Vector3.UP)])
	await seconds(0.3)
	map_3d.fire_input("plate", "Open")
	var highest := 0.0
	for _frame in 60:
		await physics_frames(1)
		highest = maxf(highest, moved("crate").y)
	check(highest < 2.0, str(highest))
