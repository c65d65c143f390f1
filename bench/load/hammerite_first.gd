extends "res://bench/load/timing.gd"
## Hammerite with its default settings, compiling each stock entity as the map first names it.


func _make_builder() -> Node3D:
	return HammeriteMap3D.new()


func _build(builder: Node3D, path: String) -> void:
	var map_3d := builder as HammeriteMap3D
	if map_3d.load_map(path) != OK:
		push_error(map_3d.error)


func _stages(builder: Node3D) -> Dictionary:
	return (builder as HammeriteMap3D).get_build_times()
