extends "res://bench/benchmark.gd"
## One bake of the map that the argument names. With a second argument, one small mesh has a normal
## map, which makes all of the light directional.


func _measure() -> void:
	var level := HammeriteMap3D.new()
	level.settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	root.add_child(level)
	if OS.get_cmdline_user_args().size() > 1:
		var prop := MeshInstance3D.new()
		prop.mesh = QuadMesh.new()
		prop.material_override = StandardMaterial3D.new()
		prop.material_override.normal_enabled = true
		prop.material_override.normal_texture = PlaceholderTexture2D.new()
		level.add_child(prop)
	level.load_map(OS.get_cmdline_user_args()[0])
	# As on the peer's command line, whatever the map asks for.
	level.map.entities[0].set_property("_bounce", 1)
	var time := milliseconds(level.bake_lighting)
	if level.has_baked_light():
		report("time", time)
		report("memory", peak_megabytes())
