extends "res://tests/physics/physics_case.gd"
## `get_surface_at`, given the position and normal that the physics engine reports for a ray.

## An arch over X and Z from 0 to 4, whose crown is at a height of 1.
const ARCH := """{
patchDef2
{
arch
( 3 3 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 64 0 0 1 ) ( 0 128 0 0 2 ) )
( ( 64 0 64 1 0 ) ( 64 64 64 1 1 ) ( 64 128 64 1 2 ) )
( ( 128 0 0 2 0 ) ( 128 64 0 2 1 ) ( 128 128 0 2 2 ) )
)
}
}
"""
const SQUARE := [Vector3.ZERO, Vector3.RIGHT, Vector3(1, 0, 1), Vector3.BACK]

var _map_3d: HammeriteMap3D


func _ready() -> void:
	_map_3d = new_map_3d()


func test_each_tile_of_a_floor_of_several_bodies() -> void:
	var brushes := ""
	for index in 300:
		var corners := SQUARE.map(func(corner: Vector3): return corner + _tile(index))
		brushes += prism(corners, Vector3.DOWN, "tile%d" % (index % 7))
	for collision: String in COLLISIONS:
		await _build(world(brushes), collision)
		var wrong := []
		for index in 300:
			# The middle, and a centimetre from a corner that four tiles share.
			for spot: Vector3 in [Vector3(0.5, 0, 0.5), Vector3(0.01, 0, 0.99)]:
				var surface := _surface_under(_tile(index) + spot)
				var brush: HammeriteBrush = _map_3d.map.entities[0].brushes[index]
				if (
					not surface
					or surface.brush != brush
					or surface.texture != "tile%d" % (index % 7)
				):
					wrong.append([index, spot])
		check_eq(wrong, [], collision)


func test_each_face_of_a_hull() -> void:
	var slope := [Vector3(0, 1, 0), Vector3(2, 2, 0), Vector3(0, 1, 2)]
	for collision: String in COLLISIONS:
		await _build(world(prism(slope, Vector3.DOWN, "slope", "side")), collision)
		var inside := Vector3(0.6, 0.8, 0.6)
		var faces: Array = _map_3d.map.entities[0].brushes[0].faces
		check_eq(faces.size(), 5)
		for face: HammeriteFace in faces:
			var surface := _surface(inside + face.plane.normal * 5, inside)
			check_eq(surface.face if surface else null, face, collision)
		# Just under an edge, grazing the slope just over it, and straight down beside it.
		check_eq(_texture(_surface(Vector3(-3, 0, 0.5), Vector3(1, 1.3, 0.5))), "side", collision)
		check_eq(_texture(_surface(Vector3(-3, 1, 0.5), Vector3(1, 1.4, 0.5))), "slope", collision)
		check_eq(_texture(_surface_under(Vector3(0.01, 0, 1))), "slope", collision)


func test_a_patch_from_both_sides_and_the_floor_under_it() -> void:
	var ground := box(Vector3(0, 0, -32), Vector3(128, 128, 0), "ground")
	for collision: String in COLLISIONS:
		await _build(world(ground + ARCH), collision)
		var patch: HammeritePatch = _map_3d.map.entities[0].patches[0]
		for z: float in [0.3, 1.1, 2.0, 3.4]:
			var beneath := Vector3(1.3, 0.1, z)
			for surface in [_surface_under(beneath), _surface(beneath, beneath + Vector3.UP * 2)]:
				check_eq(_texture(surface), "arch", collision)
				check(surface and surface.patch == patch and not surface.brush, collision)
			check_eq(_texture(_surface(beneath, beneath + Vector3.DOWN)), "ground", collision)


func test_a_displacement() -> void:
	for collision: String in COLLISIONS:
		_map_3d.settings.collision = COLLISIONS[collision]
		check_eq(_map_3d.load_map(CASES + "vmf_displacement.vmf"), OK, _map_3d.error)
		await physics_frames()
		# Each is raised well over the brush's own face.
		for spot: Vector3 in [Vector3(1.8, 0, 0.3), Vector3(1.1, 0, 2.1), Vector3(1.7, 0, 3.8)]:
			check(ray_down(spot.x - 0.5, spot.z - 0.5).position.y > 0.7, collision)
			check_eq(_texture(_surface_under(spot)), "NATURE/SOIL", collision)


func test_a_brush_entity_that_has_moved_and_turned() -> void:
	var ground := box(Vector3(-256, -256, -64), Vector3(256, 256, -32), "ground")
	var door := entity_text("func_door", {}, prism(SQUARE, Vector3.DOWN, "lid", "side"))
	for collision: String in COLLISIONS:
		await _build(world(ground) + door, collision)
		var entity: HammeriteEntity = _map_3d.map.entities[1]
		var origin := Vector3(5, 2, -3)
		var turn := Basis(Vector3.BACK, PI / 2)
		_map_3d.get_entity_node(entity).global_transform = Transform3D(turn, origin)
		await physics_frames(3)
		var lid := _surface(origin + Vector3.LEFT * 3, origin)
		check_eq(_texture(lid), "lid", collision)
		check(lid and lid.entity == entity, collision)
		check_eq(_texture(_surface_under(origin)), "side", collision)
		check_eq(_texture(_surface_under(Vector3(0.5, 0, 0.5))), "ground", collision)
		check_eq(_map_3d.get_surface_at(Vector3(0.5, 0, 0.5), Vector3.UP), null, "where it was")


func _build(text: String, collision: String) -> void:
	_map_3d.settings.collision = COLLISIONS[collision]
	build_text(text, _map_3d)
	await physics_frames()


func _surface(from: Vector3, to: Vector3) -> HammeriteSurface:
	var hit := ray(from, to)
	return _map_3d.get_surface_at(hit.position, hit.normal) if hit else null


func _surface_under(spot: Vector3) -> HammeriteSurface:
	return _surface(Vector3(spot.x, 9, spot.z), Vector3(spot.x, -9, spot.z))


static func _texture(surface: HammeriteSurface) -> String:
	return surface.texture if surface else ""


static func _tile(index: int) -> Vector3:
	return Vector3(index % 20, 0, floori(index / 20.0))
