extends "res://tests/navigation/navigation_case.gd"
## What entities do to the navigation mesh.

const BARRIER := preload("res://tests/navigation/barrier.gd")
const CRATE := preload("res://tests/navigation/crate.tscn")
const LEDGE := Vector3(200, 0, 128)


func _exit_tree() -> void:
	for classname: StringName in [&"test_barrier", &"test_crate"]:
		HammeriteEntityTypes.unregister(classname)


func test_a_door_cuts_the_path_only_while_it_is_locked_and_shut() -> void:
	var keys := {targetname = "door", locked = 1, angle = -1, wait = -1}
	await build(two_rooms() + entity_text("func_door", keys, doorway()))
	check(not connects())
	level.fire_input(node("door"), "unlock")
	await updated()
	check(connects())
	level.reset_simulation()
	await updated()
	check(not connects(), "after a reset")
	node("door").set_runtime_property(&"progress", 1.0)
	await updated()
	check(connects(), "it is locked, but stands open")
	node("door").set_runtime_property(&"progress", 0.0)
	node("door").set_runtime_property(&"locked", false)
	await settle()
	check(connects())
	node("door").set_runtime_property(&"locked", true)
	await updated()
	check(not connects())
	node("door").queue_free()
	await updated()
	check(connects(), "it is killed")


func test_a_wall_blocks_until_it_is_broken_or_killed() -> void:
	for pair: Array in [["func_breakable", "smash"], ["func_wall", "kill"]]:
		await build(two_rooms() + entity_text(pair[0], {targetname = "wall"}, doorway()))
		check(not connects(), pair[0])
		level.fire_input(node("wall"), pair[1])
		await updated()
		check(connects(), pair[0])
		level.reset_simulation()
		await settle()
		check(not connects(), pair[0])


func test_what_is_not_solid_does_not_block() -> void:
	var text := two_rooms()
	for classname: String in ["func_illusionary", "trigger_multiple", "func_ladder"]:
		text += entity_text(classname, {}, doorway())
	await build(text)
	check(connects())


func test_a_flat_door_is_a_floor() -> void:
	var banks := box(Vector3(-256, -64, -16), Vector3(-64, 64, 0))
	banks += box(Vector3(64, -64, -16), Vector3(256, 64, 0))
	var bridge := box(Vector3(-64, -64, -16), Vector3(64, 64, 0))
	var keys := {targetname = "bridge", angle = 90, wait = -1}
	await build(world(banks) + entity_text("func_door", keys, bridge))
	check(connects())
	node("bridge").set_runtime_property(&"progress", 1.0)
	await updated()
	check(not connects())


func test_a_teleporter_is_a_link_one_way_while_it_is_enabled() -> void:
	var volume := box(Vector3(-256, -32, 8), Vector3(-248, 32, 96), "trigger")
	var text := two_rooms(doorway())
	text += entity_text("trigger_teleport", {targetname = "portal", destination = "exit"}, volume)
	text += entity_text("info_teleport_destination", {targetname = "exit", origin = "100 0 80"})
	await build(text)
	check(connects(WEST, EAST) and not connects(EAST, WEST))
	check_eq(links()[0].get_meta(&"entity"), node("portal"))
	check_near(links()[0].end_position, global(Vector3(100, 0, 0)), 0.01)
	node("portal").disable()
	await updated()
	check(not connects())


func test_a_lift_is_a_link_that_stays_during_a_ride() -> void:
	var ledge := box(Vector3(128, -128, 0), Vector3(256, 128, 128))
	var lift := box(Vector3(48, -48, 0), Vector3(128, 48, 128))
	await build(two_rooms(ledge) + entity_text("func_plat", {}, lift))
	check(connects(WEST, LEDGE) and connects(LEDGE, WEST))
	check_near(links()[0].start_position, global(Vector3(88, 0, 8)), 0.15)
	var plat: HammeriteFuncPlat = links()[0].get_meta(&"entity")
	plat.go_to_end()
	await physics_frames(10)
	check(plat.progress > 0.0 and not level.is_navigation_out_of_date())


func test_a_wide_door_that_rises_is_a_lift_unless_it_is_locked() -> void:
	var ledge := box(Vector3(128, -128, 0), Vector3(256, 128, 128))
	var slab := box(Vector3(48, -48, 0), Vector3(128, 48, 8))
	var keys := {targetname = "lift", travel = "0 0 120"}
	await build(two_rooms(ledge) + entity_text("func_door", keys, slab))
	check(connects(WEST, LEDGE))
	node("lift").lock()
	await updated()
	check(not connects(WEST, LEDGE))


func test_a_game_s_entity_blocks_and_links_through_hooks() -> void:
	var type := HammeriteEntityType.from_script(BARRIER)
	type.classname = "test_barrier"
	HammeriteEntityTypes.register(type)
	await build(two_rooms() + entity_text("test_barrier", {targetname = "it", origin = "0 0 0"}))
	check(not connects())
	var jump := {start = global(WEST), end = global(EAST), travel_cost = 3}
	node("it").links = [7, {}, {start = Vector3.INF, end = Vector3.ZERO}, jump]
	await updated()
	check(connects(WEST, EAST) and connects(EAST, WEST))
	check_eq(links().map(func(link: Node) -> float: return link.travel_cost), [3.0])
	node("it").links = "none"
	node("it").is_up = false
	await updated()
	check(connects() and links().is_empty())


func test_the_static_bodies_of_a_scene_block() -> void:
	HammeriteEntityTypes.register_scene(&"test_crate", CRATE)
	remove_child(new_level())
	build_text(
		two_rooms() + entity_text("test_crate", {targetname = "it", origin = "0 0 0"}), level
	)
	check(level.is_navigation_out_of_date())
	add_child(level)
	await settle()
	check(not connects() and not is_on_mesh(Vector3(-32, 0, 0)))
	node("it").queue_free()
	await updated()
	check(connects())


## The start is in a railway carriage, which is left by a jump. In deathmatch, a wall divides it.
func test_the_start_of_lq_e1m1_leads_to_its_door() -> void:
	if corpus().is_empty():
		return skip("HAMMERITE_CORPUS is not set")
	var mesh := agent()
	mesh.agent_max_climb = 0.625
	check_eq(new_level(mesh).load_map(corpus().path_join("maps/valve220/lq_e1m1.map")), OK)
	await settle()
	check(connects(Vector3(968, 1456, 64), Vector3(960, 1792, 64)))
