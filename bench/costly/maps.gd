## Maps that go as near to the default budget as they can, or just past it.

static func write_all(folder: String) -> PackedStringArray:
	var label := {"targetname": "t", "text": "a ".repeat(2040), "start_on": 1}
	var timer := {"interval": 0}
	var maps := {
		"pile_of_doors": _many("func_door", 1000, 0, {}, true),
		"pile_of_triggers": _many("trigger_multiple", 1000, 0, {}, true),
		"pile_of_explosives": _many("prop_physics", 250, 0, {"explosive": 1, "health": 1}),
		"near_explosives":
		(
			_many("prop_physics", 250, 10, {"explosive": 1, "size": "2 2 2", "targetname": "p"})
			+ _entity("logic_timer", {"interval": 0.2, "out.timer": "p,smash"})
		),
		"many_doors": _many("func_door", 1400, 160, {}, true),
		"linked_doors":
		(
			_many("func_door", 50, 8, {"targetname": "d", "spawnflags": 32}, true)
			+ _entity("logic_timer", timer.merged({"out.timer": "d,use"}))
		),
		"meeting_trains":
		(
			_many("func_train", 1400, 160, {"target": "c"}, true)
			+ _entity("path_corner", {"targetname": "c", "target": "e", "origin": "0 0 -999"})
			+ _entity("path_corner", {"targetname": "e", "target": "c", "origin": "0 999 -999"})
		),
		"teleported_props":
		(
			_many("prop_physics", 250, 48, {})
			+ _entity("trigger_teleport", {"target": "t"}, _box(Vector3i.ONE * -64, "w", 2000))
			+ _entity("info_target", {"targetname": "t", "origin": "0 0 -999"})
		),
		"many_timers": _many("logic_timer", 490, 0, timer.merged({"out.timer": "!self,start"})),
		"many_lights": _many("light", 2000, 64, {"style": 1}),
		"many_labels":
		(
			_many("game_text", 39, 0, label)
			+ _entity("logic_timer", timer.merged({"out.timer": "t,toggle"}))
		),
		"wide_wires":
		(
			_many("info_target", 1000, 0, {"targetname": "t"})
			+ _many("logic_timer", 440, 0, timer.merged({"out.timer": "t,nothing"}))
		),
		"many_brushes": _entity("func_group", {}, _boxes(59000, 16)),
		"heap_of_brushes": _entity("func_group", {}, _boxes(59000, 0)),
		"many_patches": _entity("func_group", {}, _patch().repeat(30)),
	}
	var paths := PackedStringArray()
	DirAccess.make_dir_recursive_absolute(folder)
	for title: String in maps:
		paths.append(_write(folder.path_join(title + ".map"), maps[title]))
	paths.append(_write_images(folder, "many_images", 4096, 4))
	paths.append(_write_images(folder, "large_images", 8192, 8))
	return paths


static func _write(path: String, entities: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(_entity("worldspawn", {}) + entities)
	return path


static func _write_images(folder: String, title: String, side: int, count: int) -> String:
	var png := Image.create_empty(side, side, false, Image.FORMAT_RGBA8).save_png_to_buffer()
	var brushes := ""
	for index in count:
		var texture := title + str(index)
		FileAccess.open(folder.path_join(texture + ".png"), FileAccess.WRITE).store_buffer(png)
		brushes += _box(_cell(index) * 64, texture)
	return _write(folder.path_join(title + ".map"), _entity("func_group", {}, brushes))


static func _entity(classname: String, keys: Dictionary, brushes := "") -> String:
	var text := '{\n"classname" "%s"\n' % classname
	for key: String in keys:
		text += '"%s" "%s"\n' % [key, keys[key]]
	return text + brushes + "}\n"


## In a grid whose cells are [param apart] map units wide.
static func _many(
	classname: String, count: int, apart: int, keys: Dictionary, has_brush := false
) -> String:
	var texts := PackedStringArray()
	for index in count:
		var at := _cell(index) * apart
		var origin := {} if has_brush else {"origin": "%d %d %d" % [at.x, at.y, at.z]}
		texts.append(_entity(classname, keys.merged(origin), _box(at) if has_brush else ""))
	return "".join(texts)


static func _cell(index: int) -> Vector3i:
	@warning_ignore("integer_division")
	return Vector3i(index % 32, index / 32 % 32, index / 1024)


static func _boxes(count: int, apart: int) -> String:
	var texts := PackedStringArray()
	for index in count:
		texts.append(_box(_cell(index) * apart))
	return "".join(texts)


static func _box(low: Vector3i, texture := "w", side := 8) -> String:
	var text := "{\n"
	var high := low + Vector3i.ONE * side
	for axis in 3:
		var a := Vector3i.ZERO
		var b := Vector3i.ZERO
		a[(axis + 1) % 3] = 1
		b[(axis + 2) % 3] = 1
		for points: Array in [[low + b, low, low + a], [high + a, high, high + b]]:
			for point: Vector3i in points:
				text += "( %d %d %d ) " % [point.x, point.y, point.z]
			text += texture + " 0 0 0 1 1\n"
	return text + "}\n"


## 8,192 triangles.
static func _patch() -> String:
	var rows := ""
	for row in 3:
		var x := row * 64
		rows += "( ( %d 0 0 0 0 ) ( %d 64 60 0 0 ) ( %d 128 0 0 0 ) )\n" % [x, x, x]
	return "{\npatchDef3\n{\nw\n( 3 3 64 64 0 0 0 )\n(\n%s)\n}\n}\n" % rows
