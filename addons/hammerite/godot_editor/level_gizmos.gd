@tool
extends EditorNode3DGizmoPlugin
## Draws a level's entities, their links and its leak, and lets a click on its walls select the
## level.

const Picking := preload("picking.gd")

const _PICKED_COLOR := Color(1.0, 0.6, 0.1)
const _LINK_COLOR := Color(0.4, 0.9, 0.5, 0.6)
const _LEAK_COLOR := Color.RED
## In metres.
const _ARROW_LENGTH := 0.75

var picking: Picking

var _material := StandardMaterial3D.new()


class LevelGizmo:
	extends EditorNode3DGizmo

	## Cached, because a gizmo is also redrawn when it is only selected.
	var walls: TriangleMesh

	func refresh() -> void:
		walls = null
		get_node_3d().update_gizmos()


func _init() -> void:
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.vertex_color_use_as_albedo = true
	_material.vertex_color_is_srgb = true
	_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_material.disable_fog = true


func _get_gizmo_name() -> String:
	return "HammeriteMap3D"


func _create_gizmo(node: Node3D) -> EditorNode3DGizmo:
	if node is not HammeriteMap3D:
		return null
	var gizmo := LevelGizmo.new()
	# These signals are emitted by each build, and by clear().
	node.child_order_changed.connect(gizmo.refresh)
	(node as HammeriteMap3D).built.connect(gizmo.refresh)
	return gizmo


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var level := gizmo.get_node_3d() as HammeriteMap3D
	if level.map == null:
		return
	var lines := ArrayMesh.new()
	draw(level, picking.get_picked(level)).fill_mesh(lines)
	if lines.get_surface_count() > 0:
		gizmo.add_mesh(lines, _material)
	var level_gizmo := gizmo as LevelGizmo
	if level_gizmo.walls == null:
		level_gizmo.walls = _walls_of(level)
	if level_gizmo.walls:
		gizmo.add_collision_triangles(level_gizmo.walls)


static func draw(level: HammeriteMap3D, picked: HammeriteEntity = null) -> HammeriteGizmoBuffer:
	var buffer := HammeriteGizmoBuffer.new()
	level.draw_editor_gizmos(buffer, [picked] if picked else [])
	if picked and picked != level.map.entities[0]:
		buffer.draw_box(picked.get_aabb().grow(0.05), _PICKED_COLOR)
	for entity: HammeriteEntity in level.map.entities.slice(1):
		var node := level.get_entity_node(entity)
		if node == null:
			continue
		# In the Godot editor, only a @tool script can draw its own gizmos.
		if node.get_script() == null or not node.has_method(&"_draw_editor_gizmos"):
			_draw_outline(buffer, entity, node)
		_draw_links(buffer, level, entity)
	var leak := level.get_leak_path()
	for index in range(1, leak.size()):
		buffer.draw_line(leak[index - 1], leak[index], _LEAK_COLOR)
	return buffer


static func _draw_outline(
	buffer: HammeriteGizmoBuffer, entity: HammeriteEntity, node: Node3D
) -> void:
	var type := entity.get_type()
	var color := type.color if type else Color.GRAY
	if entity.get_brush_count() == 0 and entity.patches.is_empty():
		buffer.draw_box(entity.get_aabb(), color)
		if type and type.turns:
			buffer.draw_arrow(node.position, node.position - entity.facing.z * _ARROW_LENGTH, color)
	elif node.get(&"mesh_instance") == null:
		for brush: HammeriteBrush in entity.brushes:
			for face: HammeriteFace in brush.faces:
				var corners := face.vertices
				for index in corners.size():
					buffer.draw_line(corners[index - 1], corners[index], color)


static func _draw_links(
	buffer: HammeriteGizmoBuffer, level: HammeriteMap3D, entity: HammeriteEntity
) -> void:
	var targets := {entity.get_property_text(&"target"): true}
	for connection: HammeriteConnection in entity.connections:
		targets[connection.target] = true
	for target: String in targets:
		if target.is_empty():
			continue
		for receiver: Node in level.find_entity_nodes(target):
			var other := receiver.get(&"entity") as HammeriteEntity
			if other and other != entity:
				var from := entity.get_aabb().get_center()
				buffer.draw_arrow(from, other.get_aabb().get_center(), _LINK_COLOR)


static func _walls_of(level: HammeriteMap3D) -> TriangleMesh:
	var corners := PackedVector3Array()
	var to_level := level.global_transform.affine_inverse()
	for instance: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		if (
			instance.mesh
			and instance.owner != EditorInterface.get_edited_scene_root()
			and instance.is_visible_in_tree()
		):
			corners.append_array(to_level * instance.global_transform * instance.mesh.get_faces())
	if corners.is_empty():
		return null
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh.generate_triangle_mesh()
