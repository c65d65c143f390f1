extends "res://tests/io/io_case.gd"
## What an untrusted map cannot do.


## Returns the warning that firing one connection gives, or "".
func _try(wire: String, activator: Node = null, trusted := false) -> String:
	play([probe("a", ["fired:" + wire])], trusted)
	node("a").fired.emit(activator)
	return "".join(map_3d.warnings)


func test_it_calls_no_method_of_the_engine_and_none_that_is_private() -> void:
	for input in ["call,_secret", 'set,["gain", 5],0,-1', "set_script", "QueueFree", "set_entity"]:
		check_has(_try("a," + input), "the map is not trusted", input)
		check(not node("a").is_queued_for_deletion() and node("a").gain == 1.0)
	for input in ["free", "script,res://x.gd", "_secret", " _trigger", "secret", "set_map_3d"]:
		check(_try("a," + input), input)
		check(node("a") is ProbeBox)
	check_eq(take_calls(), [])


func test_it_reaches_nothing_outside_itself() -> void:
	var autoload := Visitor.new()
	autoload.name = "Stats"
	autoload.add_to_group(&"stats")
	get_tree().root.add_child(autoload)
	for wire in ["/root/Stats,take_damage,1", "@stats,kill", "/root/Stats,hide"]:
		check_has(_try(wire), "is outside it", wire)
	check_has(_try("a,take_node,/root/Stats"), "gives no Node3D")
	check_eq([autoload.calls, take_calls(), map_3d.find_entity_nodes("@stats")], [[], [], []])
	check_eq(_try("/root/Stats,give_admin", null, true), "")
	check_eq(_try("@stats,set_visible,0", null, true), "")
	check_eq([autoload.calls, autoload.visible], [["admin"], false])
	autoload.free()


func test_the_player_and_the_activator_take_only_what_they_list() -> void:
	var player := visitor()
	var outsider := Node3D.new()
	add_child(outsider)
	check_eq(_try("!player,TakeDamage,3") + _try("!activator,take_damage,4", player), "")
	for wire in ["!player,give_admin", "!player,kill", "!activator,hide"]:
		check_has(_try(wire, player), "does not list", wire)
	check_has(_try("!activator,kill", outsider), "does not list")
	player.reparent(node("a"))
	map_3d.fire_input(player, "give_admin")
	check_eq(
		[player.calls, player.visible, outsider.is_queued_for_deletion()], [[3, 4], true, false]
	)


func test_an_untrusted_entity_stays_untrusted_in_a_trusted_map() -> void:
	var player := visitor()
	play([probe("a", ["bare:!player,give_admin"])])
	var pasted := HammeriteDataFile.from_text(HammeriteDataFile.to_text(node("a").entity))
	HammeriteMap.new().add_entity(pasted)
	play([], true)
	map_3d.map.add_entity(pasted)
	await frames()
	node("a").bare.emit()
	check_eq(player.calls, [])
	pasted.erase_property("_untrusted")
	node("a").bare.emit()
	check_eq(player.calls, ["admin"])


func test_it_spawns_only_shared_scenes() -> void:
	var spawner := named("info_spawner", "s", [], {"scene": "res://tests/io/shared/ball.tscn"})
	play([spawner])
	map_3d.fire_input("s", "SetScene", "res://tests/io/shared/../shared/ball.tscn")
	map_3d.fire_input("s", "spawn")
	check_eq([node("s").made, map_3d.warnings.size()], [0, 2])
	check_has(map_3d.warnings, "shared_dirs")
	map_3d.settings.shared_dirs = ["res://tests/io/shared"]
	map_3d.build()
	map_3d.fire_input("s", "spawn")
	check_eq([node("s").made, map_3d.warnings], [1, []])
