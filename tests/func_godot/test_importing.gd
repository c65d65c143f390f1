extends "res://tests/map_case.gd"
## A small game for func_godot, imported and played.

const Actor := preload("stand_in/actor.gd")
const FgdFile := preload("stand_in/fgd_file.gd")
const PointClass := preload("stand_in/point_class.gd")
const Settings := preload("stand_in/func_godot_map_settings.gd")
const SolidClass := preload("stand_in/solid_class.gd")

var _importer := HammeriteFuncGodotImporter.new()
var _classnames := []


func _exit_tree() -> void:
	for classname: String in _classnames:
		HammeriteEntityTypes.unregister(classname)


func test_a_script_gets_typed_properties_and_its_calls_in_order() -> void:
	var keys := {"speed": 2.0, "tint": Color.RED, "push": Vector3.ZERO, "on": true, "sound": ""}
	keys.merge({"flags": [["A", 1, 0], ["B", 4, 1]], "mode": {"Slow": 1, "Fast": 2}})
	var actor := {"classname": "actor", "script_class": Actor, "class_properties": keys}
	actor.class_property_descriptions = {"mode": ["How it moves.", 2]}
	actor.node_groups = Array(["actors"], TYPE_STRING, &"", null)
	var given := {"speed": "3.5", "tint": "0 255 0", "push": "1 2 3", "mode": "1", "other": "7"}
	var level := _play(
		[_define(PointClass, actor)], entity_text("actor", given) + entity_text("actor")
	)
	var node: Actor = level.get_node("entity_1_actor")
	var expected := {
		"classname": "actor", "speed": 3.5, "tint": Color.GREEN, "push": Vector3(1, 2, 3)
	}
	expected.merge({"mode": 1, "other": "7", "on": true, "sound": "", "flags": 4})
	check_eq(JSON.stringify(node.func_godot_properties), JSON.stringify(expected))
	check_eq([node.speed, node.is_in_group("actors")], [1.0, true])
	check_eq(level.get_node("entity_2_actor").func_godot_properties.mode, 2)
	await frames()
	check_eq(node.events, ["apply", "ready", "complete with 3"])
	level.map.entities[1].set_property(&"speed", 9.0)
	await frames(3)
	node = level.get_node("entity_1_actor")
	check_eq([node.func_godot_properties.speed, node.events.size()], [9.0, 3])


func test_a_reset_leaves_no_script_holding_a_node_that_it_has_replaced() -> void:
	var actor := _define(PointClass, {"classname": "actor", "script_class": Actor})
	var level := _play([actor], entity_text("actor") + entity_text("actor"))
	level.get_node("entity_1_actor").free()
	level.reset_simulation()
	await frames(3)
	check_eq(level.get_node("entity_2_actor").first, level.get_node("entity_1_actor"))


func test_a_script_that_needs_its_onready_variables_gets_its_properties_later() -> void:
	var script: Script = load("res://tests/func_godot/stand_in/late_actor.gd")
	if not script.has_source_code():
		return skip("an exported script has no source")
	var level := _play(
		[_define(PointClass, {"classname": "late", "script_class": script})], entity_text("late")
	)
	check_eq(level.get_node("entity_1_late").parent_when_applied, level)
	check_has(_importer.warnings, "late: it gets its properties after its _ready()")


func test_a_games_light_takes_the_place_of_the_stock_one_and_faces_as_it_did() -> void:
	var light := {"classname": "light", "node_class": "SpotLight3D", "name_property": "targetname"}
	light.class_properties = {"spot_range": 5.0}
	light.auto_apply_to_matching_node_properties = true
	var keys := {"targetname": "lamp", "spot_range": "40", "mangle": "90 -30 10", "scale": "2"}
	keys.merge({"origin": "32 64 96", "editor_description": "forged"})
	var node: SpotLight3D = (
		_play([_define(PointClass, light)], entity_text("light", keys)).get_node("entity_lamp")
	)
	check_eq(
		[node.spot_range, node.position, node.editor_description], [40.0, Vector3(2, 3, 1), ""]
	)
	check_near(node.rotation_degrees, Vector3(-30, 270, -10))
	check_near(node.scale, Vector3.ONE * 2)


