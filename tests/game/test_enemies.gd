extends "res://tests/game/game_case.gd"
## Characters, the roots of scenes, saved types and spawning.


func _exit_tree() -> void:
	super()
	HammeriteEntityTypes.unregister("made")


func test_a_scenes_root_is_the_entitys_node() -> void:
	var keys := {"origin": "0 0 64", "angle": 90, "health": 5}
	play([named("probe_grunt", "g", ["died:log,who"], keys), probe("log")])
	var grunt := node("g")
	check(grunt is CharacterBody3D and grunt.get_parent() == map_3d)
	check_eq(map_3d.get_entity_node(map_3d.map.entities[1]), grunt)
	check_eq([grunt.position, grunt.health], [Vector3.UP * 2, 5])
	check_near(-grunt.basis.z, Vector3.RIGHT)
	check_eq(grunt.get_node("Mesh").gi_mode, GeometryInstance3D.GI_MODE_DYNAMIC)
	map_3d.fire_input("g", "trigger", 7)
	check_eq(grunt.hooks, ["map", "entity", 7])
	var player := visitor()
	map_3d.fire_input("g", "take_damage", [5, player])
	check_eq([take_calls(), count("g")], [[player], 0])
	await frames()
	map_3d.reset_simulation()
	check_eq([node("g").health, node("g").position, map_3d.warnings], [5, Vector3.UP * 2, []])


func test_the_level_pauses_and_resets_a_character() -> void:
	for classname in ["probe_grunt", "probe_keeper"]:
		play([named(classname, "it")])
		await physics_frames(5)
		map_3d.stop_simulation()
		var caught: Vector3 = node("it").position
		await physics_frames(5)
		check(caught != Vector3.ZERO and node("it").position == caught, classname)
		map_3d.start_simulation()
		await physics_frames(2)
		check(node("it").position != caught, classname)
		map_3d.reset_simulation()
		check_eq([node("it").position, node("it").velocity], [Vector3.ZERO, Vector3.ZERO])
		map_3d.free()


func test_a_paused_enemy_stays_solid_and_a_hidden_one_stays_hidden() -> void:
	play([named("probe_grunt", "g", [], {"origin": "16 16 0"})])
	map_3d.stop_simulation()
	await physics_frames(2)
	check_eq(ray_down(0, 0).get("collider"), node("g"))
	map_3d.fire_input("g", "hide")
	map_3d.start_simulation()
	await physics_frames(2)
	check_eq([node("g").can_process(), ray_down(0, 0)], [false, {}])
	map_3d.reset_simulation()
	check(node("g").can_process())


func test_an_enemy_waits_while_an_editor_is_open() -> void:
	map_3d = new_map_3d()
	map_3d.editor_active = true
	build_text(world() + named("probe_grunt", "g"), map_3d)
	await physics_frames(3)
	check_eq(node("g").position, Vector3.ZERO)


func test_a_reset_gives_an_enemy_its_variables_back() -> void:
	play([named("probe_grunt", "g")])
	node("g").take_damage(10)
	node("g").loot.append("key")
	map_3d.map.entities[1].set_property(&"speed", 3.0)
	map_3d.reset_simulation()
	check_eq([node("g").health, node("g").loot, node("g").speed], [30, [], 3.0])


func test_a_root_need_not_be_3d() -> void:
	var timer := Timer.new()
	var scene := PackedScene.new()
	scene.pack(timer)
	timer.free()
	HammeriteEntityTypes.register_scene("made", scene)
	play([named("made", "t", ["timeout:log,note"]), probe("log")])
	node("t").timeout.emit()
	check_eq([node("t").get_class(), take_calls()], ["Timer", ["log"]])
	map_3d.fire_input("t", "kill")
	var state := saved()
	map_3d.reset_simulation()
	check_eq(count("t"), 1)
	check_eq([map_3d.load_state(state), count("t")], [OK, 0])


func test_a_plain_area_takes_the_entitys_brushes() -> void:
	var area := Area3D.new()
	var scene := PackedScene.new()
	scene.pack(area)
	area.free()
	HammeriteEntityTypes.register_scene("made", scene).node_class = &"HammeriteBrushEntityArea3D"
	play([named("made", "a", ["body_entered:log,who"], {}, cube()), probe("log")])
	var player := visitor(Vector3.ONE / 2)
	await physics_frames(4)
	check_eq(take_calls(), [player])


