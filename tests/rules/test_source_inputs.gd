extends "res://tests/rules/rules_case.gd"
## The inputs that every entity has in Source.

const GameCase := preload("res://tests/game/game_case.gd")
const Peer := preload("res://tests/game/peer.gd")

const LIFT := {"travel": "0 0 32", "speed": 320, "wait": -1}


func _ready() -> void:
	rules = "source"


func test_fire_user_fires_its_output_with_the_activator() -> void:
	play([named("info_target", "t", ["OnUser1:n,Add,1", "OnUser4:p,who"]), probe("p"), counter()])
	var player := visitor()
	for number: int in [1, 2, 4]:
		map_3d.fire_input("t", "FireUser%d" % number, null, player)
	check_eq([count(), take_calls(), map_3d.check_wiring(), map_3d.warnings], [1, [player], [], []])


func test_an_added_connection_is_saved_with_its_count_and_ends_at_a_reset() -> void:
	play([named("logic_relay", "r", ["OnTrigger:n,Add,1"]), counter()])
	map_3d.fire_input("r", "AddOutput", "OnTrigger n:Add:10:0:2")
	map_3d.fire_input("r", "AddOutput", "OnUser2 n,Add,100,0.05")
	trigger("r")
	map_3d.fire_input("r", "FireUser2")
	var state := map_3d.save_state()
	map_3d.reset_simulation()
	trigger("r")
	check_eq([count(), map_3d.load_state(state), count()], [1, OK, 11])
	trigger("r")
	trigger("r")
	await seconds(0.1)
	check_eq([count(), map_3d.warnings], [123, []])


func test_add_output_sets_keys_as_the_game_means_them() -> void:
	play([brush("func_door", "d"), named("info_target", "t")])
	for text: String in ["speed 64", "dmg 7", "renderamt 9", "spawnflags 2048", "targetname gate"]:
		map_3d.fire_input("d", "AddOutput", text)
	map_3d.fire_input("t", "AddOutput", "origin 0 0 64")
	check_eq(map_3d.load_state(map_3d.save_state()), OK)
	var door := node("gate")
	var damage: float = HammeriteMap3D.get_entity_value(door, &"crush_damage")
	check_eq([door.speed, damage, door.is_locked, node("t").position.y], [2.0, 7.0, true, 2.0])
	map_3d.fire_input("gate", "AddOutput", "spawnflags 0")
	check_eq([door.is_locked, map_3d.find_entity_nodes("d")], [false, []])
	map_3d.reset_simulation()
	check_eq([node("d"), map_3d.find_entity_nodes("gate")], [door, []])
	check_eq(other_warnings(map_3d.warnings), [])


func test_add_output_is_bounded_and_gives_an_untrusted_map_nothing() -> void:
	play([named("info_target", "t"), named("prop_model", "m"), counter()])
	for _turn in 300:
		map_3d.fire_input("t", "AddOutput", "OnUser1 n:Add:1")
		map_3d.fire_input("m", "AddOutput", "OnUser1 n:Add:1:0:1")
		map_3d.fire_input("m", "FireUser1")
	map_3d.fire_input("t", "FireUser1")
	check_eq(count(), 300 + 256)
	check_has(map_3d.warnings, "already has 256 added connections")
	for text: String in ["classname light", "_untrusted 0", "OnUser2 !self:free", "x".repeat(2000)]:
		map_3d.fire_input("m", "AddOutput", text)
	map_3d.fire_input("m", "FireUser2")
	for part: String in ['no key "classname"', 'no key "_untrusted"', "engine's methods", "1024"]:
		check_has(map_3d.warnings, part)


func test_neither_a_marked_entity_nor_a_save_borrows_the_maps_trust() -> void:
	var wires := ["OnUser1:t,AddOutput,OnUser1 !self:set_name:good,0,-1"]
	var marked := named("info_target", "marked", wires, {"_untrusted": 1})
	play([named("info_target", "own", wires), marked, named("info_target", "t")], true)
	map_3d.fire_input("marked", "FireUser1")
	check_has(map_3d.warnings, "the entity is not trusted")
	map_3d.fire_input("own", "FireUser1")
	var state := map_3d.save_state()
	for row: Array in [[GameCase.forged(state, "good", "evil"), "t"], [state, "good"]]:
		check_eq(map_3d.load_state(row[0]), OK)
		map_3d.fire_input("t", "FireUser1")
		check_eq(String(node("t").name), row[1])


func test_an_entity_stays_in_place_as_its_parent_changes() -> void:
	var rider := named("info_target", "rider", [], {"parentname": "a"})
	play([brush("func_door", "a", LIFT), brush("func_door", "b", LIFT, Vector3.RIGHT * 5), rider])
	# The door that is opened or closed, the rider's input before that, and its height after.
	var rows := [
		["a", "Open", "", "", 1],
		["a", "Close", "ClearParent", "", 1],
		["b", "Open", "SetParent", "b", 2],
		["b", "Close", "", "", 1],
	]
	for row: Array in rows:
		if row[2]:
			map_3d.fire_input("rider", row[2], row[3])
		check_eq(map_3d.load_state(map_3d.save_state()), OK)
		map_3d.fire_input(row[0], row[1])
		await seconds(0.2)
		check_near(node("rider").global_position, Vector3.UP * row[4], 0.001)
	check_eq(other_warnings(map_3d.warnings), [])
	map_3d.fire_input("b", "SetParent", "rider")
	check_has(map_3d.warnings, "circle")
	map_3d.fire_input("a", "Kill")
	check_eq(map_3d.find_entity_nodes("rider").size(), 1)
	map_3d.fire_input("b", "Kill")
	check_eq(map_3d.find_entity_nodes("rider"), [])
	map_3d.reset_simulation()
	await frames()
	map_3d.fire_input("a", "Open")
	await seconds(0.2)
	check_near(node("rider").global_position, Vector3.UP, 0.001)


func test_a_client_gets_the_new_parent_and_the_new_name() -> void:
	var text := world() + brush("func_door", "door", LIFT) + named("info_target", "t")
	var path := write_file("level.map", text)
	var peers: Array[Peer] = [Peer.new(), Peer.new()]
	for peer in peers:
		add_child(peer)
		peer.begin(path, 0 if peer == peers[0] else peers[0].get_port())
	peers[0].map_3d.fire_input("t", "SetParent", "door")
	peers[0].map_3d.fire_input("t", "AddOutput", "targetname rider")
	peers[0].map_3d.fire_input("door", "Open")
	var has_risen := func():
		return peers[1].node("rider") and peers[1].node("rider").global_position.y > 0.99
	var deadline := Time.get_ticks_msec() + 20_000
	while not has_risen.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	check(has_risen.call())
