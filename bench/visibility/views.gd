extends "res://bench/benchmark.gd"
## Draws one baked map from each of its places in `vis-views.tsv`, with culling and without.

const SIZE := Vector2i(640, 360)
const UNITS_PER_METER := 32.0
## The cost of culling is the mean of this many frames at each place, while the camera turns.
const FRAMES := 8

var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _rows: Array[PackedStringArray] = []
var _began := 0
var _spent := 0


func _measure() -> void:
	var map_file := OS.get_cmdline_user_args()[0]
	for line in FileAccess.get_file_as_string(corpus().path_join("maps/vis-views.tsv")).split("\n"):
		if line.begins_with(map_file):
			_rows.append(line.split("\t"))
	_viewport.size = SIZE
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.add_child(_camera)
	root.add_child(_viewport)
	RenderingServer.frame_pre_draw.connect(func() -> void: _began = Time.get_ticks_usec())
	# Nothing may move between the two pictures of a place.
	Engine.time_scale = 0.0
	var path := _bake(corpus().path_join("maps").path_join(map_file))

	var level := await _load(path, false)
	var build_time := milliseconds(level.build)
	await level.rooms_found
	var culled := await _draw(level, true, FRAMES)
	var whole := await _draw(level, false)
	level.free()
	var differing := 0
	for index in _rows.size():
		differing += _count_differences(culled.images[index], whole.images[index])
	report("build, ms", build_time)
	report("calls with no culling", whole.calls)
	report("triangles with no culling", whole.triangles)
	report("table's textures", _mean(6))
	report("table's triangles", _mean(5))
	for figure: String in ["calls", "triangles", "culling, ms"]:
		report(figure, culled[figure])
	report("pixels that differ", differing)
	_write_materials(path.get_base_dir())
	level = await _load(path, true)
	report("calls with own materials", (await _draw(level, true)).calls)
	report("calls with those and no culling", (await _draw(level, false)).calls)


## Saves the map with its light, in a folder that has an image for each of its textures.
func _bake(map_path: String) -> String:
	var folder := "user://".path_join(map_path.get_file().get_basename())
	DirAccess.make_dir_absolute(folder)
	for file in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))
	var path := folder.path_join("level.map")
	DirAccess.copy_absolute(map_path, path)
	var textures := {}
	for entity in (HammeriteMapFile.read(path).resource as HammeriteMap).entities:
		for brush in entity.brushes:
			for face in brush.faces:
				textures[face.texture.to_lower().replace("*", "#")] = true
	for texture: String in textures:
		var image := Image.create_empty(16, 16, false, Image.FORMAT_RGB8)
		image.fill(Color.from_hsv(texture.hash() % 97 / 97.0, 0.5, 0.8))
		image.fill_rect(Rect2i(0, 0, 8, 8), Color.WHITE)
		image.save_png(folder.path_join(texture + ".png"))
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.load_map(path)
	level.bake_lighting()
	level.save_lighting()
	level.free()
	return path


func _write_materials(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".png"):
			var material := StandardMaterial3D.new()
			material.albedo_color = Color.from_hsv(file.hash() % 97 / 97.0, 0.5, 0.8)
			ResourceSaver.save(material, folder.path_join(file.get_basename() + ".tres"))


func _load(path: String, has_own_materials: bool) -> HammeriteMap3D:
	var level := HammeriteMap3D.new()
	root.add_child(level)
	level.load_map(path)
	level.map.trusted = true
	level.build()
	var material: Material = level.get_node("worldspawn/Mesh").get_active_material(0)
	if material.resource_path.is_empty() == has_own_materials or not level.has_baked_light():
		push_error("the level has the wrong materials, or no baked light")
	await level.rooms_found
	await process_frame
	return level


## The camera comes to each place's direction over `timed_frames`.
func _draw(level: HammeriteMap3D, culls: bool, timed_frames := 0) -> Dictionary:
	var result := {"images": [], "calls": 0.0, "triangles": 0.0, "culling, ms": 0.0}
	level.settings.visibility_culling = culls
	await RenderingServer.frame_post_draw
	var stop := func() -> void: _spent += Time.get_ticks_usec() - _began
	RenderingServer.frame_pre_draw.connect(stop)
	for row in _rows:
		_camera.position = Vector3(float(row[2]), float(row[3]), float(row[1])) / UNITS_PER_METER
		for turn in range(timed_frames, -1, -1):
			_camera.rotation_degrees.y = float(row[4]) + 180 + turn * 2
			_camera.force_update_transform()
			_spent = 0
			await RenderingServer.frame_post_draw
			result["culling, ms"] += (
				_spent / 1e3 / FRAMES / _rows.size() if turn < timed_frames else 0.0
			)
		result.images.append(_viewport.get_texture().get_image())
		result.calls += _count(Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME) / _rows.size()
		result.triangles += _count(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME) / _rows.size()
	RenderingServer.frame_pre_draw.disconnect(stop)
	return result


func _count(info: Viewport.RenderInfo) -> float:
	return _viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, info)


func _mean(column: int) -> float:
	return _rows.reduce(func(sum, row): return sum + float(row[column]), 0.0) / _rows.size()


func _count_differences(first: Image, second: Image) -> int:
	var count := 0
	if first.get_data() != second.get_data():
		for y in SIZE.y:
			for x in SIZE.x:
				count += int(first.get_pixel(x, y) != second.get_pixel(x, y))
	return count
