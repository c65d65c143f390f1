@tool
@icon("../icons/gizmo_view_3d.svg")
class_name HammeriteGizmoView3D
extends Node3D
## Shows the gizmos of a map's entities while its [member HammeriteMap3D.editor_active] is on.
##
## Add it anywhere in the same world as the map. All lines are drawn in one call.

const _FONT_SIZE := 14
const _OUTLINE_SIZE := 4

## The level whose gizmos are shown. If this is null, the node's parent is used.
@export var map_3d: HammeriteMap3D
## The most labels that are drawn. Those nearest to the camera are chosen.
@export_range(0, 1000) var label_limit := 128

## The entities that are selected or under the pointer.
var picked: Array[HammeriteEntity] = []
## The gizmos that were drawn in the last frame.
var gizmos := HammeriteGizmoBuffer.new()

var _lines := MeshInstance3D.new()
var _labels := Control.new()


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.disable_fog = true
	_lines.mesh = ArrayMesh.new()
	_lines.material_override = material
	_lines.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_lines.top_level = true
	add_child(_lines, false, INTERNAL_MODE_FRONT)
	_labels.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_labels.draw.connect(_draw_labels)
	add_child(_labels, false, INTERNAL_MODE_FRONT)
	# An editor may pause the game.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	var level := map_3d if is_instance_valid(map_3d) else get_parent() as HammeriteMap3D
	gizmos.clear()
	if level and level.editor_active and level.is_inside_tree() and is_visible_in_tree():
		_lines.global_transform = level.global_transform
		level.draw_editor_gizmos(gizmos, picked)
	gizmos.fill_mesh(_lines.mesh as ArrayMesh)
	_labels.queue_redraw()


func _draw_labels() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return
	var font := _labels.get_theme_default_font()
	for label in gizmos.get_labels(_lines.to_local(camera.global_position), label_limit):
		var point := _lines.to_global(label.position as Vector3)
		if not camera.is_position_in_frustum(point):
			continue
		var text: String = label.text
		var color: Color = label.color
		var width := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE).x
		var start := camera.unproject_position(point) - Vector2(width / 2, 0)
		_labels.draw_string_outline(
			font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE, _OUTLINE_SIZE, Color.BLACK
		)
		_labels.draw_string(font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE, color)
