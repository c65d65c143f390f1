extends "res://tests/entities/entity_case.gd"
## What a classname stands for, and its FGD text.


func test_a_classname_matches_without_case_or_underscores() -> void:
	for classname in ["probe_lamp", "ProbeLamp", "PROBE__LAMP", "probelamp"]:
		check(build_one(classname) is ProbeLamp, classname)
	check_eq(HammeriteEntityTypes.get_type("ProbeLamp").classname, "probe_lamp")


func test_a_class_that_extends_no_base_is_never_made() -> void:
	HammeriteEntityTypes.refresh()
	for classname in ["ProbeNonEntity", "ProbeGlow", "Camera3D", "HammeriteMap3D"]:
		var node := build_one(classname, {"components": "probe.non_entity ProbeNonEntity"})
		check_eq([node.get_class(), node.get_script()], [BASES[0], null], classname)
		check_eq([node.get_child_count(), node.entity.get_type()], [0, null])
	check(not Engine.has_meta("probe_non_entity"))
	expect_error("needs a script that extends one of the entity bases")
	check_eq(HammeriteEntityType.from_script(ProbeNonEntity), null)


func test_a_type_inherits() -> void:
	var node := build_one("probe_floodlight", {"reach": "32", "scale": "2"})
	check_eq([node.energy, node.weight, node.reach, node.scale], [9.0, 40, 1.0, Vector3.ONE * 2])
	var type: HammeriteEntityType = node.entity.get_type()
	check_eq(type.base_type, HammeriteEntityTypes.get_type("probe_lamp"))
	check_eq([type.get_property_keys()[1], type.get_property_keys()[-1]], ["energy", "weight"])
	check_eq([type.get_inputs(), type.get_outputs()], [["ignite"], ["lit"]])
	check_eq(type.base_type.get_default(&"energy"), 1.5)


func test_a_type_describes_its_properties() -> void:
	var type := HammeriteEntityTypes.get_type("probe_lamp")
	check(type in HammeriteEntityTypes.get_types())
	var marks := ["reach", "goal", "heading", "friend", "target", "energy"].map(
		func(key): return type.get_property_info(key).mark
	)
	check_eq(marks, ["length", "position", "direction", "target", "target", ""])
	check_eq(type.get_property_info(&"energy").help, 'How "bright" it is.')
	check_eq(type.get_property_info(&"position").variable, "height")
	check_eq(type.get_property_info(&"private"), {})


func test_a_type_made_in_code() -> void:
	var type := register("probe_zone", HammeriteEntityType.new())
	type.node_class = &"HammeriteBrushEntityArea3D"
	type.node_groups = ["probe_zones"]
	type.node_name_key = "label"
	type.add_property(&"push", 1.0)
	type.mark_length(&"push")
	var node := build_one("probe_zone", {"push": "64", "label": "Wind"}, cube())
	check(node is HammeriteBrushEntityArea3D and node.is_in_group("probe_zones"))
	check_eq(
		[node.entity.get_property(&"push"), node.name, node.mesh_instance], [2.0, "Wind", null]
	)


func test_a_registered_type_wins_until_it_is_unregistered() -> void:
	var type := register("probe_lamp", HammeriteEntityTypes.get_type("probe_lamp").derive(""))
	type.set_default(&"count", 8)
	check_eq(build_one("probe_lamp").count, 8)
	HammeriteEntityTypes.unregister("probe_lamp")
	check_eq(build_one("probe_lamp").count, 3)


func test_an_abstract_type_cannot_be_named() -> void:
	define(BASES[0]).is_abstract = true
	check_eq(build_probe(BASES[0]).get_script(), null)


func test_a_script_that_needs_arguments_is_reported() -> void:
	define(BASES[0], "func _init(_size): pass")
	check_has(build_probe(BASES[0]).get_map_3d().warnings, "an _init() that needs arguments")


func test_a_scene_whose_root_is_an_entity() -> void:
	register("probe", HammeriteEntityTypes.register_scene("probe", load(PROBES + "lamp.tscn")))
	var node := build_one("probe", {"reach": "96"})
	check(node is ProbeLamp and node.has_node("Bulb"))
	check_eq([node.energy, node.reach], [7.0, 3.0])


