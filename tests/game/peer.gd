extends Node
## One peer of a co-op game, in a branch of the tree that has its own multiplayer API and world.

const Visitor := preload("res://tests/io/visitor.gd")

var map_3d := HammeriteMap3D.new()
var synchronizer := HammeriteMapSynchronizer.new()
var network := ENetMultiplayerPeer.new()
var refusals := []

var _world := SubViewport.new()


func _enter_tree() -> void:
	get_tree().set_multiplayer(SceneMultiplayer.new(), get_path())


func _exit_tree() -> void:
	network.close()
	get_tree().set_multiplayer(null, get_path())


func build(path: String) -> void:
	_world.name = "World"
	_world.own_world_3d = true
	add_child(_world)
	_world.add_child(map_3d)
	synchronizer.name = "Synchronizer"
	synchronizer.map_3d = map_3d
	synchronizer.refused.connect(refusals.append)
	add_child(synchronizer)
	map_3d.load_map(path)


## With `port` 0 it is the host, on a port that the system chooses.
func begin(path: String, port := 0) -> void:
	build(path)
	network.set_bind_ip("127.0.0.1")
	if port == 0:
		network.create_server(0)
	else:
		network.create_client("127.0.0.1", port)
	multiplayer.multiplayer_peer = network


func get_port() -> int:
	return network.host.get_local_port()


func add_player(peer_id: int, at: Vector3) -> Visitor:
	var player := Visitor.new()
	player.position = at
	player.add_to_group(&"player")
	player.set_multiplayer_authority(peer_id)
	_world.add_child(player)
	return player


func node(title: String) -> Node:
	var found := map_3d.find_entity_nodes(title)
	return found[0] if found else null
