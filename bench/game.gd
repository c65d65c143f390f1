extends "res://bench/benchmark.gd"
## Saving and loading a level against building it, and what a co-op host sends and spends.

const MAP := "maps/valve220/lq_e1m1.map"
const DEMO := "res://level/lighthouse.map"
const ROUNDS := 5
const FRAMES := 1200


func _measure() -> void:
	HammeriteEntityTypes.get_types()
	await _measure_coop()
	if corpus():
		await _measure_saving()


func _measure_saving() -> void:
	var map_3d := HammeriteMap3D.new()
	root.add_child(map_3d)
	var times := {"build": [], "save": [], "load": []}
	var state := {}
	for _round in ROUNDS:
		map_3d.clear()
		await process_frame
		times.build.append(milliseconds(map_3d.load_map.bind(corpus().path_join(MAP))))
		for node in map_3d.find_entity_nodes("*"):
			map_3d.fire_input(node, "trigger")
		for _frame in 30:
			await physics_frame
		# It is the level's first save, which is the slowest.
		times.save.append(milliseconds(func() -> void: state.merge(map_3d.save_state(), true)))
		times.load.append(milliseconds(map_3d.load_state.bind(state)))
	var build := _median(times.build)
	report("A build of lq_e1m1 (ms)", build)
	report("Saving it (ms)", _median(times.save))
	report("Saving over a build (share)", _median(times.save) / build, {"at_most": 0.05})
	report("Loading the save over a build (share)", _median(times.load) / build)
	report("The save (kB)", var_to_bytes(state).size() / 1e3)


func _measure_coop() -> void:
	var server := ENetMultiplayerPeer.new()
	var client := ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	server.create_server(0)
	client.create_client("127.0.0.1", server.host.get_local_port())
	var host := _add_peer("Host", server)
	var guest := _add_peer("Client", client)
	while not guest.has_joined():
		await physics_frame
	report("The demo's level, sent to a client that joins (bytes)", host.bytes_sent)
	for _frame in 600:
		await physics_frame
	report("With its shuttle and ornaments moving (bytes a second)", await _rate(server))
	for target: String in ["car", "ship", "lift"]:
		host.map_3d.fire_input(target, "start")
	report("With its car, ship and lift too (bytes a second)", await _rate(server))
	host.map_3d.stop_simulation()
	await _rate(server)
	var before := host.bytes_sent
	await _rate(server)
	report("Messages while it is stopped (bytes)", host.bytes_sent - before, {"at_most": 0})
	for synchronizer: Node in [host, guest]:
		synchronizer.get_parent().free()


func _add_peer(title: String, peer: MultiplayerPeer) -> HammeriteMapSynchronizer:
	var world := SubViewport.new()
	var synchronizer := HammeriteMapSynchronizer.new()
	world.name = title
	world.own_world_3d = true
	root.add_child(world)
	set_multiplayer(SceneMultiplayer.new(), world.get_path())
	world.multiplayer.multiplayer_peer = peer
	synchronizer.name = "Synchronizer"
	synchronizer.map_3d = HammeriteMap3D.new()
	world.add_child(synchronizer.map_3d)
	world.add_child(synchronizer)
	synchronizer.map_3d.load_map(DEMO)
	return synchronizer


## What ENet sends in a second of the game's time, with its own headers and Godot's.
func _rate(server: ENetMultiplayerPeer) -> float:
	server.host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	for _frame in FRAMES:
		await physics_frame
	var bytes := server.host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	return bytes * Engine.physics_ticks_per_second / FRAMES


func _median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]