func test_any_other_scene_is_an_entity_too() -> void:
	register("probe", HammeriteEntityType.from_scene(load(PROBES + "crate.tscn")))
	var crate := build_one("probe", {"origin": "0 0 32", "angle": "90"})
	check_eq([crate.loot, crate.global_position], ["gem", Vector3.UP])
	check_near(-crate.global_basis.z, Vector3.RIGHT)
	crate.get_parent().map.entities[1].set_property(&"loot", "key")
	check_eq(crate.loot, "key")


func test_fgd_text() -> void:
	define(BRUSH_BASES[0]).add_component(&"probe.glow")
	register("probe_secret", HammeriteEntityType.new()).in_fgd = false
	var text := HammeriteEntityTypes.get_fgd_text()
	for part in [
		"@PointClass base(HammeriteNamed) color(255 200 0) size(-16 -8 0, 16 8 64) model(",
		'{ "path": "models/lamp.glb", "scale": "-32 -32 32" }) = probe_lamp : "A \'lamp\' for tests."',
		'\tout.lit(string) : "Output: lit"',
		'\tenergy(float) : "Energy" : "1.5" : "How \'bright\' it is."\n',
		'\tcount(integer) : "Count" : 3\n',
		'\ttint(color255) : "Tint" : "255 255 255"\n',
		'\tstyle(choices) : "Style" : 0 =\n\t[\n\t\t0 : "Steady"\n\t\t4 : "Slow Pulse"\n\t]\n',
		'\tspawnflags(flags) =\n\t[\n\t\t1 : "Starts Off" : 0\n\t\t2 : "Silent" : 1\n',
		'\tfriend(target_destination) : "Friend"\n',
		'\treach(float) : "Reach" : "64"\n',
		'\tangles(string) : "Pitch Yaw Roll" : "0 0 0"\n',
		'= probe_floodlight : "Say \'hello\'] @include"\n[\n\tenergy(float) : "Energy" : "9"',
		'@SolidClass base(HammeriteNamed) color(204 204 204) = probe\n[\n\tglow(float) : "Glow"',
	]:
		check_has(text, part)
	var base_at := text.find("@BaseClass base(HammeriteNamed) = ProbeLampBase")
	check(base_at >= 0 and base_at < text.find("@PointClass base(ProbeLampBase)"))
	check(not text.contains("probe_secret") and not text.contains("\toutput "))
	check_has(HammeriteEntityTypes.get_fgd_text(null, true), "ignite(void)\n\toutput lit(void)\n")


func test_a_definition_may_call_back_and_await() -> void:
	var body := """
@export var speed := 1.0
static func _define_type(type):
	type.get_default(&"speed")
	HammeriteEntityTypes.refresh()
	HammeriteEntityTypes.get_fgd_text()
	type.mark_length(&"speed")
	await Engine.get_main_loop().process_frame
func _init():
	HammeriteEntityTypes.get_fgd_text()"""
	define(BASES[0], body)
	check_eq(build_probe(BASES[0], {"speed": "64"}).speed, 2.0)
	await frames()


func test_a_node_may_give_itself_up_as_it_is_made() -> void:
	define(BRUSH_BASES[0], "func _init(): queue_free()")
	check_eq(build_probe(BRUSH_BASES[0]), null)


func test_options_that_make_no_sense_are_survived() -> void:
	for number in [-7, 99, 1 << 62]:
		var type := define(BRUSH_BASES[0])
		for field in ["collision", "pivot", "cast_shadow", "gi_mode", "render_layers"]:
			type.set(field, number)
		type.collision_margin = NAN
		type.collision_priority = NAN
		type.aabb = AABB(Vector3.INF, Vector3.ONE * NAN)
		type.color = Color(NAN, -1, 1e30)
		type.add_property(&"odd", 1, number, ",:,:x")
		type.add_property(&"bits", 1, PROPERTY_HINT_FLAGS, "a,".repeat(99))
		check_near(drawn_area(build_probe(BRUSH_BASES[0], {"odd": "2", "bits": "a"})), 6)
		check_has(HammeriteEntityTypes.get_fgd_text(), "= probe\n")
