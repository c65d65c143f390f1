extends "res://tests/test_case.gd"
## The demo as a whole game: its two levels, its guard, quick save and load, and co-op.

const MAIN := preload("res://main.tscn")
const TIMEOUT_MSEC := 30_000


func test_the_guard_is_fought_saved_and_stays_dead() -> void:
	var main := await _start([])
	var level: HammeriteMap3D = main.get_node("Map")
	var player: DemoPlayer = main.get_node("Player")
	var saves: DemoQuickSave = main.get_node("QuickSave")
	check_eq(saves.load_game(), "There is no saved game.")
	await _step_into_the_well(main, "cistern")
	player.take_damage(100)
	check_eq(player.position, Vector3(0, 24, -496) / 32, "it respawns clear of the well")
	var guard := _node(main, "guard")
	var post := guard.position
	player.teleport(Vector3(0, 0.01, 10))
	await _until("the navigation mesh", func(): return not level.is_navigation_out_of_date())
	await physics_frames(30)
	check_eq(guard.position, post, "the gate is locked")
	level.fire_input("hall_button", "use")
	await _until("the attack", func(): return player.health < DemoPlayer.FULL_HEALTH)
	level.fire_input(guard, "use", null, player)
	check_eq(saves.save_game(), "Saved.")
	var health := player.health
	await _step_into_the_well(main, "lighthouse")
	player.take_damage(10)
	check_eq(
		[saves.load_game(), player.health, _node(main, "guard").strikes], ["Loaded.", health, 2]
	)
	for _strike in 2:
		level.fire_input("guard", "use", null, player)
	await _until("the victory", func(): return _node(main, "victory").visible)
	await _step_into_the_well(main, "lighthouse")
	await _step_into_the_well(main, "cistern")
	check_eq([_node(main, "guard"), _node(main, "hall_gate").progress], [null, 1.0])
	check_eq([level.warnings, level.check_wiring()], [[], []])
	check(level.find_children("LoopingSound", "", true, false).any(func(it): return it.playing))
	check_eq(level.get_missing_sounds(), [])


func test_a_client_opens_the_gate_is_hurt_and_leads_the_way_to_the_cistern() -> void:
	var host := await _start(["--host=127.0.0.1", "--port=0"])
	var port: int = host.multiplayer.multiplayer_peer.host.get_local_port()
	var client := await _start(["--join", "--port=%d" % port])
	var synchronizer: HammeriteMapSynchronizer = client.get_node("Synchronizer")
	var player: DemoPlayer = client.get_node("Player")
	await _until("the join", synchronizer.has_joined)
	player.teleport(Vector3(-70, 0.5, -480) / 32)
	await physics_frames(20)
	synchronizer.request_use(_node(client, "gate_button"))
	await _until("the gate", func(): return _node(client, "gate").progress == 1.0)
	host.get_node("Map").fire_input("!player", "take_damage", 30)
	await _until("the damage", func(): return player.health == 70)
	await _step_into_the_well(client, "cistern")
	await _until("the cistern's state", synchronizer.has_joined)
	check_near(player.position, _node(client, "well").position, 0.1)
	await physics_frames(60)
	check_eq(host.get_node("Map").get_map_path().get_file(), "cistern.map")


func _start(arguments: Array) -> DemoMain:
	var branch := SubViewport.new()
	branch.own_world_3d = true
	add_child(branch)
	branch.tree_exiting.connect(_end_network.bind(branch))
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	var main: DemoMain = MAIN.instantiate()
	main.options = DemoOptions.new(arguments)
	main.options.save_path = write_file("folder/empty", "").get_base_dir().path_join("quick.save")
	branch.add_child(main)
	await main.started
	return main


func _end_network(branch: Node) -> void:
	branch.multiplayer.multiplayer_peer.close()
	get_tree().set_multiplayer(null, branch.get_path())


func _step_into_the_well(main: DemoMain, next: String) -> void:
	var level: HammeriteMap3D = main.get_node("Map")
	var well := _node(main, "well").position
	for offset: Vector3 in [Vector3.BACK * 2, Vector3.ZERO]:
		await physics_frames(10)
		main.get_node("Player").teleport(well + offset + Vector3.UP * 0.01)
	await _until(
		next, func(): return next in level.get_map_path() and not level.is_changing_level()
	)


func _node(main: DemoMain, target: String) -> Node3D:
	var found: Array = main.get_node("Map").find_entity_nodes(target)
	return found[0] if found else null


func _until(what: String, condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	check(condition.call(), what)
