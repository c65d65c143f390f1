extends "res://tests/looks/looks_case.gd"
## The meshes of decals. Their shapes are tested in the crate `world`.

const STAIN := {"texture": "stain", "origin": "64 64 0"}


func _ready() -> void:
	write_file("stain.png", png(Vector2i(32, 32)))


static func _meshes(root: Node) -> Array:
	var is_decal := func(mesh: Node3D) -> bool:
		return mesh.get_parent() is MeshInstance3D and mesh.is_visible_in_tree()
	return live_nodes(root, "MeshInstance3D").filter(is_decal)


## The middle of the one decal that shows, to a tenth of a metre.
static func _middle(root: Node) -> Variant:
	var all := _meshes(root)
	if all.size() != 1:
		return all.size()
	return (all[0].global_transform * all[0].get_aabb()).get_center().snappedf(0.1)


static func _decal(keys := {}) -> String:
	return entity_text("infodecal", keys.merged(STAIN))


func test_a_decal_follows_its_keys_and_its_faces() -> void:
	var map_3d := build_text(world(islands()) + _decal({"origin": "96 96 0"}))
	var first: MeshInstance3D = _meshes(map_3d)[0]
	check_near(_middle(map_3d), Vector3(3, 0, 3), 0.001)
	check_near(first.get_aabb().size, Vector3(1, 0, 1), 0.001)
	map_3d.map.entities[0].brushes[5].faces[0].texture = "other"
	await frames()
	check_eq(_meshes(map_3d), [first], "an edit far away leaves it alone")
	map_3d.map.entities[0].brushes[1].faces[0].texture = "other"
	await frames()
	check_near(_middle(map_3d), Vector3(3, 0, 3), 0.001)

	write_file("large.png", png(Vector2i(48, 48)))
	map_3d.map.entities[1].set_property("texture", "large")
	map_3d.map.entities[1].set_property("origin", Vector3(131, 0, 3))
	await frames()
	check_near(_middle(map_3d), Vector3(131, 0, 3), 0.001)
	check_near(_meshes(map_3d)[0].get_aabb().size.x, 1.5, 0.001)
	map_3d.get_entity_node(map_3d.map.entities[1]).queue_free()
	await frames()
	check_eq(_middle(map_3d), 0)


func test_a_decal_moves_and_hides_with_its_entity() -> void:
	var wall := entity_text("func_wall", {"targetname": "wall"}, cube())
	var map_3d := build_text(world() + _decal({"origin": "16 16 32"}) + wall)
	named(map_3d, "wall").position.x += 2
	check_near(_middle(map_3d), Vector3(2.5, 1, 0.5), 0.001)
	named(map_3d, "wall").hide()
	check_eq(_middle(map_3d), 0)


func test_a_named_decal_appears_when_triggered_and_is_saved() -> void:
	var text := world(walls()) + _decal({"targetname": "blood"})
	for input in ["use", "Activate"]:
		var map_3d := build_text(text)
		var before := map_3d.save_state()
		check_eq(_meshes(map_3d).size(), 0)
		map_3d.fire_input("blood", input)
		check_eq(_meshes(map_3d).size(), 1)
		var other := build_text(text)
		check_eq([other.load_state(map_3d.save_state()), _meshes(other).size()], [OK, 1])
		check_eq([other.load_state(before), _meshes(other).size()], [OK, 0])
		map_3d.reset_simulation()
		check_eq(_meshes(map_3d).size(), 0)


func test_a_decal_has_lightmap_uvs_while_there_is_a_bake() -> void:
	var map_3d := baked(lit_room() + _decal())
	var has_uv2 := func() -> Array:
		var has := func(it): return it.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 != 0
		return _meshes(map_3d).map(has)
	check_eq(has_uv2.call(), [true])
	check(not map_3d.is_light_out_of_date())
	map_3d.clear_lighting()
	check_eq(has_uv2.call(), [false])


func test_a_game_can_spawn_a_decal() -> void:
	var map_3d := build_text(world(walls()))
	map_3d.spawn_entity("infodecal", {"texture": "stain", "origin": Vector3(1, 0, 3)})
	await frames()
	check_near(_middle(map_3d), Vector3(1, 0, 3), 0.001)
	check_eq(color_of(_meshes(map_3d)[0].get_active_material(0).albedo_texture), Color.RED)
	map_3d.reset_simulation()
	check_eq(_middle(map_3d), 0)


func test_a_background_load_has_its_decals_when_it_ends() -> void:
	var map_3d := new_map_3d()
	var results := record_results(map_3d)
	map_3d.load_map_async(write_file("level.map", world(walls()) + _decal()))
	await wait_for_results(results)
	check_eq(_meshes(map_3d).size(), 1)


func test_a_plain_copy_of_a_level_has_its_decals() -> void:
	if not OS.has_feature("editor"):
		return skip("an export leaves out the editor's scripts")
	var copier: GDScript = load("res://addons/hammerite/godot_editor/plain_nodes.gd")
	var plain: Node3D = copier.copy_level(build_text(world(walls()) + _decal()))
	add_child(plain)
	check_near(_middle(plain), Vector3(2, 0, 2), 0.001)


func test_decals_keep_to_the_budget() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.max_triangles = 20
	build_text(world(walls()) + _decal().repeat(11), map_3d)
	check_has(map_3d.warnings, "max_triangles")
	check_eq(_meshes(map_3d), [])
	map_3d.settings.max_textures = 1
	expect_error("max_textures")
	check(map_3d.load_map(write_file("level.map", world(walls()) + _decal())) != OK)
	check_has(map_3d.error, "max_textures")


func test_a_missing_texture_is_a_warning() -> void:
	check_has(build_text(world() + _decal({"texture": "lost"})).warnings, '"lost" is missing')


func test_every_overlay_of_the_corpus_finds_its_face() -> void:
	if corpus().is_empty():
		return skip("HAMMERITE_CORPUS is not set")
	var counts := {"bsptool_test2": 2, "Hammerous_course_v01": 16}
	for file: String in counts:
		var map_3d := new_map_3d()
		check_eq(map_3d.load_map(corpus().path_join("maps/vmf/%s.vmf" % file)), OK)
		check_eq(_meshes(map_3d).size(), counts[file], file)
