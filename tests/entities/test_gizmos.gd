extends "res://tests/entities/entity_case.gd"


func test_each_shape_is_lines_in_its_place() -> void:
	var one := Vector3.ONE
	for row in [
		["draw_line", [one, one * 2], 1, AABB(one, one)],
		[
			"draw_box",
			[AABB(one, one), Color.RED, Transform3D(Basis(), one)],
			12,
			AABB(one * 2, one)
		],
		["draw_circle", [one, Vector3.UP, 1], 32, AABB(Vector3.UP, Vector3(2, 0, 2))],
		["draw_sphere", [one, 1], 96, AABB(Vector3.ZERO, one * 2)],
		[
			"draw_arrow",
			[one, Vector3(1, 3, 1)],
			5,
			AABB(Vector3(0.9, 1, 0.9), Vector3(0.2, 2, 0.2))
		],
		["draw_cone", [one, Vector3.UP, sqrt(2), PI / 4], 36, AABB(Vector3.UP, Vector3(2, 1, 2))],
	]:
		var gizmos := HammeriteGizmoBuffer.new()
		var mesh := ArrayMesh.new()
		gizmos.callv(row[0], row[1])
		gizmos.fill_mesh(mesh)
		check_eq(gizmos.get_line_count(), row[2], row[0])
		check_near(mesh.get_aabb(), row[3], 0.001, row[0])


func test_what_is_not_finite_is_not_drawn() -> void:
	var gizmos := HammeriteGizmoBuffer.new()
	for bad in [NAN, INF, -1e300]:
		var point: Vector3 = Vector3.ONE * bad
		gizmos.draw_line(point, Vector3.ZERO)
		gizmos.draw_box(AABB(point, point))
		gizmos.draw_circle(Vector3.ZERO, point, bad)
		gizmos.draw_sphere(Vector3.ZERO, bad)
		gizmos.draw_arrow(Vector3.ZERO, point)
		gizmos.draw_cone(Vector3.ZERO, point, bad, bad)
		gizmos.draw_label(point, "x")
	gizmos.fill_mesh(null)
	check_eq([gizmos.get_line_count(), gizmos.get_labels()], [0, []])


func test_the_nearest_labels_are_kept() -> void:
	var gizmos := HammeriteGizmoBuffer.new()
	for index in 10:
		gizmos.draw_label(Vector3.UP * index, str(index))
	check_eq(gizmos.get_labels(Vector3.UP * 7, 1)[0].text, "7")
	for limit in [-5, 0, 3, 1 << 62]:
		check_eq(gizmos.get_labels(Vector3.INF, limit).size(), limit if limit in [0, 3] else 10)


func test_a_view_draws_all_in_one_surface_while_the_editor_is_active() -> void:
	define(BASES[0], "func _draw_editor_gizmos(gizmos): gizmos.draw_box(get_aabb())")
	var map_3d := build_text(world() + entity_text("probe").repeat(1000))
	var view := HammeriteGizmoView3D.new()
	map_3d.add_child(view)
	var lines: MeshInstance3D = view.find_children("*", "MeshInstance3D", false, false)[0]
	for active in [false, true, false]:
		map_3d.editor_active = active
		await frames()
		check_eq(view.gizmos.get_line_count(), 12_000 * int(active))
		check_eq(lines.mesh.get_surface_count(), int(active))
