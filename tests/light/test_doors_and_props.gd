extends "res://tests/light/light_case.gd"
## What moves in a baked level, and the meshes that are not made of brushes.

## It lies between the lamp and the spot.
const HATCH := [Vector3(0, 0, 40), Vector3(128, 128, 48)]


static func _slab() -> MeshInstance3D:
	var slab := MeshInstance3D.new()
	slab.mesh = BoxMesh.new()
	slab.mesh.size = Vector3(3.9, 0.2, 3.9)
	return slab


func _with_hatch(classname: String, keys := {}) -> HammeriteMap3D:
	return baked(lit_room() + entity_text(classname, keys, box(HATCH[0], HATCH[1])))


func test_light_comes_through_a_door_as_it_opens() -> void:
	var open := brightness(baked(lit_room()))
	var map_3d := _with_hatch("func_door", {"travel": "128 0 0", "speed": 128, "wait": -1})
	await frames(2)
	check_eq(brightness(map_3d), 0.0)
	lamp_of(map_3d, 2).open()
	await physics_frames(30)
	var half_open := brightness(map_3d)
	await physics_frames(40)
	check_near(half_open / brightness(map_3d), 0.5, 0.1)
	check(brightness(map_3d) > open / 2)
	check(not map_3d.is_light_out_of_date())
	map_3d.reset_simulation()
	await physics_frames(3)
	check_eq(brightness(map_3d), 0.0)
	lamp_of(map_3d, 2).queue_free()
	await frames(3)
	check(brightness(map_3d) > open / 2)


func test_a_lift_stops_no_light_and_a_door_can_be_told_not_to() -> void:
	for map_3d in [_with_hatch("func_platform"), _with_hatch("func_door", {"_shadow": -1})]:
		await frames(2)
		check(brightness(map_3d) > 0.1)


func test_a_switchable_shadow_goes_with_its_wall() -> void:
	var map_3d := _with_hatch("func_wall", {"_switchableshadow": 1})
	await frames(2)
	check_eq(brightness(map_3d), 0.0)
	lamp_of(map_3d, 2).hide()
	await frames(2)
	check(brightness(map_3d) > 0.1)


func test_an_authors_static_mesh_casts_a_shadow_and_keeps_its_own_mesh() -> void:
	var map_3d := unbaked(lit_room())
	var slab := _slab()
	var mesh := slab.mesh
	slab.position = Vector3(2, 1.4, 2)
	map_3d.add_child(slab)
	map_3d.bake_lighting()
	var shaded := brightness(map_3d)
	check_eq([slab.mesh, map_3d.is_light_out_of_date()], [mesh, false])
	slab.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	map_3d.bake_lighting()
	var open := brightness(map_3d)
	check(shaded < open / 3, str([shaded, open]))
	slab.gi_mode = GeometryInstance3D.GI_MODE_STATIC
	var player := CharacterBody3D.new()
	map_3d.add_child(player)
	slab.reparent(player)
	map_3d.bake_lighting()
	check_eq(brightness(map_3d), open)


func _with_model(keys: Dictionary) -> HammeriteMap3D:
	var slab := _slab()
	var scene := PackedScene.new()
	scene.pack(slab)
	slab.free()
	var map_3d := unbaked(
		lit_room() + entity_text("prop_model", keys.merged({"origin": "64 64 44"}))
	)
	map_3d.map.entities[2].set_property("model", scene)
	map_3d.bake_lighting()
	return map_3d


func test_a_model_casts_a_shadow_that_follows_it() -> void:
	var open := brightness(_with_model({"_shadow": -1}))
	var map_3d := _with_model({})
	check(brightness(map_3d) < open / 3)
	map_3d.map.entities[2].set_property("origin", "64 64 110")
	await relit(map_3d)
	check(brightness(map_3d) > open * 0.8)


func test_a_model_can_collide() -> void:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(2, 3, 2), Vector3(2, -1, 2))
	for collision in 3:
		var map_3d := _with_model({"collision": collision})
		await physics_frames(2)
		var hit := map_3d.get_world_3d().direct_space_state.intersect_ray(ray)
		check_near(hit.position.y, 1.475 if collision else 0.0, 0.01)
		map_3d.free()
