extends SceneTree
## A game in a process of its own. Its arguments are a file, and a host's port if it is to join one.
## The file holds saves, and is replaced with what the game has after each, or after it has joined.

const LIFETIME_MSEC := 60_000


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var results := []
	await process_frame
	root.add_child(load("res://tests/game/probes/named/hand.gd").new())
	for state: Dictionary in bytes_to_var(FileAccess.get_file_as_bytes(arguments[0])):
		var peer: Node = load("res://tests/game/peer.gd").new()
		peer.name = "Peer"
		root.add_child(peer)
		if arguments.size() > 1:
			peer.begin(state.map, arguments[1].to_int())
			while not peer.synchronizer.has_joined() and Time.get_ticks_msec() < LIFETIME_MSEC:
				await create_timer(0.05).timeout
		else:
			peer.build(state.map)
			peer.map_3d.load_state(state)
		results.append(_describe(peer.node("gunner")))
		peer.free()
	FileAccess.open(arguments[0], FileAccess.WRITE).store_buffer(var_to_bytes(results))
	quit()


func _describe(gunner: Node) -> Array:
	var paths := get_nodes_in_group(&"things").map(func(it): return it.scene_file_path)
	for weapon: Resource in [gunner.weapon, gunner.spare]:
		paths.append(weapon.resource_path if weapon else "")
	return paths.map(func(path): return path.get_file().get_basename())
