extends Node3D
## Shows the overlay's lines and tints, in the world of the perspective view or in that of the
## orthogonal views.

const SELECTED_COLOR := Color(1.0, 0.22, 0.18)
const HOVERED_COLOR := Color(0.55, 0.85, 1.0)

var _is_orthogonal: bool
var _wireframes: Array[MeshInstance3D] = []
var _gizmos: Array[MeshInstance3D] = []
var _wire_material: Material
var _gizmo_material := _material(Color.WHITE, false, 1)


func _init(is_orthogonal: bool, meshes: Dictionary[StringName, ArrayMesh]) -> void:
	_is_orthogonal = is_orthogonal
	_wire_material = _material(Color(1, 1, 1, 0.6 if is_orthogonal else 0.75), is_orthogonal, 0)
	_add(meshes[&"wires"], _material(Color.WHITE, true, 1))
	_add(meshes[&"hovered"], _material(HOVERED_COLOR, is_orthogonal, 2))
	_add(meshes[&"selected"], _material(SELECTED_COLOR, is_orthogonal, 4))
	_add(
		meshes[&"selected_faces"],
		_material(Color(SELECTED_COLOR, 0.05 if is_orthogonal else 0.16), is_orthogonal, 1)
	)
	if not is_orthogonal:
		_add(meshes[&"gizmos"], _gizmo_material)
		_add(meshes[&"selected"], _material(Color(SELECTED_COLOR, 0.3), true, 3))


func show_wireframes(meshes: Array[ArrayMesh]) -> void:
	_show(meshes, _wireframes, _wire_material)


func show_gizmos(meshes: Array[ArrayMesh]) -> void:
	_show(meshes, _gizmos, _gizmo_material)


func _show(meshes: Array[ArrayMesh], instances: Array[MeshInstance3D], material: Material) -> void:
	while instances.size() < meshes.size():
		instances.append(_add(null, material))
	for index in instances.size():
		var mesh := meshes[index] if index < meshes.size() else null
		if instances[index].mesh != mesh:
			instances[index].mesh = mesh


func _add(mesh: Mesh, material: Material) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	instance.ignore_occlusion_culling = true
	add_child(instance)
	return instance


static func _material(tint: Color, shows_through: bool, priority: int) -> Material:
	if not shows_through:
		var offset_material := ShaderMaterial.new()
		offset_material.shader = preload("depth_offset.gdshader")
		offset_material.set_shader_parameter(&"tint", tint)
		offset_material.render_priority = priority
		return offset_material
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.albedo_color = tint
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.no_depth_test = true
	material.disable_fog = true
	material.render_priority = priority
	return material
