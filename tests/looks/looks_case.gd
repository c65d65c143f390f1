extends "res://tests/light/light_case.gd"
## What tests of looks share.

const HALF_LIFE := {"_game_rules": "halflife"}
const SOURCE := {"_game_rules": "source"}


static func named(map_3d: HammeriteMap3D, title: String) -> Node3D:
	return map_3d.find_entity_nodes(title)[0]


## The material of the first surface that is drawn under `root`, or null.
static func material_of(root: Node, texture := "") -> Material:
	for mesh: MeshInstance3D in live_nodes(root, "MeshInstance3D"):
		for index in mesh.mesh.get_surface_count() if mesh.is_visible_in_tree() else 0:
			if texture.is_empty() or mesh.mesh.surface_get_name(index) == texture:
				return mesh.get_active_material(index)
	return null


static func opacity_of(root: Node) -> float:
	var material := material_of(root) as BaseMaterial3D
	return material.albedo_color.a if material else 0.0


static func color_of(texture: Texture2D) -> Color:
	var still := (
		texture.get_frame_texture(0) as Texture2D if texture is AnimatedTexture else texture
	)
	return still.get_image().get_pixel(0, 0)
