extends "res://tests/level/level_case.gd"
## What tests of background loads share. Each node that is made or freed uses up a frame's time
## budget, so that a load pauses at every point where it can.

## This is longer than a load may use of one frame.
const STALL_USEC := 3200
const STALLING := "func _init(): OS.delay_usec(%d)\n" % STALL_USEC

var path := ""
var other_path := ""
## The descriptions of the two maps.
var expected := PackedStringArray()
var other := PackedStringArray()
var stalls := false


func _ready() -> void:
	define("HammeriteBrushEntityStaticBody3D", STALLING)
	var entities := entity_text("probe", {}, cube(Vector3.UP * 3)) + entity_text("odd")
	path = write_file("first.map", world(islands(2)) + entities)
	other_path = write_file("other.map", world(cube()) + entity_text("odd"))
	expected = described(path)
	other = described(other_path)
	get_tree().node_added.connect(_stall)
	get_tree().node_removed.connect(_stall)


func described(file: String) -> PackedStringArray:
	var map_3d := loaded(file)
	var lines := describe(map_3d)
	map_3d.free()
	return lines


func loaded(file: String) -> HammeriteMap3D:
	var map_3d := new_map_3d()
	check_eq(map_3d.load_map(file), OK, map_3d.error)
	return map_3d


## Loads `path` over the other map once for each frame that such a load takes, and calls `action` at
## that frame. It is given the node and the load's results, and may await.
func at_every_frame(action: Callable) -> void:
	for frame in 10000:
		var map_3d := loaded(other_path)
		var results := record_results(map_3d)
		map_3d.load_map_async(path)
		stalls = true
		for _frame in frame:
			await slow_frame()
		stalls = false
		var is_over := not results.is_empty()
		if not is_over:
			await action.call(map_3d, results)
		if is_instance_valid(map_3d):
			map_3d.free()
		if is_over or _failed:
			return check(frame > 8 or _failed, "the load was spread over frames")


func _stall(_node: Node) -> void:
	if stalls:
		OS.delay_usec(STALL_USEC)
