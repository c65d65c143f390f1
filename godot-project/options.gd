class_name DemoOptions
extends RefCounted
## The options on the command line, after Godot's `--`.

const DEMO_LEVEL := "res://level/lighthouse.map"

var map := DEMO_LEVEL
var texture_dirs := PackedStringArray(["res://level/textures"])
## Whether the faces that no entity can reach are removed.
var unreachable := false
## Whether the level is baked. With no display, a bake would only waste time.
var bakes := DisplayServer.get_name() != "headless"
## The luxel size for the demo's level, in metres. Other maps use the addon's default.
var luxel_size := DemoBakeCache.DEMO_LUXEL_SIZE
## The folder in which the bake of the demo's level is cached.
var bake_dir := "user://bakes"
## The path of a screenshot to save, or "" for none.
var screenshot := ""
## The camera's X, Y and Z in map units and axes, or empty.
var eye := PackedFloat64Array()
## The camera's pitch and yaw in degrees, as a map has them, or empty.
var angles := PackedFloat64Array()
var error := ""


func _init(arguments: PackedStringArray) -> void:
	var named_dirs := PackedStringArray()
	for argument in arguments:
		var key := argument.get_slice("=", 0)
		var value := argument.substr(key.length() + 1)
		match key:
			"--map":
				map = value
				texture_dirs.clear()
			"--textures":
				named_dirs.append(value)
			"--unreachable":
				unreachable = true
			"--no-bake":
				bakes = false
			"--screenshot":
				screenshot = value
			"--eye":
				eye = _numbers(key, value, 3)
			"--angles":
				angles = _numbers(key, value, 2)
			_:
				error = "unknown argument: %s" % argument
	texture_dirs = named_dirs + texture_dirs


func is_demo_level() -> bool:
	return map == DEMO_LEVEL


func _numbers(key: String, text: String, count: int) -> PackedFloat64Array:
	var numbers := text.split_floats(",")
	if numbers.size() == count:
		return numbers
	error = "%s takes %d numbers, separated by commas" % [key, count]
	return PackedFloat64Array()
