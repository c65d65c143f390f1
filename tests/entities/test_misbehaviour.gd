# gdlint: disable=max-public-methods
extends "res://tests/entities/entity_case.gd"
## Each thing that a script can do wrong, in each hook of an entity and of a component.

## The arguments of the public method that calls each hook.
const METHODS := {
	"update_properties": [],
	"apply_entity_property": [&"speed", 3],
	"set_editor_active": [true],
	"can_simulate": [],
	"can_trigger": [],
	"start_simulation": [],
	"stop_simulation": [],
	"reset_simulation": [],
	"trigger": [1],
	"get_aabb": [],
	"get_actions": [],
	"run_action": [&"trigger"],
	"draw_editor_gizmos": [null],
	"draws_editor_gizmos_only_when_picked": [],
	"get_editor_handles": [],
	"move_editor_handle": [&"a", Vector3.ONE],
	"get_runtime_properties": [],
	"get_runtime_property": [&"a"],
	"set_runtime_property": [&"a", 1],
	"reset_runtime_properties": [],
	"set_light_modulation": [0.5],
	"turn_to": [Basis()],
}
const COMPONENT_HOOKS := ["_initialize", "_property_changed", "_tick"]
const CALL := 'Engine.get_meta("probe_test").enter(%s, "%s")'

var _hook := ""
var _action := Callable()
## Whether the action is done on every call of the hook, or only on the first.
var _repeats := false
## The maps in which the action was done, by instance id.
var _done := {}


func enter(node: Node, hook: String) -> Variant:
	var map_3d: HammeriteMap3D = node.get_map_3d() if is_instance_valid(node) else null
	if hook != _hook or map_3d == null or (_done.has(map_3d.get_instance_id()) and not _repeats):
		return true if hook.begins_with("_can_") else null
	_done[map_3d.get_instance_id()] = true
	return _action.call(node, map_3d)


func test_calling_back() -> void:
	await _in_every_hook(func(node, map_3d): _exercise(node, map_3d))


func test_calling_back_without_end() -> void:
	expect_error("hooks are calling each other")
	_repeats = true
	var twice := func(node, _map_3d):
		node.update_properties()
		node.update_properties()
	for hook in ["_apply_entity_property", "_update_properties", "setter", "_property_changed"]:
		await _in_hooks([hook], twice, [BASES[0]], "return %s")


func test_awaiting() -> void:
	var wait := "await Engine.get_main_loop().process_frame"
	await _in_every_hook(func(_node, _map_3d): return null, "%s\n\t" + wait + "\n\treturn true")


func test_returning_the_wrong_type() -> void:
	var freed := Node.new()
	var typed: Dictionary[int, Vector3] = {1: Vector3.INF}
	var answers := [
		null, "text", NAN, typed, {&"a": freed, 2: typed}, [freed, 1, typed], self, freed
	]
	freed.free()
	_repeats = true
	for index in answers.size():
		var answer := func(_node, _map_3d): return answers[index]
		await _in_hooks(_hooks(), answer, [BASES[index % BASES.size()]], "return %s")
	_hook = "_get_editor_handles"
	_action = func(_node, _map_3d): return [1, HammeriteEditorHandle.new(), null]
	_define_misbehaving(BASES[0], "return %s")
	check_eq(build_probe(BASES[0]).get_editor_handles().size(), 1)


func test_raising_an_error() -> void:
	expect_error("on purpose")
	if OS.is_debug_build():
		expect_error("index")
	var raise := func(_node, _map_3d):
		push_error("on purpose")
		return [1]
	var body := "var answer = %s\n\treturn answer[1] if answer is Array else answer"
	await _in_hooks(_hooks(), raise, [BASES[0], BASES[4]], body)


func test_queueing_its_node_to_be_freed() -> void:
	await _in_every_hook(func(node, _map_3d): node.queue_free())


func test_freeing_its_node() -> void:
	# The editor build refuses to free the node, but the release template frees it.
	if OS.is_debug_build():
		expect_error("locked")
	await _in_every_hook(func(node, _map_3d): node.free())


func test_queueing_its_map_to_be_freed() -> void:
	await _in_every_hook(func(_node, map_3d): map_3d.queue_free())


func test_freeing_its_map() -> void:
	await _in_every_hook(func(_node, map_3d): map_3d.free())


func test_removing_entities() -> void:
	var remove := func(_node, map_3d):
		for entity in map_3d.map.entities.slice(1):
			map_3d.map.remove_entity(entity)
	await _in_every_hook(remove)


func test_adding_entities() -> void:
	var add := func(_node, map_3d):
		var entity := HammeriteEntity.new()
		entity.classname = "probe"
		map_3d.map.add_entity(entity)
	await _in_every_hook(add)


func test_changing_its_classname() -> void:
	await _in_every_hook(func(_node, map_3d): map_3d.map.entities[1].classname = "probe_lamp")


