# gdlint: disable=max-public-methods
extends "res://tests/entities/entity_case.gd"
## The entity interface, on each of the seven bases.

const APPLY := "_apply_entity_property"
const PLACE := Vector3(1, 2, 3)


func test_a_build_calls_the_hooks_in_order() -> void:
	for base in BASES:
		define_recorder(base)
		calls.clear()
		var node := build_probe(base, {"speed": "5"})
		check(node.is_class(base) and node.is_class(ClassDB.get_parent_class(base)), base)
		var expected := [
			["set_map_3d", node.get_parent(), null],
			[APPLY, "origin", PLACE, PLACE],
			[APPLY, "speed", 5.0, 5.0],
			[APPLY, "title", "none", "none"],
			["_update_properties", 5.0, "none"],
			["_set_entity", node.entity, node.entity, 5.0],
			["_set_editor_active", false],
			["_start_simulation", true],
		]
		check_eq(calls, expected, base)
		check_eq(node.get_map_3d(), node.get_parent())


func test_every_hook_is_optional() -> void:
	for base in BASES:
		var node := bare(base)
		var gizmos := HammeriteGizmoBuffer.new()
		node.draw_editor_gizmos(gizmos)
		node.trigger()
		node.run_action(&"trigger")
		node.move_editor_handle(&"x", Vector3.ONE)
		node.set_runtime_property(&"x", 1)
		node.reset_runtime_properties()
		node.set_light_modulation(0.5)
		node.set_editor_active(true)
		node.start_simulation()
		node.stop_simulation()
		check_eq([node.can_simulate(), node.can_trigger()], [false, false], base)
		check_eq([node.draws_editor_gizmos_only_when_picked(), gizmos.get_line_count()], [false, 0])
		check(node.get_actions().is_empty() and node.get_runtime_properties().is_empty())
		check_eq([node.get_editor_handles(), node.get_runtime_property(&"x")], [[], null])
		check_eq([node.transform, node.visible], [Transform3D(Basis(), PLACE), true])
		check(not node.has_method("set_map_3d"))


func test_set_entity_binds_a_node_that_no_map_built() -> void:
	for base in BASES:
		var node: Node3D = define_recorder(base).entity_script.new()
		add_child(node)
		check_eq([node.entity, node.get_map_3d()], [null, null], base)
		var entity := HammeriteEntity.new()
		entity.set_property(&"speed", "3")
		node.set_entity(entity)
		check_eq([node.entity, node.speed], [entity, 3.0])
		entity.set_property(&"speed", "4")
		check_eq(node.speed, 4.0)


func test_a_second_set_entity_connects_again() -> void:
	for base in BASES:
		var node := recorder(base)
		var first: HammeriteEntity = node.entity
		for link in first.property_changed.get_connections():
			first.property_changed.disconnect(link.callable)
		node.set_entity(first)
		node.set_entity(first)
		calls.clear()
		first.set_property(&"speed", 6)
		check_eq(calls, [[APPLY, "speed", 6.0, 6.0]], base)
		node.set_entity(HammeriteEntity.new())
		first.set_property(&"speed", 7)
		check_eq(node.speed, 2.0, "it has left the first")


func test_each_change_is_applied_before_set_property_returns() -> void:
	for base in BASES:
		var node := recorder(base, {"speed": "5"})
		node.entity.set_property(&"TITLE", "door")
		node.entity.erase_property(&"speed")
		node.entity.set_property(&"undeclared", "1")
		var expected := [[APPLY, "title", "door", "door"], [APPLY, "speed", 2.0, 2.0]]
		check_eq(calls, expected + [[APPLY, "undeclared", "1", null]], base)


func test_apply_entity_property_changes_the_node_and_not_the_entity() -> void:
	for base in BASES:
		var node := recorder(base)
		node.apply_entity_property(&"speed", 8)
		node.apply_entity_property(&"origin", Vector3.UP)
		node.apply_entity_property(&"classname", "other")
		check_eq(
			calls, [[APPLY, "speed", 8.0, 8.0], [APPLY, "origin", Vector3.UP, Vector3.UP]], base
		)
		calls.clear()
		node.update_properties()
		check_eq(take_hook_names(), [APPLY, APPLY, APPLY, "_update_properties"])
		check_eq([node.speed, node.position], [2.0, PLACE])


func test_origin_is_in_the_maps_space() -> void:
	for base in POINT_BASES:
		var map_3d := new_map_3d()
		map_3d.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(10, 0, 0))
		define(base)
		var node := build_probe(base, {}, map_3d)
		check_near(node.global_position, map_3d.transform * PLACE, 0.001, base)
		node.entity.set_property(&"origin", Vector3.UP)
		check_eq(node.position, Vector3.UP)


