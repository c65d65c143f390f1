extends "res://tests/rules/rules_case.gd"


func test_the_header_names_the_rules_and_the_setting_overrides_it() -> void:
	play_case("halflife_flags.map")
	check_eq(map_3d.get_game_rules(), HammeriteMapSettings.GAME_RULES_HALF_LIFE)
	check(not node("d").is_locked)
	map_3d.settings.game_rules = HammeriteMapSettings.GAME_RULES_QUAKE
	map_3d.build()
	check_eq(map_3d.get_game_rules(), HammeriteMapSettings.GAME_RULES_QUAKE)
	check(node("d").is_locked, "flag 8 is Quake's gold key")


func test_the_rules_survive_every_save() -> void:
	for extension in ["map", "hmap"]:
		play_case("source_to_map.vmf")
		var path: String = write_file("saved.txt", "").get_basename() + "." + extension
		check_eq(map_3d.save_map(path), OK, map_3d.error)
		if extension == "map":
			# TrenchBroom keeps no comment but its own.
			var lines := Array(FileAccess.get_file_as_string(path).split("\n"))
			write_file("saved.map", "\n".join(lines.filter(func(it): return "Dialect" not in it)))
		check_eq(map_3d.load_map(path), OK, map_3d.error)
		check_eq(map_3d.get_game_rules(), HammeriteMapSettings.GAME_RULES_SOURCE, extension)
		var player := visitor(Vector3(1, 1, 1.9))
		await seconds(0.3)
		var door: Node = map_3d.find_entity_nodes("@hammerite_doors")[0]
		check_eq([count(), door.progress], [1, 0.0], extension)
		player.free()
		map_3d.free()


func test_an_edit_of_a_flag_or_of_the_rules_takes_effect() -> void:
	rules = "source"
	play([brush("func_door", "d")])
	node("d").entity.set_property(&"spawnflags", 2048 | 8)
	check_eq([node("d").is_locked, node("d").collision_layer], [true, 0])
	node("d").entity.set_property(&"spawnflags", 8)
	check_eq([node("d").is_locked, node("d").collision_layer], [false, 0])
	check_eq(node("d").entity.get_property_keys().size(), 3, "the map itself is not translated")
	map_3d.map.entities[0].set_property(&"_game_rules", "Quake")
	await frames()
	check_eq([node("d").is_locked, node("d").collision_layer], [true, 1])


func test_a_games_own_class_gets_the_rules_only_if_it_extends_a_stock_one() -> void:
	var sources := {
		"gate": "extends HammeriteFuncDoor\n@export var message := 5\nvar team := 3",
		"func_door": "extends HammeriteBrushEntityStaticBody3D\n@export var wait := 9.0",
	}
	for classname in sources:
		var script := GDScript.new()
		script.source_code = sources[classname]
		check_eq(script.reload(), OK)
		var type := HammeriteEntityType.from_script(script)
		type.classname = classname
		HammeriteEntityTypes.register(type)
	rules = "quake"
	play([brush("gate", "own", {"wait": 0}), brush("func_door", "other", {"wait": 0})])
	check_eq([node("own").wait, node("own").message, node("other").wait], [3.0, 5, 0.0])
	for classname in sources:
		HammeriteEntityTypes.unregister(classname)


func test_one_warning_lists_the_classnames_that_have_no_type() -> void:
	var army := entity_text("monster_army")
	play([entity_text("weapon_axe"), army, army, entity_text("func_detail", {}, cube())])
	var listed := Array(map_3d.warnings).filter(func(line): return "have no type" in line)
	check_eq(listed.size(), 1)
	check(listed[0].ends_with(': "monster_army" (2), "weapon_axe" (1)'), listed[0])


func test_hammerites_own_rules_are_the_manuals() -> void:
	var door := {"angle": -1, "lip": 0, "wait": -1, "spawnflags": 256 | 512 | 1024}
	var button := named("func_button", "b", ["went_in:!activator,who"], {"lip": 0}, cube())
	play([brush("func_door", "d", door), button, probe("p")])
	map_3d.fire_input("d", "use", null, visitor())
	map_3d.fire_input("b", "use", null, node("p"))
	await seconds(1.0)
	check_near(moved("d"), Vector3(0, 32, 0), 0.01, "no skill flags, and a lip of 0 is 0")
	check_eq(take_calls(), [], "an output that carries no node has no activator")


func test_a_player_with_its_own_inventory_opens_a_keyed_door() -> void:
	var script := GDScript.new()
	script.source_code = "extends Node3D\nfunc _spend_key(key_name): return key_name == 'red'"
	check_eq(script.reload(), OK)
	var player: Node = script.new()
	player.add_to_group(&"player")
	add_child(player)
	var red := brush("func_door", "d", {"needs_key": "red"})
	play([red, brush("func_door", "d", {"needs_key": "blue"}, Vector3.RIGHT * 9)])
	map_3d.fire_input("d", "use", null, player)
	check_eq(map_3d.find_entity_nodes("d").map(func(it): return it.is_locked), [false, true])
