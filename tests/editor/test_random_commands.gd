extends "editor_case.gd"
## Seeded runs of random commands, many of which are refused.

const RUNS := 8
const COMMANDS := 80

var _random := RandomNumberGenerator.new()


func _any(all: Array) -> Variant:
	return all[_random.randi() % all.size()] if all else null


func _point(reach := 8) -> Vector3:
	var along := func(): return _random.randi_range(-reach, reach) / 2.0
	return Vector3(along.call(), along.call(), along.call())


func _all_brushes() -> Array:
	return level.map.entities.reduce(func(all, entity): return all + entity.brushes, [])


func _select() -> void:
	var objects := _all_brushes() + level.map.entities + level.map.groups
	editor.select(range(_random.randi_range(1, 3)).map(func(_index): return _any(objects)))


func _command() -> Callable:
	var brush: HammeriteBrush = _any(editor.get_selected_brushes())
	var face: HammeriteFace = _any(brush.faces) if brush else null
	var corners := (
		face.vertices.slice(0, _random.randi_range(1, 2)) if face else PackedVector3Array()
	)
	var entity: HammeriteEntity = _any(level.map.entities)
	var space := AABB(_point(), _point(6).abs() + Vector3.ONE / 2)
	var across := Plane(_point().normalized(), selected_box().get_center())
	var commands := [
		editor.create_brush.bind(space, "wall"),
		editor.create_shape.bind(_random.randi() % 7, space, "stone", _random.randi_range(2, 6)),
		editor.move_selection.bind(_point() * _any([1, 40])),
		editor.rotate_selection.bind(_point(1), _any([PI / 2, PI / 12, 1.0])),
		editor.scale_selection.bind(_point(4)),
		editor.flip_selection.bind(_point(1)),
		editor.move_faces.bind([face], _point(3).x),
		editor.move_vertices.bind(corners, _point(2)),
		editor.clip_selection.bind(across, _random.randi() % 3),
		editor.subtract_selection,
		editor.hollow_selection.bind(0.25),
		editor.merge_selection,
		editor.duplicate_selection.bind(_point()),
		func(): return editor.paste(editor.copy_selection(), _point()),
		editor.delete_selection,
		editor.paint_selection.bind(_any(["floor", "clip", "*water", "skip"])),
		editor.shift_texture.bind(Vector2(3, 5)),
		editor.rotate_texture.bind(0.3),
		editor.fit_texture,
		editor.create_entity.bind(_any(["light", "info_target", "monster_army"]), _point()),
		editor.create_brush_entity.bind(_any(["func_door", "func_detail", "trigger_once"])),
		editor.move_selection_to_world,
		editor.set_selection_property.bind(_any(["targetname", "wait"]), _any(["2", "a", null])),
		editor.create_connection.bind(entity, "opened", "a", "toggle"),
		editor.delete_connection.bind(_any(entity.connections)),
		editor.extrude_faces.bind([face], _point(2).x / 2),
		editor.intersect_selection,
		editor.delete_vertices.bind(corners),
		editor.snap_vertices.bind([], 0.75),
		editor.shear_selection.bind(_point(1), _point(2)),
		editor.drop_selection,
		editor.repeat_steps,
		editor.create_patch.bind(_random.randi() % 4, space, "stone", _point(1)),
		editor.convert_faces_to_patches.bind([face]),
		editor.subdivide_patches.bind(_random.randi() % 2),
		editor.create_terrain.bind([face], 2),
		editor.raise_terrain.bind(_point(), 16.0, 0.5),
		editor.blend_terrain.bind(_point(), 16.0, 0.5),
		editor.copy_face_texture.bind(face, brush.faces if brush else []),
		editor.replace_texture.bind("wall", "stone"),
		editor.set_texture_rotation.bind(0.5),
		editor.justify_texture.bind(Vector2(1, 0.5)),
		editor.align_texture_to_edge,
		editor.move_selection_to_entity.bind(entity),
		editor.rename_entities.bind(
			Array([entity], TYPE_OBJECT, &"HammeriteEntity", null), _any(["door", "a", ""])
		),
		editor.select_touching,
		editor.isolate_selection,
		editor.show_all,
		editor.set_class_property.bind("light", _any(["locked", "visible"]), _any([true, false])),
		editor.duplicate_linked.bind(_point()),
		editor.unlink_selection,
		editor.group_selection,
		editor.ungroup_selection,
		editor.create_layer.bind("Layer"),
		editor.move_selection_to_group.bind(_any(level.map.groups)),
		editor.set_objects_property.bind(
			editor.get_selection(), _any(["omit", "visible"]), _any([true, false])
		),
	]
	return _any(commands)


func _check_state(expected: String, what: String) -> void:
	check(document() == expected, what)
	await frames(1)
	check_matches_fresh_build(level, what)
	_check_view(what)


## The editor updates its views incrementally, and must show what a new editor would.
func _check_view(what: String) -> void:
	var fresh := new_editor()
	editor.shows_tool_brushes = _random.randf() < 0.8
	fresh.shows_tool_brushes = editor.shows_tool_brushes
	for with_world in [false, true]:
		check(_lines(editor, with_world) == _lines(fresh, with_world), what + ": the wireframes")
	fresh.free()


func _lines(of: HammeriteEditor, with_world: bool) -> Array:
	var points := []
	for mesh in of.get_wireframes(with_world):
		if mesh.get_surface_count():
			points.append_array(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
	check(not (with_world and points.is_empty() and of.pick_within([])), "no edges are shown")
	points.sort()
	return points


func test_brushes_stay_valid_and_undo_and_redo_give_the_very_same_map() -> void:
	var taken := 0
	for run in RUNS:
		_random.seed = run
		level = new_map_3d()
		level.editor_active = true
		build_text(wired_text(), level)
		editor = new_editor()
		var states := [document()]
		var handles := _all_brushes() + level.map.entities
		for number in COMMANDS:
			if _random.randf() < 0.6:
				_select()
			var command := _command()
			var what := "seed %d, command %d, %s" % [run, number, command.get_method()]
			var is_done: bool = true if command.call() else false
			var now := document()
			if now != states[-1]:
				check(is_done, what + " was refused, and changed the map")
				states.append(now)
			check(_all_brushes().all(func(brush): return brush.is_valid()), what)
			if number % 6 == 5:
				await _check_state(now, what)
			else:
				_check_view(what)
		taken += states.size() - 1
		var last: String = states[-1]
		while editor.undo():
			if document() != states[-1]:
				states.pop_back()
			check(document() == states[-1], "seed %d, undoing %s" % [run, editor.get_redo_title()])
		await _check_state(states[0], "seed %d, all undone" % run)
		check_eq(_all_brushes() + level.map.entities, handles)
		while editor.redo():
			pass
		await _check_state(last, "seed %d, all redone" % run)
		level.free()
	check(taken > RUNS * COMMANDS / 3, "only %d commands were done" % taken)