func test_rebuilding_the_map() -> void:
	await _in_every_hook(func(_node, map_3d): map_3d.build())


func test_clearing_the_map() -> void:
	await _in_every_hook(func(_node, map_3d): map_3d.clear())


func test_loading_another_map() -> void:
	var path := write_file("other.map", world(cube()))
	await _in_every_hook(func(_node, map_3d): map_3d.load_map(path))


func test_dropping_its_script() -> void:
	await _in_every_hook(func(node, _map_3d): node.set_script.call_deferred(null))


func test_rebuilding_the_map_in_every_build() -> void:
	expect_error("a build is refused")
	_repeats = true
	await _in_hooks(["_set_entity"], func(_node, map_3d): map_3d.build(), [BASES[0]], "return %s")


func test_asking_for_a_rebuild_in_every_build() -> void:
	for request in ["request_rebuild()", "request_rebuild.call_deferred()"]:
		define(BASES[0], "func _set_entity(_entity):\n\t" + request)
		var map_3d := build_text(probe_text(BASES[0]))
		await frames(5)
		check(map_3d.get_entity_node(map_3d.map.entities[1]), request)
		check_eq(map_3d.get_child_count(), 2)
		map_3d.free()


func test_building_while_the_map_enters_the_tree() -> void:
	expect_error("Parent node is busy")
	define(
		BASES[0],
		"func _ready():\n\tif get_map_3d().is_node_ready(): return\n\tget_map_3d().build()"
	)
	var map_3d := build_text(probe_text(BASES[0]), HammeriteMap3D.new())
	add_child(map_3d)
	await frames(3)
	check(map_3d.get_entity_node(map_3d.map.entities[1]).is_inside_tree())


func test_freeing_its_map_in_a_build_that_no_script_called() -> void:
	define(BASES[0], "func _set_entity(_entity): get_map_3d().free()")
	var assigned := new_map_3d()
	assigned.map = read_text(probe_text(BASES[0]))
	var edited := build_text(world())
	edited.map.add_entity(read_text(probe_text(BASES[0])).entities[1])
	await frames()
	check(not is_instance_valid(assigned) and not is_instance_valid(edited))


func test_misbehaving_in_a_physics_callback() -> void:
	define("HammeriteBrushEntityArea3D")
	var text := world(cube(Vector3(5, 0, 0))) + entity_text("probe", {}, cube())
	text += entity_text("func_wall", {}, cube(Vector3(9, 0, 0)))
	var path := write_file("level.map", text)
	var actions := [
		func(map_3d, _node): map_3d.build(),
		func(map_3d, _node): map_3d.load_map(path),
		func(map_3d, _node): map_3d.clear(),
		func(map_3d, _node): map_3d.queue_free(),
		func(map_3d, node): map_3d.map.remove_entity(node.entity),
		func(map_3d, node): return [node.request_rebuild(), map_3d.reset_simulation()],
	]
	for action in actions:
		var map_3d := build_text(text)
		var area: Area3D = map_3d.get_entity_node(map_3d.map.entities[1])
		var on_entered := func(_body):
			calls.append(["entered"])
			action.call(map_3d, area)
		area.body_entered.connect(on_entered, CONNECT_ONE_SHOT)
		var ball := RigidBody3D.new()
		ball.add_child(CollisionShape3D.new())
		ball.get_child(0).shape = SphereShape3D.new()
		ball.collision_layer = area.collision_mask
		add_child(ball)
		await physics_frames(5)
		check_eq(take_hook_names(), ["entered"])
		if actions.find(action) < 2:
			check(ray_down(5, 0) and ray_down(9, 0), "the new level collides")
			check_eq(map_3d.get_child_count(), 3)
		ball.free()
		if is_instance_valid(map_3d):
			map_3d.free()


func test_wrong_arguments() -> void:
	var freed := Node.new()
	var typed: Dictionary[StringName, int] = {&"a": 1}
	var values := [
		null, freed, typed, NAN, -1e300, -(1 << 62), Vector3(NAN, 0, INF), "", [typed], self
	]
	freed.free()
	for base in BASES:
		var type := define(base, "@export var speed := 1.0")
		type.turns = true
		type.sizes = true
		var node := build_probe(base, {"components": "probe.glow"})
		var component: ProbeGlow = node.get_component(&"probe.glow")
		for index in values.size():
			for key in [&"", &"origin", &"angle", &"glow", &"speed", &"other"]:
				node.apply_entity_property(key, values[index])
				component.set_property(key, values[index])
				component.clear_changed(key)
				component.has_changed(key)
			node.trigger(values[index])
			node.get_runtime_property(&"a", values[index])
		node.turn_to(Basis.from_scale(Vector3.ZERO))
		node.turn_to(Basis() * NAN)
		node.get_map_3d().draw_editor_gizmos(HammeriteGizmoBuffer.new(), values)
		node.get_map_3d().draw_editor_gizmos(null, [])
		check(node.transform.is_finite(), base)
		node.set_entity(null)
		_exercise(node, node.get_map_3d())


