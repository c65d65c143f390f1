extends "res://tests/io/io_case.gd"
## Keys and connections that make no sense, or that reach too far. Any error in the log fails a
## test.

const BALL := "res://tests/io/shared/ball.tscn"
const NUMBERS := (
	"speed wait lip height open_angle distance interval damage health range light radius mass"
	+ " duration delay count steps operand start_value cooldown random_max angle"
)
const VECTORS := "axis size travel hinge push movedir pushdir"
const INPUTS := "trigger open start press spawn add push calculate take_damage bounds_of"


func test_every_stock_type_survives_any_number() -> void:
	var body := visitor(Vector3.ONE / 2)
	for number in ["0", "-1", "1e-30", "1e30", "1e300", "-1e308", "1e999", "nan"]:
		var keys := {}
		for key in Array(NUMBERS.split(" ")) + _number_keys():
			keys[key] = number
		for key in VECTORS.split(" "):
			keys[key] = "%s %s 0" % [number, number]
		var entities := []
		for type in HammeriteEntityTypes.get_types():
			if type.entity_script and "addons/hammerite" in type.entity_script.resource_path:
				entities.append(
					named(type.classname, "all", [], keys, cube() if type.is_brush() else "")
				)
		play(entities)
		for input in INPUTS.split(" "):
			for entity in map_3d.find_entity_nodes("all"):
				if map_3d.has_input(entity, input):
					map_3d.fire_input(entity, input, keys.axis if input == "push" else "")
		await physics_frames(5)
		for entity in map_3d.find_entity_nodes("all"):
			check(entity.transform.is_finite(), entity.entity.classname + " " + number)
		check(body.velocity.is_finite(), number)
		map_3d.fire_input("all", "kill")
		await frames()
		map_3d.free()


func _number_keys() -> Array:
	var keys := {}
	for type in HammeriteEntityTypes.get_types():
		var path := type.entity_script.resource_path if type.entity_script else ""
		if "addons/hammerite" in path and "/lights/" not in path:
			for key in type.get_property_keys():
				if type.get_default(key) is float:
					keys[key] = true
	return keys.keys()


func test_a_push_is_clamped_to_a_safe_speed() -> void:
	play([named("trigger_push", "", [], {"angle": -1, "speed": "1e30"}, cube())])
	var body := visitor(Vector3.ONE / 2)
	await physics_frames(4)
	check_eq(body.velocity.y, HammeriteKeys.MAX_SPEED)


func test_a_number_from_a_signal_has_the_keys_range_and_units() -> void:
	var wires := ["changed:s,SetMaxAlive", "changed:c,SetOperation", "changed:d,SetSpeed"]
	var door := named("func_door", "d", [], {}, cube())
	play(
		[named("math_value", "v", wires), named("info_spawner", "s"), named("math_calc", "c"), door]
	)
	node("v").set_value(3200)
	check_eq([node("s").max_alive, node("c").operation, node("d").speed], [256, 0, 100])


func test_sums_stay_finite_and_large_numbers_differ() -> void:
	var compare := named("math_compare", "c", ["on_less:log,note"], {"compare_value": 1000001})
	play(
		[
			named("math_value", "v"),
			named("logic_counter", "v", [], {"max": 0}),
			compare,
			probe("log")
		]
	)
	for _time in 2:
		map_3d.fire_input("v", "add", "1e308")
	check(is_finite(node("v").current) and is_finite(map_3d.find_entity_nodes("v")[1].value))
	node("c").set_and_compare(1000000)
	check_eq(take_calls(), ["log"])


func test_teleporters_spawners_and_trains_that_feed_themselves_take_turns() -> void:
	var entities := [probe("log")]
	for side in 2:
		var keys := {"destination": "pad%d" % (1 - side)}
		var volume := cube(Vector3(side * 4, 0, 0))
		entities.append(named("trigger_teleport", "", ["teleported:log,note"], keys, volume))
		keys = {"origin": "16 %d 16" % (16 + side * 128)}
		entities.append(named("info_target", "pad%d" % side, [], keys))
		var wires := ["spawned:s*,spawn", "spawned:!activator,kill", "all_dead:s*,spawn"]
		entities.append(named("info_spawner", "s%d" % side, wires, {"scene": BALL, "start_on": 1}))
	entities.append(named("func_train", "", [], {"target": "p", "loop": 1}, cube()))
	entities.append(named("path_corner", "p", [], {"target": "p", "origin": "0 0 320"}))
	play(entities, true)
	visitor(Vector3.ONE / 2)
	await physics_frames(20)
	check(take_calls().size() in range(2, 21))
	check(node("s0").made > 16 and node("s0").get_child_count() <= 16)


func test_two_thousand_touching_doors_share_one_sensor() -> void:
	var doors := []
	for index in 2000:
		doors.append(
			entity_text("func_door", {"angle": -1}, cube(Vector3(index % 50, 0, index / 50)))
		)
	play(doors, true)
	check_eq(map_3d.find_children("*", "Area3D", true, false).size(), 1)
	map_3d.get_child(1).use()
	await physics_frames(2)
	check(map_3d.get_child(2000).progress > 0)


func test_boxes_of_any_size_find_their_cluster() -> void:
	var boxes: Array[AABB] = []
	for at in [0.0, 0.9, 5000.0, -9.0]:
		boxes.append(AABB(Vector3(at, 0, 0), Vector3.ONE))
	boxes.append(AABB(Vector3(1.5, 0, 0), Vector3(4999, 1, 1)))
	check_eq(HammeriteTouch.clusters(boxes), [[0, 1, 4, 2], [3]])


func test_an_untrusted_entity_cannot_aim_a_trusted_one() -> void:
	var player := visitor()
	var wires := ["bare:r,SetKilltarget,!player", "bare:r,trigger"]
	wires.append("bare:s,SetScene,res://tests/io/shared/ball.tscn")
	var untrusted := named("probe_box", "a", wires, {"_untrusted": 1})
	play([untrusted, named("logic_relay", "r"), named("info_spawner", "s")], true)
	node("a").bare.emit()
	check(not player.is_queued_for_deletion() and node("s").scene == null)
	check_has(map_3d.warnings, "the entity is not trusted")


func test_a_teleporter_leaves_the_games_walls_alone() -> void:
	var wall := StaticBody3D.new()
	wall.add_to_group(&"walls")
	wall.add_child(CollisionShape3D.new())
	wall.get_child(0).shape = BoxShape3D.new()
	add_child(wall)
	var keys := {"destination": "far", "filter_group": "walls"}
	var goal := named("info_target", "far", [], {"origin": "320 0 0"})
	play([named("trigger_teleport", "", [], keys, cube()), goal])
	await physics_frames(5)
	check_eq(wall.position, Vector3.ZERO)
