class_name DemoOptions
extends RefCounted
## The options on the command line, after Godot's `--`.

const DEMO_LEVEL := "res://level/lighthouse.map"
const DEMO_LEVELS: Array[String] = [DEMO_LEVEL, "res://level/cistern.map"]
const DEFAULT_PORT := 27650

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
## The file of the quick save.
var save_path := "user://quick.save"
## Whether other players may join.
var hosts := false
## The address of the host to join, or "" for none.
var host_address := ""
## The address that a host listens on. By default that is all of its own.
var bind_address := "*"
var port := DEFAULT_PORT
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
			"--host":
				hosts = true
				bind_address = value if value else "*"
			"--join":
				host_address = value if value else "127.0.0.1"
			"--port":
				port = value.to_int()
			_:
				error = "unknown argument: %s" % argument
	texture_dirs = named_dirs + texture_dirs
	if hosts and host_address:
		error = "give --host or --join, but not both"


func is_demo_level() -> bool:
	return map == DEMO_LEVEL


func _numbers(key: String, text: String, count: int) -> PackedFloat64Array:
	var numbers := text.split_floats(",")
	if numbers.size() == count:
		return numbers
	error = "%s takes %d numbers, separated by commas" % [key, count]
	return PackedFloat64Array()
