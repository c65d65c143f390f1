extends "res://tests/render/render_case.gd"
## A room with a lamp over a shelf, and a sealed room beside it.

const EYE := Vector3(3, 1.4, 5.8)
const LIT := Vector3(4.5, 0, 3)
const SHADED := Vector3(1, 0, 3)
## Godot eases a mesh toward the light of its probes.
const EASING_FRAMES := 30
const SHADER := "shader_type spatial; void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); }"


func _baked(more := "") -> HammeriteMap3D:
	write_file("wall.png", png(Vector2i(8, 8), Color.WHITE))
	var brushes := "".join(room(Vector3.ZERO, Vector3(192, 192, 128)))
	brushes += "".join(room(Vector3(0, 224, 0), Vector3(192, 352, 128)))
	brushes += box(Vector3(0, 0, 56), Vector3(192, 88, 64))
	var lamp := {"origin": "96 96 100", "targetname": "lamp", "light_energy": 2, "range": 400}
	var marker := entity_text("info_null", {"origin": "96 288 64"})
	var map_3d := new_map_3d()
	map_3d.settings.light_bounces = 0
	build_text(world(brushes) + entity_text("light", lamp) + marker + more, map_3d)
	check_eq(map_3d.bake_lighting(), OK, map_3d.error)
	return map_3d


static func _lamp(map_3d: HammeriteMap3D) -> Node3D:
	return map_3d.get_entity_node(map_3d.map.entities[1])


func _seen(eye: Vector3, point: Vector3, title: String) -> float:
	return color_at(await picture(eye, point, title), point).g


func test_lit_shadowed_off_and_on_after_loading() -> void:
	var map_3d := _baked()
	var image := await picture(EYE, Vector3(3, 0, 3), "baked-lit")
	var lit := color_at(image, LIT).g
	check(lit > 0.3, str(lit))
	check_near(color_at(image, SHADED).g, 0.0, 0.03)
	_lamp(map_3d).turn_off()
	check_eq(lit_share(await picture(EYE, LIT, "baked-off")), 0.0)
	var path := write_file("saved.hmap", "")
	check_eq(map_3d.save_map(path), OK)
	map_3d.free()
	check_eq(new_map_3d().load_map(path), OK)
	check_near(await _seen(EYE, LIT, "baked-loaded"), lit, 0.05)


func test_a_games_materials_are_lit() -> void:
	var map_3d := _baked()
	var standard := StandardMaterial3D.new()
	standard.albedo_color = Color.GREEN
	var custom := ShaderMaterial.new()
	custom.shader = Shader.new()
	custom.shader.code = SHADER
	for material: Material in [standard, custom]:
		for surface in surfaces(map_3d):
			surface.instance.material_override = material
		var image := await picture(EYE, Vector3(3, 0, 3), "baked-" + material.get_class())
		check(color_at(image, LIT).g > 0.3 and color_at(image, LIT).r < 0.15)
		check_near(color_at(image, SHADED).g, 0.0, 0.03)


func test_probes_light_a_games_mesh_and_a_door() -> void:
	var door := entity_text("func_door", {"targetname": "door"}, cube(Vector3(4, 0, 1)))
	var map_3d := _baked(door)
	for x in [4.5, 7.6]:
		var mesh := MeshInstance3D.new()
		mesh.mesh = BoxMesh.new()
		mesh.mesh.material = StandardMaterial3D.new()
		mesh.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
		mesh.position = Vector3(x, 0.5, 4)
		add_child(mesh)
	var eye := Vector3(4.5, 3, 3)
	var tops := [Vector3(4.5, 1, 4), Vector3(4.5, 1, 1.5)]
	for is_on in [true, false, true]:
		_lamp(map_3d).trigger(is_on)
		await frames(EASING_FRAMES)
		var image := await picture(eye, Vector3(4.5, 1, 2.9), "probes-%s" % is_on)
		for top in tops:
			var seen := color_at(image, top).g
			check(seen > 0.2 if is_on else seen < 0.02, str([is_on, top, seen]))
	check_eq(lit_share(await picture(Vector3(10, 3, 3), Vector3(7.6, 1, 4), "probes-sealed")), 0.0)


