extends "res://bench/benchmark.gd"
## The open in-game editor: an edit and a pick against a build, and the gizmos that it asks for.

const EDITS := 40
const PICKS := 400
const QUIET_COUNT := 5000
const QUIET_SCRIPT := """extends HammeritePointEntityNode3D
static var asked := 0
func _draws_editor_gizmos_only_when_picked(): return true
func _draw_editor_gizmos(_gizmos): asked += 1
"""

var _level := HammeriteMap3D.new()
var _editor := HammeriteEditor.new()


func _measure() -> void:
	HammeriteEntityTypes.get_types()
	OS.low_processor_usage_mode_sleep_usec = 1
	root.size = Vector2i(1280, 720)
	_editor.map_3d = _level
	_editor.autosave_seconds = 0
	root.add_child(_level)
	root.add_child(_editor)
	if corpus():
		_level.map = HammeriteMapFile.read(corpus().path_join("maps/valve220/lq_e1m1.map")).resource
		var full := milliseconds(_level.build)
		report("lq_e1m1, build(), ms", full)
		report("Opening the editor for the first time, ms", milliseconds(_editor.open))
		_editor.find_child("Views", true, false).toggle_layout()
		await _edits(full)
		await _drags(full)
		_picks(full)
	await _scaling()
	await _gizmos()


## Returns the sorted milliseconds from each command to the end of the frame that has brought the
## level and the screen up to date.
func _time_moves(objects: Array) -> Array:
	var times := []
	for number in EDITS:
		_editor.select([objects[number * objects.size() / EDITS]])
		await process_frame
		await process_frame
		var began := Time.get_ticks_usec()
		if not _editor.move_selection(Vector3(0.5, 0.25, 0)):
			push_error(_editor.error)
		await process_frame
		times.append((Time.get_ticks_usec() - began) / 1e3)
	times.sort()
	return times


func _edits(full: float) -> void:
	var times := await _time_moves(_level.map.entities[0].brushes)
	report("Moving a brush, median ms", times[EDITS / 2])
	report("The median edit over a build", times[EDITS / 2] / full, {"at_most": 0.05})
	report("The slowest of %d edits over a build" % EDITS, times[-1] / full)


## Each step of a drag takes the former one back, and then applies its own.
func _drags(full: float) -> void:
	var brushes := _level.map.entities[0].brushes
	var commands := {
		"move":
		func(_brush, by): return _editor.preview_transform(Transform3D(Basis(), Vector3.UP * by)),
		"extrusion": func(brush, by): return _editor.extrude_faces([brush.faces[0]], by),
		"texture": func(_brush, by): return _editor.shift_texture(Vector2(by * 32, 0)),
	}
	var state: HammeriteEditorState = _editor.get_workspace().state
	for what: String in commands:
		var times := []
		for number in EDITS:
			var brush := brushes[number * brushes.size() / EDITS]
			_editor.select([brush])
			var apply := func(by: float) -> bool: return commands[what].call(brush, by)
			var drag := HammeriteEditorDrag.new(
				state, what, func(event): return event.position.x, apply
			)
			for step in 2:
				var event := InputEventMouseMotion.new()
				event.position.x = 0.25 * (step + 1)
				await process_frame
				var began := Time.get_ticks_usec()
				drag.move(event)
				await process_frame
				if step:
					times.append((Time.get_ticks_usec() - began) / 1e3)
			drag.end(false)
		times.sort()
		report("A step of a dragged %s, median ms" % what, times[EDITS / 2])
		report("That %s step over a build" % what, times[EDITS / 2] / full, {"at_most": 0.05})


## The same moves in two maps that have the same world, and of which one has ten times the entities.
func _scaling() -> void:
	var medians := {"a brush": [], "an entity": []}
	for count: int in [1000, 10_000]:
		_editor.close()
		_level.map = _crowded_map(count)
		_level.build()
		_editor.open()
		var objects := [_level.map.entities[0].brushes, _level.map.entities.slice(1)]
		for what: String in medians:
			var times := await _time_moves(objects.pop_front())
			medians[what].append(times[EDITS / 2])
			report("Moving %s among %d entities, median ms" % [what, count], times[EDITS / 2])
	for what: String in medians:
		var ratio: float = medians[what][1] / medians[what][0]
		report("Moving %s, ten times the entities over one time" % what, ratio, {"at_most": 2})
	_editor.new_map()


## Stock entities, each with a name. Every relay is wired to a light, and every door has a brush.
func _crowded_map(count: int) -> HammeriteMap:
	const CLASSNAMES := ["light", "logic_relay", "info_target", "info_target", "func_door"]
	var map := HammeriteMap.new()
	for index in 400:
		var tile := AABB(Vector3(index % 20 * 10, -1, index / 20 * 10), Vector3(10, 1, 10))
		map.entities[0].add_brush(HammeriteBrush.box(tile, "floor"))
	for index in count:
		var entity := HammeriteEntity.new()
		var position := Vector3(index % 100 * 2, 1, index / 100 * 2)
		entity.classname = CLASSNAMES[index % CLASSNAMES.size()]
		entity.set_property("targetname", "entity_%d" % index)
		if entity.classname == "func_door":
			entity.add_brush(HammeriteBrush.box(AABB(position, Vector3.ONE), "door"))
		else:
			entity.set_property("origin", position)
		if entity.classname == "logic_relay":
			var connection := HammeriteConnection.new()
			connection.output = "OnTrigger"
			connection.target = "entity_%d" % (index - 1)
			connection.input = "Toggle"
			entity.add_connection(connection)
		map.add_entity(entity)
	return map


func _picks(full: float) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var entities := _level.map.entities
	var times := []
	for _number in PICKS:
		var eye := (
			entities[random.randi_range(1, entities.size() - 1)].get_aabb().end + Vector3.ONE / 8
		)
		var direction := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()
		times.append(milliseconds(_editor.pick.bind(eye, direction)))
	times.sort()
	report("A pick, median ms", times[PICKS / 2])
	report("The median pick over a build", times[PICKS / 2] / full, {"at_most": 0.01})
	report("The slowest of %d picks over a build" % PICKS, times[-1] / full)


func _gizmos() -> void:
	var script := GDScript.new()
	script.source_code = QUIET_SCRIPT
	script.reload()
	var type := HammeriteEntityType.from_script(script)
	type.classname = "quiet"
	HammeriteEntityTypes.register(type)
	_editor.open()
	var line := '{\n"classname" "quiet"\n"origin" "%d 0 0"\n}\n'
	_editor.paste("".join(range(QUIET_COUNT).map(func(at: int) -> String: return line % at)))
	var counts := []
	for selection: Array in [[], [_level.map.entities[-1]]]:
		_editor.select(selection)
		script.asked = 0
		for _frame in 10:
			await process_frame
		counts.append(script.asked)
	report(
		"Calls in 10 frames to %d entities that draw only when picked, none selected" % QUIET_COUNT,
		counts[0],
		{"at_most": 0}
	)
	report("With one selected", counts[1], {"at_least": 10, "at_most": 10})
	HammeriteEntityTypes.unregister("quiet")
