extends "res://tests/light/light_case.gd"
## A type's default counts wherever its key does, in a game's scripts as in the stock ones.

const WALL := "HammeriteBrushEntityStaticBody3D"


## Returns whether a shelf of this class, between the lamp and the floor, casts a baked shadow.
func _is_shaded(classname: String, keys := {}) -> bool:
	var shelf := box(Vector3(0, 0, 40), Vector3(128, 128, 44))
	var map_3d := baked(lit_room() + entity_text(classname, keys, shelf))
	var light := brightness(map_3d)
	map_3d.free()
	return light < 0.05


func test_defaults_shape_the_mesh() -> void:
	var type := define(WALL)
	type.add_property(&"_phong", true)
	type.add_property(&"_phong_angle", 100.0)
	for keys in [{}, {"_phong": ""}, {"_phong": 0}]:
		var normal: Vector3 = (
			surfaces(build_probe(WALL, keys))[0].arrays[Mesh.ARRAY_NORMAL][0].abs()
		)
		check_eq(normal[normal.max_axis_index()] < 0.9, keys != {"_phong": 0}, str(keys))


func test_defaults_name_turn_and_scale_the_node() -> void:
	var type := define(POINT_BASES[0])
	type.turns = true
	type.sizes = true
	type.add_property(&"angle", 90.0)
	type.add_property(&"scale", 2.0)
	type.add_property(&"targetname", "usual")
	var node := build_probe(POINT_BASES[0])
	var keyed := build_probe(POINT_BASES[0], {"angle": 90, "scale": 2})
	check_near(node.transform, keyed.transform)
	check_near(node.entity.facing.z, keyed.entity.facing.z)
	check_eq([node.name, node.get_map_3d().find_entity_nodes("usual")], ["usual", [node]])
	var turned := build_probe(POINT_BASES[0], {"angles": "0 0 0"})
	check_near(
		turned.entity.facing.z, Vector3.FORWARD, 0.001, "another key for the turn comes first"
	)


func test_each_games_key_for_a_shadow_counts() -> void:
	check(not _is_shaded("func_wall", {"zhlt_lightflags": 1}))
	check(_is_shaded("func_wall", {"zhlt_lightflags": 3}))
	check(_is_shaded("func_brush", {"vrad_brush_cast_shadows": 1}))
	check(_is_shaded("func_geo"))
	check(not _is_shaded("func_geo", {"_shadow": -1}))
	define(WALL).add_property(&"_shadow", 1)
	check(_is_shaded("probe"))


func test_func_geo_occludes() -> void:
	check(build_one("func_geo", {}, box(Vector3.ZERO, Vector3(512, 512, 32))).occluder != null)


func test_a_light_that_extends_the_stock_one_bakes_as_that_does_with_its_own_defaults() -> void:
	var light_of := func(classname: String, keys := {}) -> float:
		var lamp := entity_text(classname, keys.merged({"origin": "64 64 64"}))
		return brightness(baked(world(walls()) + lamp))
	define("HammeriteLight")
	check_eq(light_of.call("probe"), light_of.call("light"))
	define("HammeriteLight").add_property(&"light", 100)
	check_eq(light_of.call("probe"), light_of.call("light", {"light": 100}))
	define("HammeriteLight", "func _init(): light_energy = 3.0")
	check_near(light_of.call("probe"), light_of.call("light", {"light_energy": 3}), 0.05)


func test_what_a_script_says_of_its_own_code_is_not_taken_for_code_that_is_added() -> void:
	var marks := func(type: HammeriteEntityType) -> Array:
		return [type.needs_world_meshes, type.applies_all_defaults, type.always_switchable]
	check_eq(marks.call(define("HammeriteLight")), [false, false, false])
	check_eq(marks.call(define("HammeriteLight", "func _ready(): pass")), [true, true, true])
	check_eq(marks.call(define("HammeriteLight", "func toggle(): pass")), [true, true, true])
	for type in HammeriteEntityTypes.get_types():
		if type.entity_script and type.entity_script.resource_path.begins_with("res://addons/"):
			check(not type.needs_world_meshes, type.classname)