## A floor whose normal map leans toward one side, with a switchable lamp on either side of it.
func test_a_normal_map_shows_the_direction_of_each_light() -> void:
	write_file("wall.png", png(Vector2i(8, 8), Color.WHITE))
	write_file("wall_normal.png", png(Vector2i(8, 8), Color(0.75, 0.5, 0.93)))
	var text := world(box(Vector3(-128, -128, -8), Vector3(128, 128, 0)))
	for x in [64, -64]:
		var keys := {"origin": "%d 0 64" % x, "targetname": "lamp", "light_energy": 1.5}
		text += entity_text("light", keys)
	var map_3d := build_text(text)
	var seen := []
	for is_baked in [false, true]:
		if is_baked:
			map_3d.bake_lighting()
		for on in [1, 2]:
			for index in [1, 2]:
				map_3d.get_entity_node(map_3d.map.entities[index]).trigger(index == on)
			seen.append(
				await _seen(Vector3(0.5, 3, 0), Vector3.ZERO, "normals-%s-%d" % [is_baked, on])
			)
	check(seen[0] > seen[1] * 1.3, str(seen))
	check_near(seen[2], seen[0], 0.06)
	check_near(seen[3], seen[1], 0.08)


func test_our_lights_look_the_same_before_and_after_a_bake() -> void:
	write_file("wall.png", png(Vector2i(8, 8), Color.WHITE))
	var floor_text := world(box(Vector3(-128, -128, -8), Vector3(128, 128, 0)))
	var points := [Vector3.ZERO, Vector3(1, 0, 0.2), Vector3(0, 0, -1.6)]
	for case in [["light", 0], ["light_spot", 0], ["light_environment", 0], ["light", 1]]:
		var keys := {"origin": "0 0 80", "angles": "80 0 0", "light_energy": 0.8, "mixed": case[1]}
		var map_3d := build_text(floor_text + entity_text(case[0], keys))
		map_3d.settings.luxel_size = 0.2
		var before := await picture(Vector3(0, 4, 0.1), Vector3.ZERO, "%s%d-real-time" % case)
		map_3d.bake_lighting()
		var after := await picture(Vector3(0, 4, 0.1), Vector3.ZERO, "%s%d-baked" % case)
		check(color_at(before, Vector3.ZERO).g > 0.4)
		for point: Vector3 in points:
			check_near(
				color_at(after, point).g, color_at(before, point).g, 0.05, str([case, point])
			)
		map_3d.free()


func test_a_secret_door_matches_its_wall_and_lets_light_in() -> void:
	write_file("wall.png", png(Vector2i(8, 8), Color.WHITE))
	var brushes := "".join(room(Vector3.ZERO, Vector3(192, 256, 96)))
	brushes += box(Vector3(0, 128, 0), Vector3(64, 144, 96))
	brushes += box(Vector3(128, 128, 0), Vector3(192, 144, 96))
	var text := world(brushes) + entity_text("light", {"origin": "96 40 48", "light_energy": 1})
	var red := {"origin": "96 220 48", "light_energy": 3, "light_color": "255 0 0"}
	var leaf := box(Vector3(64, 128, 0), Vector3(128, 144, 96))
	var door := entity_text("func_door", {"travel": "-56 0 0", "speed": 9000, "wait": -1}, leaf)
	var map_3d := build_text(text + entity_text("light", red) + door)
	map_3d.bake_lighting()
	var eye := Vector3(0.5, 1.5, 3)
	var shut := await picture(eye, Vector3(4, 1, 3), "door-shut")
	var on_door := color_at(shut, Vector3(4, 1.5, 3.9))
	check(on_door.g > 0.3)
	check_near(on_door, color_at(shut, Vector3(4, 1.5, 4.1)), 0.02)
	check_near(color_at(shut, Vector3(3, 0, 3)).r, color_at(shut, Vector3(3, 0, 3)).g, 0.01)
	map_3d.get_entity_node(map_3d.map.entities[3]).open()
	await physics_frames(4)
	var on_floor := color_at(await picture(eye, Vector3(4, 1, 3), "door-open"), Vector3(3, 0, 3))
	check(on_floor.r > on_floor.g + 0.1, str(on_floor))


