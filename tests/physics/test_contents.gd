extends "res://tests/map_case.gd"
## What fills a point, what a surface is made of, and ladders.

const MIDDLE := Vector3.ONE / 2


func test_each_texture_has_its_contents() -> void:
	var expected := {
		"wall": &"solid",
		"sky1": &"solid",
		"*water1": &"water",
		"*SLIME0": &"slime",
		"!lava": &"lava",
		"clip": &"air",
		"hint": &"air",
	}
	var brushes := ""
	for index in expected.size():
		brushes += cube(Vector3.RIGHT * index, expected.keys()[index])
	var level := new_map_3d()
	check_eq(level.get_contents_at(MIDDLE), &"air")
	build_text(world(brushes), level)
	level.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(5, 6, 7))
	for index in expected.size():
		var found := level.get_contents_at(level.transform * (Vector3.RIGHT * index + MIDDLE))
		check_eq(found, expected.values()[index], expected.keys()[index])
	check_eq(level.get_contents_at(Vector3(NAN, INF, 0)), &"air")


func test_contents_follow_entities_and_edits() -> void:
	var text := world() + entity_text("func_breakable", {targetname = "crate"}, cube())
	text += entity_text("func_door", {targetname = "tide"}, cube(Vector3.UP * 2, "*water"))
	text += entity_text("func_illusionary", {}, cube(Vector3.UP * 4))
	text += entity_text("trigger_once", {}, cube(Vector3.UP * 4, "*teleport"))
	var level := build_text(text)
	check_eq(level.get_contents_at(MIDDLE + Vector3.UP * 4), &"air")
	level.get_node("tide").position += Vector3.DOWN * 2
	check_eq(level.get_contents_at(MIDDLE + Vector3.UP * 2), &"air")
	check_eq(level.get_contents_at(MIDDLE), &"solid")
	level.get_node("crate").smash()
	check_eq(level.get_contents_at(MIDDLE), &"water")
	level.get_node("tide").free()
	check_eq(level.get_contents_at(MIDDLE), &"air")
	level.map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.ZERO, Vector3.ONE), "*lava"))
	await frames()
	check_eq(level.get_contents_at(MIDDLE), &"lava")


func test_a_type_comes_from_the_material_or_else_from_the_rules() -> void:
	var level := new_map_3d()
	level.settings.texture_dirs = ["res://tests/textures"]
	var rule := HammeriteTextureRule.new()
	rule.patterns = ["*metal*"]
	rule.surface_type = &"metal"
	level.settings.texture_rules.append(rule)
	var expected := {
		"wall": &"", "metal1": &"metal", "{metal": &"metal", "metal_rug": &"cloth", "!a": &"water"
	}
	var brushes := ""
	for index in expected.size():
		brushes += cube(Vector3.RIGHT * index, expected.keys()[index])
	build_text(world(brushes), level)
	for index in expected.size():
		var surface := level.get_surface_at(Vector3(index + 0.5, 1, 0.5), Vector3.UP)
		check_eq(surface.type, expected.values()[index], surface.texture)


func test_ladder_textures_and_func_ladder_make_areas() -> void:
	var text := world(cube(Vector3.ZERO, "common/ladder") + cube(Vector3.RIGHT * 4))
	var level := build_text(text + entity_text("func_ladder", {}, cube(Vector3.RIGHT * 8)))
	await physics_frames(2)
	check(_is_ladder_at(Vector3(1.05, 0.5, 0.5)), "beside the brush")
	check(ray_down(0, 0), "the brush is still solid")
	check_eq(level.get_surface_at(Vector3(1, 0.5, 0.5), Vector3.RIGHT).type, &"ladder")
	check(not _is_ladder_at(Vector3(5.05, 0.5, 0.5)))
	check(_is_ladder_at(Vector3(8.5, 0.5, 0.5)) and not ray_down(8, 0))


func _is_ladder_at(point: Vector3) -> bool:
	var query := PhysicsPointQueryParameters3D.new()
	query.position = point
	query.collide_with_areas = true
	var hits := get_viewport().world_3d.direct_space_state.intersect_point(query)
	return hits.any(func(hit: Dictionary) -> bool: return hit.collider.is_in_group(&"ladder"))
