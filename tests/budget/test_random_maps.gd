extends "res://tests/map_case.gd"
## Random maps of stock entities, with extreme counts and values, stay within a small budget.

const MAPS := 60
const COUNTS := [1, 1, 1, 2, 5, 12, 400]
const VALUES := [
	"0", "1", "-1", "0.000001", "1e9", "-1e9", "1e30", "nan", "0 0 0", "1e6 1e6 1e6", "a", "*", "@a"
]
const TARGETS := ["a", "b", "*", "!self", "!activator"]
const BUDGET := {
	"max_entities": 300,
	"max_bodies": 60,
	"max_rigid_bodies": 12,
	"max_overlaps": 600,
	"max_io_calls": 400
}

var _random := RandomNumberGenerator.new()


func _pick(choices: Variant) -> Variant:
	return choices[_random.randi() % choices.size()]


func _entities(types: Array, inputs: Array) -> String:
	var type: HammeriteEntityType = _pick(types)
	var keys := {"targetname": _pick(["a", "b"]), "target": _pick(TARGETS.slice(0, 3))}
	for _key in _random.randi() % 4:
		keys[_pick(type.get_property_keys())] = _pick(VALUES)
	for index in _random.randi() % 4 if type.get_outputs() else 0:
		var wire := [_pick(TARGETS), _pick(inputs), _pick(["", _pick(VALUES)]), _pick([0, 0, 0.01])]
		keys["out.%s.%d" % [_pick(type.get_outputs()), index]] = "%s,%s,%s,%s" % wire
	var brush := cube(Vector3.RIGHT * (_random.randi() % 3)) if type.is_brush() else ""
	return entity_text(type.classname, keys, brush).repeat(_pick(COUNTS))


func test_a_map_is_refused_or_runs_within_its_budget() -> void:
	var is_stock := func(type: HammeriteEntityType) -> bool:
		return type.entity_script and type.entity_script.resource_path.begins_with("res://addons/")
	var types := HammeriteEntityTypes.get_types().filter(is_stock)
	var inputs := ["trigger", "trigger", "toggle", "kill", "show", "hide"]
	for type in types:
		inputs.append_array(Array(type.get_inputs()).slice(0, 1))
	var timer := entity_text("logic_timer", {"interval": 0, "out.timer": "a,trigger"})
	var built := 0
	for run in MAPS:
		_random.seed = run
		var text := world(cube(Vector3.DOWN)) + timer
		for _kind in 4:
			text += _entities(types, inputs)
		var map_3d := new_map_3d()
		for limit: String in BUDGET:
			map_3d.settings.set(limit, BUDGET[limit])
		var calls := [0]
		map_3d.input_called.connect((func(): calls[0] += 1).unbind(6))
		map_3d.build_failed.connect(func(error): check_has(error, "(max_"))
		if map_3d.load_map(write_file("level.map", text)) == OK:
			built += 1
			var bodies := map_3d.find_children("*", "CollisionObject3D", true, false).size()
			check(bodies <= BUDGET.max_bodies + 1, "seed %d: %d bodies" % [run, bodies])
			for _frame in 6:
				calls[0] = 0
				await physics_frames(1)
				check(calls[0] <= 2 * BUDGET.max_io_calls, "seed %d: %d calls" % [run, calls[0]])
		else:
			check_eq(map_3d.get_child_count(), 0)
		map_3d.free()
	check(built > MAPS / 4.0 and built < MAPS * 0.9, "%d were built" % built)
