extends "res://bench/benchmark.gd"
## Times a builder from a map's path until a ray finds the level's floor.
##
## The arguments are the path, then the ray's start in map units. The builder's node is made before
## the clock starts, so that compiling its scripts does not count.

const UNITS_PER_METER := 32.0
## Metres.
const RAY_LENGTH := 100.0


func _measure() -> void:
	var arguments := OS.get_cmdline_user_args()
	var start := Vector3(float(arguments[2]), float(arguments[3]), float(arguments[1]))
	start /= UNITS_PER_METER
	var ray := PhysicsRayQueryParameters3D.create(start, start + Vector3.DOWN * RAY_LENGTH)
	var builder := _make_builder()
	root.add_child(builder)

	var began := Time.get_ticks_usec()
	_build(builder, arguments[0])
	var built := Time.get_ticks_usec()
	# The signal comes before each step, so a whole step lies between two.
	await physics_frame
	await physics_frame
	var hit := builder.get_world_3d().direct_space_state.intersect_ray(ray)
	var ended := Time.get_ticks_usec()

	if hit.is_empty():
		push_error("no floor under %s in %s" % [start, arguments[0]])
		return
	report("seconds", (ended - began) / 1e6)
	report("floor height", hit.position.y)
	if not is_nan(peak_megabytes()):
		report("peak megabytes", peak_megabytes())
	var stages := _stages(builder)
	for stage: String in stages:
		report("stage " + stage, stages[stage])
	report("stage physics step", (ended - built) / 1e6)


func _make_builder() -> Node3D:
	push_error("a builder's script overrides _make_builder()")
	return null


func _build(_builder: Node3D, _path: String) -> void:
	push_error("a builder's script overrides _build()")


## The seconds of each stage, from a builder that keeps them.
func _stages(_builder: Node3D) -> Dictionary:
	return {}
