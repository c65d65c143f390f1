extends SceneTree
## Compiles the scripts named by the user arguments; Godot logs what is wrong with each.


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		load(path)
	print("compiled")
	quit()