func test_turn_and_size_come_before_the_hook() -> void:
	var body := "var seen := []\nfunc _apply_entity_property(_name, _value):\n\tseen.append(basis)"
	for base in BASES:
		var type := define(base, body)
		check_eq(build_probe(base, {"angle": "90", "scale": "2"}).basis, Basis(), base)
		type.turns = true
		type.sizes = true
		var node := build_probe(base, {"angle": "90", "scale": "2"})
		check_near(-node.seen[0].z, Vector3.RIGHT * 2, 0.001, base)
		node.entity.set_property(&"angle", 0)
		check_near(-node.seen[-1].z, Vector3.BACK * 2)
		node.entity.set_property(&"scale", "3")
		check_near(-node.seen[-1].z, Vector3.BACK * 3)


func test_turn_to_keeps_the_size_unless_it_is_replaced() -> void:
	var facing := Basis(Vector3.UP, 1)
	for base in BASES:
		var node := bare(base)
		node.get_parent().rotation.y = 2
		node.scale = Vector3.ONE * 2
		node.turn_to(facing)
		check_near(node.basis, facing * 2.0, 0.001, base)
		define_recorder(base).turns = true
		calls.clear()
		node = build_probe(base, {"angle": "90"})
		check_near(-calls[1][1].z, Vector3.RIGHT)
		check_eq(node.basis, Basis())


func test_get_aabb_is_the_entitys_unless_it_is_replaced() -> void:
	for base in BASES:
		var type := define(base)
		type.aabb = AABB(Vector3.ONE / -4, Vector3.ONE / 2)
		type.sizes = true
		var node := build_probe(base, {"scale": "2"})
		check_near(node.get_aabb(), AABB(PLACE - Vector3.ONE / 2, Vector3.ONE), 0.001, base)
		check_eq(node.get_aabb(), node.entity.get_aabb())
		check_eq(recorder(base).get_aabb(), AABB(Vector3.ONE, Vector3.ONE * 7))


func test_trigger_passes_on_the_impulse() -> void:
	for base in BASES:
		var node := recorder(base)
		check(node.can_trigger(), base)
		node.trigger()
		node.trigger(3)
		check_eq(calls, [["_trigger", null], ["_trigger", 3]])


func test_actions_are_merged_over_trigger() -> void:
	var renames := "func _can_trigger(): return true\nfunc _get_actions(): return {trigger = 'Go'}"
	for base in BASES:
		var node := recorder(base)
		var actions: Dictionary[StringName, String] = node.get_actions()
		check_eq(actions, {&"trigger": "Trigger", &"open": "Open"}, base)
		node.run_action(&"trigger")
		node.run_action(&"open")
		check_eq(calls, [["_trigger", null], ["_run_action", "trigger"], ["_run_action", "open"]])
		node.triggers = false
		check_eq(node.get_actions().keys(), ["open"])
		define(base, renames)
		check_eq(build_probe(base).get_actions(), {&"trigger": "Go"})


func test_runtime_properties_are_not_authored() -> void:
	for base in BASES:
		var node := recorder(base)
		node.set_runtime_property(&"charge", 5)
		var properties: Dictionary[StringName, Variant] = node.get_runtime_properties()
		check_eq(properties, {&"charge": 5}, base)
		check(not node.entity.has_property(&"charge"))
		check_eq(node.get_runtime_property(&"a", 1), ["a", 1], "the override answers")
		node.reset_runtime_properties()
		check_eq(node.charge, 1)


func test_reset_puts_back_the_place_and_the_runtime_properties() -> void:
	var body := """
@export var speed := 1
var charge := 1
func _set_entity(_entity): position.y += 1
func _get_runtime_properties(): return {charge = charge}
func _set_runtime_property(key, value): set(key, value)
func _reset_runtime_properties(): charge = 1"""
	for base in BASES:
		define(base, body)
		var node := build_probe(base)
		node.set_runtime_property(&"charge", 5)
		check_eq(
			[node.get_runtime_property(&"charge"), node.get_runtime_property(&"speed", 9)], [5, 9]
		)
		node.transform = Transform3D(Basis(Vector3.UP, 1), Vector3.ZERO)
		node.get_map_3d().reset_simulation()
		check_eq([node.charge, node.transform], [1, Transform3D(Basis(), PLACE + Vector3.UP)], base)
		node = recorder(base)
		node.charge = 5
		node.get_map_3d().reset_simulation()
		check_eq(
			[take_hook_names(), node.charge], [["_reset_simulation"], 5], "the override replaces it"
		)