func test_200_builds_leave_objects_and_memory_flat() -> void:
	var text := world(cube())
	for base: String in BASES:
		register("probe_" + base, define_recorder(base)).add_component(&"probe.glow")
		text += entity_text("probe_" + base, {}, cube() if base in BRUSH_BASES else "")
	var map_3d := build_text(text + entity_text("probe_lamp").repeat(20))
	var samples := []
	for count in [20, 200]:
		for _build in count:
			map_3d.build()
			await frames(1)
			map_3d.clear()
			calls.clear()
		await frames()
		var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
		samples.append([objects, OS.get_static_memory_usage(), _resident_bytes()])
	check_eq(samples[1][0], samples[0][0], "objects")
	check_near(samples[1][1], samples[0][1], 32e3, "Godot's memory")
	check(samples[1][2] < samples[0][2] + 2e6, "the process's memory: %s" % [samples])
	check_eq(map_3d.map.entities[1].property_changed.get_connections(), [])


## Godot does not count what Rust allocates, so this asks the system. It returns 0 if that fails.
func _resident_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0


func _hooks() -> Array:
	var behind_methods := METHODS.keys().map(func(method): return "_" + method)
	return behind_methods + ["_set_entity", "set_map_3d", "setter"] + COMPONENT_HOOKS


func _define_misbehaving(base: String, body: String) -> void:
	var own := "@export var speed := 1.0:\n\tset(_value): %s\n" % (CALL % ["self", "setter"])
	var part := "extends HammeriteEntityComponent\nstatic func _get_tag(): return &'probe.rogue'\n"
	for hook: String in _hooks():
		# The other hooks are left out, so that the base class's own behaviour runs too.
		if hook == "setter" or hook not in [_hook, "_can_simulate", "_can_trigger"]:
			continue
		var head := "func %s(_a = null, _b = null):\n\t" % hook
		if hook in COMPONENT_HOOKS:
			part += head + body % (CALL % ["host", hook]) + "\n"
		else:
			own += head + (body if hook == _hook else "return %s") % (CALL % ["self", hook]) + "\n"
	HammeriteEntityTypes.register_component(compile(part))
	var type := define(base, own)
	type.turns = true
	type.add_component(&"probe.rogue")


## All the bases share one implementation, so they take turns: each hook gets a base of each kind.
func _in_every_hook(action: Callable, body := "return %s") -> void:
	var hooks := _hooks()
	for turn in POINT_BASES.size():
		var own_hooks := hooks.slice(turn, hooks.size(), POINT_BASES.size())
		await _in_hooks(own_hooks, action, [POINT_BASES[turn], BRUSH_BASES[turn]], body)


func _in_hooks(hooks: Array, action: Callable, bases: Array, body: String) -> void:
	_action = action
	for hook in hooks:
		_hook = hook
		_done.clear()
		var maps := []
		for base in bases:
			_define_misbehaving(base, body)
			var map_3d := new_map_3d()
			var text := probe_text(base)
			map_3d.map = read_text(text + text.trim_prefix(world()))
			map_3d.build_failed.connect(func(_error): pass)
			maps.append(map_3d)
			map_3d.build()
			if is_instance_valid(map_3d) and map_3d.map.entities.size() > 1:
				_exercise(map_3d.get_entity_node(map_3d.map.entities[1]), map_3d)
		await physics_frames(3)
		check_eq(_done.size(), bases.size(), "bases that reached " + hook)
		_hook = ""
		for map_3d in maps:
			if is_instance_valid(map_3d):
				check_eq(map_3d.build(), OK, hook)
				check_eq(map_3d.get_child_count(), map_3d.map.entities.size(), "after " + hook)
		# Godot leaks the arguments of any method whose object is freed while it awaits.
		await frames(1)
		for map_3d in maps:
			if is_instance_valid(map_3d):
				map_3d.free()


## Reaches every hook, through the map and then directly, for as long as there is something to call.
func _exercise(node: Variant, map_3d: Variant) -> void:
	var steps := [
		func(map: HammeriteMap3D): map.map.entities[-1].set_property(&"speed", randf()),
		func(map: HammeriteMap3D): map.map.entities[-1].set_property(&"angle", randf()),
		func(map: HammeriteMap3D): map.set_editor_active(true),
		func(map: HammeriteMap3D): map.draw_editor_gizmos(HammeriteGizmoBuffer.new(), []),
		func(map: HammeriteMap3D): map.set_editor_active(false),
		func(map: HammeriteMap3D): map.stop_simulation(),
		func(map: HammeriteMap3D): map.reset_simulation(),
		func(map: HammeriteMap3D): map.start_simulation(),
	]
	for step in steps:
		if is_instance_valid(map_3d):
			step.call(map_3d)
	for method in METHODS:
		if is_instance_valid(node):
			node.callv(method, METHODS[method])
