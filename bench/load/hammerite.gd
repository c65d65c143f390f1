extends "res://bench/load/hammerite_first.gd"
## The same with its scripts compiled before the clock starts, as func_godot's are.


func _make_builder() -> Node3D:
	HammeriteEntityTypes.get_types()
	return super()
