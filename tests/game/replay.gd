extends SceneTree
## Loads saves in a fresh process, and writes down how each goes on. Its argument is a file of jobs.


func _initialize() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var results := []
	await process_frame
	for job: Dictionary in bytes_to_var(FileAccess.get_file_as_bytes(path)):
		var run: Node = load("res://tests/game/run.gd").new()
		root.add_child(run)
		await physics_frame
		run.begin(job.map, 0)
		for save: Dictionary in job.saves:
			var code: int = run.map_3d.load_state(save)
			results.append(await run.record(job.frames) if code == OK else [])
		run.free()
	FileAccess.open(path, FileAccess.WRITE).store_buffer(var_to_bytes(results))
	# The mixer lets go of a stopped sound in real time, and Godot would report it as leaked.
	OS.delay_msec(300)
	await process_frame
	await process_frame
	quit()
