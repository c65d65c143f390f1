class_name DemoLeakLine
extends MeshInstance3D
## Draws the path by which a map leaks. The line shows through walls.


func _init(points: PackedVector3Array) -> void:
	name = "Leak"
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color.RED
	material.no_depth_test = true
	var line := ImmediateMesh.new()
	line.surface_begin(Mesh.PRIMITIVE_LINE_STRIP, material)
	for point in points:
		line.surface_add_vertex(point)
	line.surface_end()
	mesh = line