func test_solid_classes_keep_their_node_collision_layers_and_pivot() -> void:
	var trigger := {"classname": "hurt", "node_class": "Area3D", "build_visuals": false}
	trigger.merge(
		{"collision_layer": 4, "collision_mask": 2, "origin_type": 5, "add_textures_metadata": true}
	)
	var classes := [
		trigger,
		{"classname": "ghost", "node_class": "Node3D"},
		{"classname": "trim", "spawn_type": 1}
	]
	var text := (
		entity_text("hurt", {}, cube(Vector3(2, 0, 0)))
		+ entity_text("ghost", {}, cube(Vector3(4, 0, 0)))
	)
	text += entity_text("trim", {}, cube(Vector3(6, 0, 0)) + cube(Vector3(8, 0, 0), "special/clip"))
	var level := _play(classes.map(func(values): return _define(SolidClass, values)), text)
	await physics_frames()
	var area: Area3D = level.get_node("entity_1_hurt")
	check_eq([area.position, area.collision_layer, area.collision_mask], [Vector3(2, 0, 0), 4, 2])
	check_eq([HammeriteMap3D.get_collision_shapes_of(area).size(), drawn_area(area)], [1, 0.0])
	check_eq([level.get_node("entity_2_ghost").get_class(), drawn_area(level)], ["Node3D", 12.0])
	check_eq(
		[2, 4, 6, 8].map(func(x): return ray_down(x, 0).is_empty()), [true, true, false, false]
	)
	check_has(_importer.warnings, "hurt: it gets no func_godot_mesh_data")


func test_a_skip_face_is_left_out_of_concave_collision() -> void:
	var detail := {"classname": "detail", "node_class": "StaticBody3D", "collision_shape_type": 2}
	var brushes := cube(Vector3(2, 0, 0), "special/skip") + cube(Vector3(4, 0, 0), "special/clip")
	_play([_define(SolidClass, detail)], entity_text("detail", {}, brushes))
	await physics_frames()
	check_eq([2.5, 4.5].map(func(x): return ray_down(x, 0.5).is_empty()), [true, false])


func test_a_second_import_overwrites_only_when_asked() -> void:
	var level := _play([_define(PointClass, {"classname": "a/b", "node_class": "Nothing"})], "")
	check_eq(level.settings.map_patterns, {"normal_texture": "%s_bump, %s/%s_bump"})
	check_eq(level.settings.albedo_patterns, ["%s_albedo", "%s/%s_albedo"])
	check_has(_importer.warnings, "a/b: there is no node class Nothing")
	check_eq([_importer.run(), _importer.written], [OK, []])
	check_has(_importer.warnings, "a_b.tres: is already there")
	_importer.overwrites = true
	check_eq([_importer.run(), _importer.written.size()], [OK, 3])
	_importer.source_dir = _importer.output_dir
	check_eq(_importer.run(), ERR_DOES_NOT_EXIST)


func _define(script: Script, values: Dictionary) -> Resource:
	var definition: Resource = script.new()
	for key: String in values:
		definition.set(key, values[key])
	return definition


## Imports the definitions, reads the result from its files, and builds `entities` with it.
func _play(definitions: Array, entities: String) -> HammeriteMap3D:
	var settings := Settings.new()
	settings.entity_fgd = FgdFile.new()
	settings.entity_fgd.entity_definitions.assign(definitions)
	var path := write_file("game/game.tres", "")
	ResourceSaver.save(settings, path)
	_importer.source_dir = path.get_base_dir()
	_importer.output_dir = path.get_base_dir() + "_imported"
	_importer.sets_default_settings = false
	check_eq(_importer.run(), OK)
	var level := new_map_3d()
	for file in _importer.written:
		var resource := ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
		if resource is HammeriteEntityType:
			HammeriteEntityTypes.register(resource)
			_classnames.append(resource.classname)
		elif resource is HammeriteMapSettings:
			level.settings = resource
	return build_text(world() + entities, level)