func test_the_map_starts_and_stops_what_can_simulate() -> void:
	for base in BASES:
		var node := recorder(base)
		var map_3d: HammeriteMap3D = node.get_map_3d()
		map_3d.start_simulation()
		check_eq([take_hook_names(), map_3d.is_simulating()], [[], true], base)
		map_3d.stop_simulation()
		map_3d.stop_simulation()
		map_3d.start_simulation()
		map_3d.stop_simulation()
		check_eq(take_hook_names(), ["_stop_simulation", "_start_simulation", "_stop_simulation"])
		node.simulates = false
		map_3d.start_simulation()
		check_eq(take_hook_names(), [])


func test_editor_active_is_told_and_says_nothing_of_running() -> void:
	for base in BASES:
		define_recorder(base)
		var map_3d := new_map_3d()
		map_3d.editor_active = true
		build_probe(base, {}, map_3d)
		check_eq([calls[-1], map_3d.is_simulating()], [["_set_editor_active", true], false], base)
		calls.clear()
		map_3d.editor_active = false
		map_3d.editor_active = false
		map_3d.start_simulation()
		map_3d.editor_active = true
		check_eq(
			take_hook_names(), ["_set_editor_active", "_start_simulation", "_set_editor_active"]
		)


func test_a_node_built_into_a_running_world_is_started() -> void:
	for base in BASES:
		var map_3d: HammeriteMap3D = recorder(base).get_map_3d()
		for last in ["_start_simulation", "_set_editor_active"]:
			var entity := HammeriteEntity.new()
			entity.classname = "probe"
			map_3d.map.add_entity(entity)
			await frames(1)
			check_eq(take_hook_names()[-1], last, base)
			map_3d.stop_simulation()


func test_a_new_classname_asks_for_a_rebuild() -> void:
	for base in BASES:
		var node := recorder(base)
		var map_3d: HammeriteMap3D = node.get_map_3d()
		var entity: HammeriteEntity = node.entity
		node.rebuild_requested.connect(func(): calls.append(["rebuild_requested"]))
		entity.classname = "probe_lamp"
		check_eq(take_hook_names(), ["rebuild_requested"], base)
		await frames()
		check(not is_instance_valid(node) and map_3d.get_entity_node(entity) is ProbeLamp)


func test_request_rebuild_builds_the_node_again() -> void:
	for base in BASES:
		var node := recorder(base, {"targetname": "a"})
		var map_3d: HammeriteMap3D = node.get_map_3d()
		node.speed = 9
		node.request_rebuild()
		await frames()
		check(not is_instance_valid(node), base)
		node = map_3d.find_entity_nodes("a")[0]
		check_eq([node.speed, node.name, take_hook_names()[-1]], [2.0, "a", "_start_simulation"])


func test_visibility_and_drags_are_followed() -> void:
	for base in BASES:
		var node := recorder(base)
		node.entity.visible = false
		check(node.visible, "players still see " + base)
		node.get_map_3d().editor_active = true
		check(not node.visible)
		node.entity.visible = true
		check(node.visible)
		for step in [1, 2, 0]:
			node.entity.drag_preview = Transform3D(Basis(), Vector3.UP * step)
			check_eq(node.position, PLACE + Vector3.UP * step)


func test_handles_are_offered_and_moved() -> void:
	for base in BASES:
		var node := recorder(base)
		var handles: Array[HammeriteEditorHandle] = node.get_editor_handles()
		var handle := handles[0]
		check_eq(
			[handle.id, handle.label, handle.axis], ["top_speed", "Top Speed", Vector3.UP], base
		)
		node.move_editor_handle(handle.id, handle.position + Vector3.UP)
		check_eq(calls[0], ["_move_editor_handle", "top_speed", Vector3(1, 5, 3)])
		check_eq(node.entity.get_property_text(&"speed"), "3")


func test_gizmos_are_asked_of_what_is_visible_or_picked() -> void:
	for base in BASES:
		var node := recorder(base)
		var map_3d: HammeriteMap3D = node.get_map_3d()
		var gizmos := HammeriteGizmoBuffer.new()
		map_3d.draw_editor_gizmos(gizmos, [])
		node.only_when_picked = true
		map_3d.draw_editor_gizmos(gizmos, [])
		map_3d.draw_editor_gizmos(gizmos, [node.entity])
		node.entity.visible = false
		map_3d.draw_editor_gizmos(gizmos, [node.entity])
		check_eq(calls, [["_draw_editor_gizmos", false], ["_draw_editor_gizmos", true]], base)
		check_eq(gizmos.get_line_count(), 2)


func test_light_modulation_reaches_the_override() -> void:
	for base in BASES:
		recorder(base).set_light_modulation(0.25)
		check_eq(calls, [["_set_light_modulation", 0.25]], base)
