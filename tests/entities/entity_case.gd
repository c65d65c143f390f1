extends "res://tests/map_case.gd"
## What tests of entities share: scripts on any of the bases, and a record of the hooks they get.

const PROBES := "res://tests/entities/probes/"
const POINT_BASES := [
	"HammeritePointEntityNode3D",
	"HammeritePointEntityAnimatableBody3D",
	"HammeritePointEntityRigidBody3D",
	"HammeritePointEntityCharacterBody3D",
]
const BRUSH_BASES := [
	"HammeriteBrushEntityStaticBody3D",
	"HammeriteBrushEntityAnimatableBody3D",
	"HammeriteBrushEntityRigidBody3D",
	"HammeriteBrushEntityArea3D",
]
const BASES := POINT_BASES + BRUSH_BASES

## Each call that a probe has had: the hook's name, and then its arguments.
var calls := []

var _registered := []


func _enter_tree() -> void:
	Engine.set_meta("probe_test", self)


func _exit_tree() -> void:
	Engine.remove_meta("probe_test")
	for classname in _registered:
		HammeriteEntityTypes.unregister(classname)


## Returns the names of the hooks that were called since the last call of this method.
func take_hook_names() -> Array:
	var names := calls.map(func(entry): return entry[0])
	calls.clear()
	return names


func compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	check_eq(script.reload(), OK, source)
	return script


func register(classname: String, type: HammeriteEntityType) -> HammeriteEntityType:
	type.classname = classname
	HammeriteEntityTypes.register(type)
	_registered.append(classname)
	return type


## Registers a script with this `body` as the classname "probe".
func define(base: String, body := "") -> HammeriteEntityType:
	var script := compile("extends %s\n%s" % [base, body])
	return register("probe", HammeriteEntityType.from_script(script))


## Registers the script that overrides every hook, moved onto `base`.
func define_recorder(base: String) -> HammeriteEntityType:
	var source := FileAccess.get_file_as_string(PROBES + "recorder.gd")
	return define(base, source.substr(source.find("\n")))


## A map with one "probe", which stands at (1, 2, 3) metres whether or not it has a brush.
static func probe_text(base: String, keys := {}) -> String:
	if base in BRUSH_BASES:
		return world() + entity_text("probe", keys, cube(Vector3(0.5, 1.5, 2.5)))
	return world() + entity_text("probe", keys.merged({"origin": "96 32 64"}))


func build_probe(base: String, keys := {}, map_3d: HammeriteMap3D = null) -> Node3D:
	map_3d = build_text(probe_text(base, keys), map_3d)
	return map_3d.get_entity_node(map_3d.map.entities[1])


## Returns the node of a recorder, with the calls from its build cleared.
func recorder(base: String, keys := {}) -> Node3D:
	define_recorder(base)
	var node := build_probe(base, keys)
	calls.clear()
	return node


## The node of a script that overrides nothing.
func bare(base: String, keys := {}) -> Node3D:
	define(base)
	return build_probe(base, keys)
