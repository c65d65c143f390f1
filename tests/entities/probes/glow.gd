class_name ProbeGlow
extends HammeriteEntityComponent

@export var glow := 0.5
@export_file var glow_file := ""

var events := []
var ticks := []


static func _get_tag() -> StringName:
	return &"probe.glow"


func _initialize() -> void:
	events.append(["_initialize", glow, host.position, host.get_component(&"probe.spark") != null])


func _property_changed(key: StringName, value: Variant) -> void:
	events.append([key, value])


func _tick(delta: float) -> void:
	ticks.append(delta)