func test_a_saved_type_keeps_what_was_changed_in_it() -> void:
	var type := HammeriteEntityType.from_scene(load(GRUNT))
	type.classname = "made"
	type.turns = false
	type.mark_length(&"speed")
	type.set_default(&"health", 7)
	type.add_property(&"team", "red")
	type.add_component(&"light.visual")
	type.alias_output(&"OnDeath", &"died")
	var path := write_file("made.tres", "")
	check_eq(ResourceSaver.save(type, path), OK)
	var read: HammeriteEntityType = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_eq([read.classname, read.turns, read.get_components()], ["made", false, ["light.visual"]])
	check_eq([read.get_default(&"health"), read.get_default(&"team")], [7, "red"])
	HammeriteEntityTypes.register(read)
	play([named("made", "g", ["OnDeath:log,note"], {"speed": 64}), probe("log")])
	check_eq(node("g").speed, 2.0)
	node("g").take_damage(7)
	check_eq(take_calls(), ["log"])


func test_the_fgd_has_a_type_that_is_saved_in_the_project() -> void:
	check_has(HammeriteEntityTypes.get_fgd_text(), '= probe_grunt : "An enemy for tests."')


func test_a_class_that_cannot_be_an_entity_says_why() -> void:
	play([named("probe_walker", "w")])
	check_has(map_3d.warnings, "it extends CharacterBody3D. Extend HammeritePointEntityCharacter")


func test_a_dropped_delayed_output_is_reported() -> void:
	play([named("probe_grunt", "g", ["died:log,note,,0.1"]), probe("log")])
	node("g").take_damage(99)
	await seconds(0.2)
	check_eq(take_calls(), [])
	check_has(map_3d.warnings, 'probe_grunt "g": output "died": a delayed call is dropped')


func test_a_spawned_entity_is_of_the_world_and_not_of_the_map() -> void:
	play([probe("a", ["bare:late,take_damage,4"])])
	var heard := []
	map_3d.entity_spawned.connect(heard.append)
	var keys := {"origin": Vector3(1, 2, 3), "targetname": "late", "health": "9"}
	var grunt := map_3d.spawn_entity("probe_grunt", keys)
	node("a").bare.emit()
	check_eq([grunt.position, grunt.health, heard], [Vector3(1, 2, 3), 5, [grunt]])
	check_eq(map_3d.map.entities.size(), 2)
	map_3d.map.add_entity(read_text(world() + probe("b")).entities[1])
	await frames()
	check_eq(node("late"), grunt)
	map_3d.stop_simulation()
	check(not map_3d.spawn_entity("probe_keeper").can_process())
	map_3d.reset_simulation()
	await frames()
	check_eq([count("late"), is_instance_valid(grunt), map_3d.get_child_count()], [0, false, 3])


func test_what_cannot_be_spawned_says_why() -> void:
	play([])
	for row in [["nope", "no type"], ["func_door", "brushes"], ["probe_walker", "it extends"]]:
		check_eq(map_3d.spawn_entity(row[0]), null)
		check_has(map_3d.warnings[-1], row[1])


func test_an_untrusted_map_spawns_within_its_budget() -> void:
	map_3d = new_map_3d()
	map_3d.settings.max_entities = 100
	build_text(world(), map_3d)
	for _index in 500:
		map_3d.spawn_entity("info_target").free()
	for _index in 150:
		map_3d.spawn_entity("info_target")
	check_eq(map_3d.get_child_count(), 101)
	check_has(map_3d.warnings, "max_entities")
	var spawner := named("info_spawner", "", [], {"spawn_class": "probe_grunt", "max_alive": 99})
	map_3d.build_failed.connect(func(_error): pass)
	check_eq(map_3d.load_map(write_file("many.map", world() + spawner)), ERR_INVALID_DATA)


func test_a_spawner_spawns_a_class() -> void:
	var keys := {"spawn_class": "probe_grunt", "spawn_name": "g", "origin": "0 0 32", "angle": 90}
	play([named("info_spawner", "s", ["all_dead:log,note"], keys), probe("log")])
	map_3d.fire_input("s", "spawn")
	check_near(node("g").global_transform, node("s").global_transform)
	map_3d.fire_input("g", "take_damage", 99)
	await frames()
	check_eq(take_calls(), ["log"])


func test_the_target_player_finds_every_player() -> void:
	play([probe("a", ["bare:!player,take_damage,3"])])
	var players := [visitor(), visitor()]
	node("a").bare.emit()
	check_eq([players[0].calls, players[1].calls], [[3.0], [3.0]])
