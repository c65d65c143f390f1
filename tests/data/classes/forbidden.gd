class_name DataTestForbidden
extends Resource
## A class that the game has, and never allows.


func _init() -> void:
	Engine.set_meta(&"forbidden_made", Engine.get_meta(&"forbidden_made", 0) + 1)
