extends SceneTree
## A co-op client in a process of its own. Its arguments are a map, the host's port, and a file in
## which it keeps writing what it sees.

const LIFETIME_MSEC := 60_000


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var peer: Node = load("res://tests/game/peer.gd").new()
	Engine.max_fps = 60
	await process_frame
	root.add_child(peer)
	peer.begin(arguments[0], arguments[1].to_int())
	peer.multiplayer.server_disconnected.connect(quit)
	while Time.get_ticks_msec() < LIFETIME_MSEC:
		await create_timer(0.05).timeout
		peer.synchronizer.request_use(peer.node("button"))
		var seen := {
			"joined": peer.synchronizer.has_joined(),
			"door": snappedf(peer.node("door").position.y, 0.001),
			"on": peer.node("lamp").is_on,
			"guard": peer.node("guard") != null,
			"late": peer.node("late") != null,
		}
		FileAccess.open(arguments[2] + ".new", FileAccess.WRITE).store_var(seen)
		DirAccess.rename_absolute(arguments[2] + ".new", arguments[2])
	quit()