func test_a_large_static_mesh_has_a_lightmap_until_the_light_is_cleared() -> void:
	var map_3d := _baked()
	var slab := MeshInstance3D.new()
	slab.mesh = BoxMesh.new()
	slab.mesh.size = Vector3(5.6, 0.2, 2)
	slab.position = Vector3(3, 0.3, 3)
	var material := StandardMaterial3D.new()
	material.albedo_color = Color.GREEN
	slab.set_surface_override_material(0, material)
	map_3d.add_child(slab)
	map_3d.bake_lighting()
	var image := await picture(EYE, Vector3(3, 0, 3), "prop")
	var lit := color_at(image, LIT + Vector3.UP * 0.4)
	check(lit.g > 0.3 and lit.r < 0.1, str(lit))
	check_near(color_at(image, SHADED + Vector3.UP * 0.4).g, 0.0, 0.03)
	map_3d.clear_lighting()
	lit = color_at(await picture(EYE, Vector3(3, 0, 3), "prop-cleared"), SHADED + Vector3.UP * 0.4)
	check(lit.g > 0.2 and lit.r < lit.g / 2, str(lit))


func test_an_edit_shows_borrowed_light_at_once_and_then_its_own() -> void:
	var map_3d := _baked()
	map_3d.settings.light_follows_edits = false
	var lit := await _seen(EYE, LIT, "edit-before")
	map_3d.map.entities[0].brushes[-1].translate(Vector3(3.25, 0, 0))
	map_3d.map.entities[0].brushes[-1].translate(Vector3(0, -1.75, -5.5))
	var image := await picture(EYE, Vector3(3, 0, 3), "edit-borrowed")
	check_near(color_at(image, LIT).g, lit, 0.02)
	check_near(color_at(image, SHADED).g, 0.0, 0.03)
	map_3d.settings.light_follows_edits = true
	await map_3d.light_updated
	check(color_at(await picture(EYE, Vector3(3, 0, 3), "edit-relit"), SHADED).g > 0.3)


func test_a_bake_of_version_1_still_lights_the_walls() -> void:
	var map_3d := new_map_3d()
	map_3d.load_map("res://tests/data/version_1/baked.hmap")
	var old := await picture(Vector3(0.4, 2, 0.4), Vector3(3, 0.5, 3), "version-1")
	map_3d.bake_lighting()
	var fresh := await picture(Vector3(0.4, 2, 0.4), Vector3(3, 0.5, 3), "version-1-again")
	check(lit_share(old) > 0.5)
	for point in [Vector3(2.2, 0, 2.2), Vector3(4, 1.2, 2.2), Vector3(2.2, 1.2, 4)]:
		check_near(color_at(old, point), color_at(fresh, point), 0.05)


func test_a_cubemap_reflects_the_light_that_has_followed_an_edit() -> void:
	if RenderingServer.get_rendering_device():
		return skip("with a reflection probe, Godot 4.6 reports leaked textures at exit")
	var map_3d := _baked(entity_text("env_cubemap", {"origin": "96 140 32"}))
	var mirror := MeshInstance3D.new()
	mirror.mesh = SphereMesh.new()
	mirror.mesh.material = StandardMaterial3D.new()
	mirror.mesh.material.metallic = 1.0
	mirror.mesh.material.roughness = 0.2
	mirror.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	mirror.position = Vector3(4.5, 1, 4)
	add_child(mirror)
	var eye := Vector3(4.5, 1.2, 2)
	for color: Color in [Color.RED, Color.GREEN]:
		await picture(eye, mirror.position, "baked-cubemap")
		map_3d.map.entities[1].set_property("light_color", color)
		while map_3d.is_light_out_of_date():
			await frames()
		await frames(20)
		var seen := color_at(await picture(eye, mirror.position, "baked-cubemap"), mirror.position)
		check((seen.r - seen.g) * (color.r - color.g) > 0.1, str(seen))
