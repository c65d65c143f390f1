extends Node
## Says that the addon is missing. It names none of the addon's classes, so that it compiles in a
## fresh clone.

const MESSAGE := """The Hammerite addon is not in this project yet.

Run `cargo xtask demo` once, or unzip a Hammerite package into this folder.
Then open the project again."""


## This runs before Godot fails to load the main scene.
func _init() -> void:
	if not ClassDB.class_exists(&"HammeriteMap3D"):
		printerr(MESSAGE)
		if DisplayServer.get_name() != "headless":
			OS.alert(MESSAGE, "Hammerite demo")
