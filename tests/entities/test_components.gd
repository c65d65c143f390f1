extends "res://tests/entities/entity_case.gd"


func test_a_component_is_found_by_its_tag() -> void:
	for base in BASES:
		define(base).add_component(&"probe.glow")
		var node := build_probe(base, {"glow": "2", "components": "probe.spark, PROBE.GLOW"})
		var glow: ProbeGlow = node.get_component(&"probe.glow")
		check_eq([glow.host, glow.get_parent(), node.get_component(&"other")], [node, node, null])
		check_eq(glow.events, [["_initialize", 2.0, Vector3(1, 2, 3), true]], base)
		check_eq(node.find_children("*", "HammeriteEntityComponent", false, false).size(), 2)
		check_eq(node.entity.get_property(&"glow"), 2.0)
	check_has(HammeriteEntityTypes.get_component_tags(), "probe.spark")


func test_the_components_key_works_on_any_entity() -> void:
	var node := build_one("probe_unknown", {"components": "probe.glow nothing", "glow": "3"})
	var map_3d: HammeriteMap3D = node.get_map_3d()
	var entity: HammeriteEntity = node.entity
	var glow: ProbeGlow = node.get_component(&"probe.glow")
	check_has(map_3d.warnings, 'probe_unknown: no component has the tag "nothing"')
	check_eq([glow.glow, glow.get_property(&"glow"), glow.get_property(&"x", 1)], [3.0, 3.0, 1])
	entity.set_property(&"glow", "4")
	entity.erase_property(&"glow")
	check_eq(glow.events.slice(1), [["glow", 4.0], ["glow", 0.5]])
	entity.erase_property(&"components")
	await frames(1)
	check_eq(map_3d.get_entity_node(entity).get_component(&"probe.glow"), null)


func test_each_component_has_its_own_flags() -> void:
	var node := build_one("probe_lamp", {"components": "probe.glow probe.spark"})
	var glow: ProbeGlow = node.get_component(&"probe.glow")
	var spark: ProbeSpark = node.get_component(&"probe.spark")
	var changes := [
		func(): pass,
		func(): node.entity.set_property(&"energy", 2),
		func(): spark.set_property(&"energy", 3),
		func(): node.energy = 4,
	]
	for change in changes:
		change.call()
		check(glow.has_changed(&"energy"))
		glow.clear_changed(&"energy")
		check(not glow.has_changed(&"energy") and spark.has_changed(&"energy"))
		spark.clear_changed(&"energy")
	check(glow.has_changed(&"count"))


func test_set_property_is_not_saved_and_a_reset_undoes_it() -> void:
	var node := build_one("probe_lamp", {"components": "probe.glow", "energy": "2"})
	var glow: ProbeGlow = node.get_component(&"probe.glow")
	glow.set_property(&"energy", 5)
	glow.set_property(&"mood", "odd")
	check_eq(
		[node.energy, glow.get_property(&"MOOD"), glow.events[1]], [5.0, "odd", ["energy", 5.0]]
	)
	check_eq([node.entity.get_property(&"energy"), node.entity.has_property(&"mood")], [2.0, false])
	node.get_map_3d().reset_simulation()
	check_eq([node.energy, glow.get_property(&"mood")], [2.0, null])


func test_it_ticks_each_physics_frame_while_the_world_runs() -> void:
	var node := build_one("probe_lamp", {"components": "probe.glow"})
	var map_3d: HammeriteMap3D = node.get_map_3d()
	var glow: ProbeGlow = node.get_component(&"probe.glow")
	for row in [
		[func(): pass, 3],
		[map_3d.stop_simulation, 0],
		[map_3d.start_simulation, 3],
		[get_tree().set_pause.bind(true), 0],
		[get_tree().set_pause.bind(false), 3],
		[remove_child.bind(map_3d), 0],
		[add_child.bind(map_3d), 3],
	]:
		row[0].call()
		await physics_frames(2)
		glow.ticks.clear()
		await physics_frames(3)
		check_eq(glow.ticks.size(), row[1], str(row[0]))
	check_near(glow.ticks[0], 1.0 / 60)


func test_a_level_with_nothing_to_tick_gets_no_frames() -> void:
	var listeners := func(): return get_tree().physics_frame.get_connections().size()
	var before: int = listeners.call()
	build_one("probe_lamp", {"components": "probe.spark"})
	check_eq(listeners.call(), before)
	var node := build_one("probe_lamp", {"components": "probe.glow"})
	check_eq(listeners.call(), before + 1)
	node.free()
	await frames(3)
	check_eq(listeners.call(), before)
