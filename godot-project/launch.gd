extends Label
## Starts the game, or says that the addon is missing. It names none of the addon's classes, so that
## it compiles in a fresh clone.


func _ready() -> void:
	if ClassDB.class_exists(&"HammeriteMap3D"):
		get_tree().change_scene_to_file.call_deferred("res://main.tscn")
		hide()
	else:
		printerr(text)
		if DisplayServer.get_name() == "headless":
			get_tree().quit(1)
