extends "res://tests/io/io_case.gd"
## The pause, the runtime properties and the health that the stock entities share.

## For each class, a value for every runtime property that differs from its starting value.
const CHANGES := {
	"env_sound": {"playing": true},
	"func_breakable": {"health": 7.0, "broken": true},
	"func_button": {"progress": 0.5, "locked": true},
	"func_door": {"progress": 0.5, "locked": true},
	"func_rotating": {"spinning": true},
	"func_train": {"moving": true},
	"game_text": {"text": "Hello", "visible": true},
	"info_spawner": {"time_left": 2.0, "made": 3},
	"light": {"on": false},
	"logic_relay": {"is_enabled": false},
	"prop_physics": {"health": 7.0, "broken": true},
	"trigger_multiple": {"enabled": false},
}
const COUNTED_DOOR := """extends HammeriteFuncDoor
var uses := 0
func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"uses", &"uses")
"""
const WATCHED_LIGHT := """extends HammeriteLight
var applied := []
func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	applied.append(prop_name)
"""


func _exit_tree() -> void:
	super()
	HammeriteEntityTypes.unregister("subclass")


func test_each_runtime_property_is_set_read_and_reset() -> void:
	for classname: String in CHANGES:
		var entity := _build(classname)
		if classname == "env_sound":
			entity.sound = AudioStreamWAV.new()
			map_3d.stop_simulation()
		var before: Dictionary = entity.get_runtime_properties()
		check_eq(before.keys(), CHANGES[classname].keys(), classname)
		for key: String in CHANGES[classname]:
			entity.set_runtime_property(key, CHANGES[classname][key])
			check_eq(entity.get_runtime_property(key), CHANGES[classname][key], classname)
		map_3d.reset_simulation()
		check_eq(entity.get_runtime_properties(), before, classname)


func test_a_busy_entity_has_physics_frames_only_while_the_world_runs() -> void:
	for row in [
		["func_door", "open"],
		["func_rotating", "start"],
		["func_train", "start"],
		["game_text", "flash"],
		["logic_sequence", "start"],
		["prop_physics", "ignite"],
		["trigger_multiple", "enable"],
	]:
		var entity := _build(row[0])
		map_3d.stop_simulation()
		entity.call(row[1])
		check(not entity.is_physics_processing(), row[0])
		map_3d.start_simulation()
		check(entity.is_physics_processing(), row[0])
		map_3d.stop_simulation()
		check(not entity.is_physics_processing(), row[0])


func test_an_entity_with_nothing_to_pause_is_not_simulated() -> void:
	check(not _build("logic_relay").can_simulate())


func test_a_reset_gives_a_broken_entity_its_collision_back() -> void:
	for classname in ["func_breakable", "prop_physics"]:
		var entity := _build(classname)
		entity.collision_layer = 4
		entity.collision_mask = 8
		entity.smash()
		check_eq([entity.collision_layer, entity.visible], [0, false], classname)
		map_3d.reset_simulation()
		check_eq([entity.collision_layer, entity.collision_mask], [4, 8], classname)


func test_a_subclass_adds_a_runtime_property() -> void:
	_register(COUNTED_DOOR)
	var door := _build("subclass")
	door.set_runtime_property("uses", 2)
	door.set_runtime_property("speed", 99.0)
	check_eq(door.get_runtime_properties().keys(), ["progress", "locked", "uses"])
	check_eq([door.uses, door.speed], [2, 3.125])


func test_a_fade_and_a_reset_apply_only_real_properties() -> void:
	_register(WATCHED_LIGHT)
	var light := _build("subclass")
	light.applied.clear()
	light.fade_off(1.0)
	map_3d.reset_simulation()
	check_eq(light.applied, ["on", "on"])


func _build(classname: String) -> Node:
	var is_brush := HammeriteEntityTypes.get_type(classname).is_brush()
	play([named(classname, "it", [], {}, cube() if is_brush else "")])
	return node("it")


func _register(source: String) -> void:
	var script := GDScript.new()
	script.source_code = source
	check_eq(script.reload(), OK)
	var type := HammeriteEntityType.from_script(script)
	type.classname = "subclass"
	HammeriteEntityTypes.register(type)
