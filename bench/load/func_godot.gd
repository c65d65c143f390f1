extends "res://bench/load/timing.gd"
## func_godot, with the default settings of the project that it came in.


func _make_builder() -> Node3D:
	return FuncGodotMap.new()


func _build(builder: Node3D, path: String) -> void:
	var map := builder as FuncGodotMap
	map.global_map_file = path
	map.build()
