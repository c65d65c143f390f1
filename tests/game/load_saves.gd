extends SceneTree
## Loads a file of saves in a fresh process, and replaces it with the count of enemies after each.


func _initialize() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var counts := []
	await process_frame
	for state: Dictionary in bytes_to_var(FileAccess.get_file_as_bytes(path)):
		var level := HammeriteMap3D.new()
		root.add_child(level)
		level.load_map(state.map)
		level.load_state(state)
		counts.append(level.find_children("*", "CharacterBody3D", true, false).size())
		level.free()
	FileAccess.open(path, FileAccess.WRITE).store_buffer(var_to_bytes(counts))
	quit()
