extends "res://tests/entities/guide_case.gd"
## Runs the code of the guides to enemies, saved games and co-op.

const Peer := preload("res://tests/game/peer.gd")
const Visitor := preload("res://tests/io/visitor.gd")

const TIMEOUT_MSEC := 20_000


func test_the_slime_hunts_and_its_death_opens_the_door() -> void:
	page = "guides/enemies.md"
	register("monster_slime", HammeriteEntityType.from_script(guide_script("monster_slime.gd")))
	var brushes := box(Vector3(-320, -320, -16), Vector3(320, 320, 0))
	brushes += box(Vector3(80, -64, 0), Vector3(112, 64, 96))
	var door := entity_text("func_door", {"targetname": "exit_door"}, cube(Vector3(8, 0, 8)))
	var level: HammeriteMap3D = guide_script("level.gd").new()
	add_child(level)
	var player := _add_player(Vector3.UP * 0.2)
	build_text(world(brushes) + "".join(blocks("map")) + door, level)
	var boss: Node3D = level.find_entity_nodes("boss")[0]
	await _until("the hunt", func(): return boss.position.length() < 1.5)
	level.fire_input("boss", "take_damage", [30, player])
	var exit_door: Node = level.find_entity_nodes("exit_door")[0]
	await physics_frames(115)
	check_eq([is_instance_valid(boss), exit_door.progress], [false, 0.0])
	await physics_frames(10)
	check(exit_door.progress > 0.0)
	check_eq(
		[level.find_entity_nodes("brood").size(), level.spawn_slime(Vector3.ONE).health], [3, 10]
	)
	check_eq(other_warnings(level.warnings), [])


func test_a_game_is_saved_in_the_cave_and_loaded_from_the_hub() -> void:
	page = "guides/saved-games.md"
	register("item_chest", HammeriteEntityType.from_script(guide_script("item_chest.gd")))
	var landmark := entity_text("info_landmark", {"targetname": "cave_mouth", "origin": "0 0 320"})
	write_file("cave.map", world() + landmark + entity_text("item_chest", {"targetname": "chest"}))
	var hub := write_file("hub.map", world() + str(blocks("map")[0]))
	var level := new_map_3d()
	var parts := ["quick_save.gd", "level_fade.gd"].map(func(file): return guide_script(file).new())
	for part: Node in parts:
		part.level = level
		add_child(part)
	var player := _add_player(Vector3.ZERO)
	level.load_map(hub)
	await physics_frames(6)
	player.position = Vector3(0, 1, 8.5)
	await _until("the cave", func(): return player.position == Vector3(0, 11, 0.5))
	await _until("the fade", func(): return parts[1].modulate.a == 0.0)
	var chest: Node = level.find_entity_nodes("chest")[0]
	chest.open(player)
	check_eq(parts[0].save_game(), OK)
	for _time in 9:
		chest.open(player)
	var contents: Array = chest.contents.duplicate()
	level.load_map(hub)
	player.position = Vector3.ZERO
	check_eq(parts[0].load_game(), OK)
	chest = level.find_entity_nodes("chest")[0]
	check_eq([chest.opened_by, player.position], [player, Vector3(0, 11, 0.5)])
	for _time in 9:
		chest.open()
	check_eq(chest.contents, contents)


func test_a_client_rings_the_bell_and_hears_it() -> void:
	page = "guides/co-op.md"
	register("alarm_bell", HammeriteEntityType.from_script(guide_script("alarm_bell.gd")))
	var path := write_file(
		"level.map", world() + entity_text("alarm_bell", {"targetname": "b"}, cube())
	)
	var peers: Array[Peer] = [Peer.new(), Peer.new()]
	var lobbies := []
	for peer in peers:
		add_child(peer)
		peer.build(path)
		lobbies.append(guide_script("lobby.gd").new())
		lobbies[-1].synchronizer = peer.synchronizer
		peer.add_child(lobbies[-1])
		peer.node("b").rang.connect(calls.append.bind(peer))
	check_eq(lobbies[0].host(0, "127.0.0.1"), OK)
	var port: int = peers[0].multiplayer.multiplayer_peer.host.get_local_port()
	check_eq(lobbies[1].join("127.0.0.1", port), OK)
	await _until("the join", peers[1].synchronizer.has_joined)
	peers[0].add_player(peers[1].multiplayer.get_unique_id(), Vector3(0.5, 0.5, 2))
	var use_ray: RayCast3D = guide_script("use_ray.gd").new()
	use_ray.synchronizer = peers[1].synchronizer
	use_ray.position = Vector3(0.5, 1.5, 0.5)
	peers[1].map_3d.add_child(use_ray)
	use_ray.use()
	await _until("the bell", func(): return calls == Array(peers))


func _add_player(at: Vector3) -> Visitor:
	var player := Visitor.new()
	player.position = at
	player.add_to_group(&"player")
	add_child(player)
	return player


func _until(what: String, condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	check(condition.call(), what)


func test_the_generator_is_heard_while_it_is_on() -> void:
	page = "sound.md"
	register("generator", HammeriteEntityType.from_script(guide_script("generator.gd")))
	var level := new_map_3d()
	level.settings.sound_dirs = ["res://level/sounds"]
	var keys := {"targetname": "g", "run_sound": "lift_move"}
	build_text(world() + entity_text("generator", keys), level)
	var count_playing := func() -> int:
		var players := level.find_children("*", "AudioStreamPlayer3D", true, false)
		return players.filter(func(player): return player.has_stream_playback()).size()
	level.fire_input("g", "use")
	check_eq(count_playing.call(), 2)
	var state := level.save_state()
	level.fire_input("g", "use")
	check_eq(count_playing.call(), 1, "only the switch is heard")
	check_eq([level.load_state(state), count_playing.call()], [OK, 1])
