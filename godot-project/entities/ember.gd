class_name DemoEmber
extends HammeritePointEntityNode3D
## A glowing stone that the player collects by walking into it.

signal collected(activator: Node)

## In radians per second.
const SPIN_SPEED := 2.0
## In metres.
const BOB_HEIGHT := 0.1
const BOX := AABB(Vector3(-0.4, -0.4, -0.4), Vector3(0.8, 0.8, 0.8))

## The colour of the stone and of its light.
@export var light_color := Color(1.0, 0.45, 0.1)

var _material := StandardMaterial3D.new()
var _stone := MeshInstance3D.new()
var _sensor := HammeriteTouch.new_sensor(BOX)


static func _define_type(type: HammeriteEntityType) -> void:
	type.aabb = BOX
	type.color = Color.ORANGE
	type.light = HammeriteEntityType.LIGHT_POINT
	type.add_component(&"light.visual")


func _init() -> void:
	var gem := SphereMesh.new()
	gem.radius = 0.28
	gem.height = 0.8
	gem.radial_segments = 5
	gem.rings = 1
	gem.material = _material
	_material.emission_enabled = true
	_stone.mesh = gem
	_stone.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	add_child(_stone)
	add_child(_sensor)
	# Deferred, as an output may add or remove bodies, which Godot forbids within this signal.
	_sensor.body_entered.connect(_on_body_entered, CONNECT_DEFERRED)


func _process(delta: float) -> void:
	_stone.rotation.y = fmod(_stone.rotation.y + SPIN_SPEED * delta, TAU)
	_stone.position.y = sin(_stone.rotation.y) * BOB_HEIGHT


func collect(activator: Node = null) -> void:
	if visible:
		hide()
		# Hiding the node does not switch off its baked light.
		apply_entity_property(&"on", false)
		collected.emit(activator)


func _on_body_entered(body: Node3D) -> void:
	# In co-op, the host decides.
	if body.is_in_group(&"player") and not get_map_3d().is_replica():
		collect(body)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"light_color":
		_material.albedo_color = light_color
		_material.emission = light_color


func _reset_runtime_properties() -> void:
	show()
	apply_entity_property(&"on", true)
