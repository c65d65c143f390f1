extends SubViewport
## Takes pictures of scenes. It shows only copies of their meshes, so that none of a scene's nodes
## enters the tree.

## The direction from a model to the camera.
const VIEW_DIRECTION := Vector3(0.55, 0.45, 0.7)
const BACKGROUND := Color(0.24, 0.25, 0.29)
## A scene with one of these is a level or a game, and would be built inside itself.
const LEVEL_CLASSES: Array[String] = ["HammeriteMap3D", "HammeriteEditor"]

## The bounding box of the meshes that it shows.
var bounds := AABB()

var _camera := Camera3D.new()
var _meshes := Node3D.new()


func _init() -> void:
	own_world_3d = true
	render_target_update_mode = UPDATE_DISABLED
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.environment.background_color = BACKGROUND
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color.GRAY
	_camera.basis = Basis.looking_at(-VIEW_DIRECTION)
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(Vector3(-0.3, -1.0, -0.6))
	for node: Node in [_camera, sun, _meshes]:
		add_child(node)


## Returns whether the scene at [param path] is one that can be placed in a level.
func show_scene(path: String) -> bool:
	for mesh in _meshes.get_children():
		mesh.free()
	var scene := load(path) as PackedScene
	var root := scene.instantiate() if scene and scene.can_instantiate() else null
	var is_placeable := root is Node3D and _copy_meshes(root, Transform3D.IDENTITY)
	if root:
		root.free()
	bounds = HammeritePropModel.bounds_of(_meshes)
	return is_placeable


## Returns null if the scene has no mesh, or nothing is being drawn.
func take_picture() -> Texture2D:
	if not bounds.has_surface() or DisplayServer.get_name() == "headless":
		return null
	var diameter := bounds.size.length()
	_camera.set_orthogonal(diameter, diameter * 0.1, diameter * 2)
	_camera.position = bounds.get_center() + VIEW_DIRECTION.normalized() * diameter
	# The renderer learns of the new transforms only at the end of this frame.
	await get_tree().process_frame
	render_target_update_mode = UPDATE_ONCE
	await RenderingServer.frame_post_draw
	return ImageTexture.create_from_image(get_texture().get_image())


## Returns false if there is a level under [param node].
func _copy_meshes(node: Node, parent_transform: Transform3D) -> bool:
	var transform := (
		parent_transform * (node as Node3D).transform if node is Node3D else parent_transform
	)
	var original := node as MeshInstance3D
	if original and original.visible:
		var copy := MeshInstance3D.new()
		copy.mesh = original.mesh
		copy.transform = transform
		for surface in copy.get_surface_override_material_count():
			copy.set_surface_override_material(surface, original.get_active_material(surface))
		_meshes.add_child(copy)
	return (
		not LEVEL_CLASSES.any(node.is_class)
		and node.get_children().all(_copy_meshes.bind(transform))
	)
