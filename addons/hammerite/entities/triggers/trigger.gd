class_name HammeriteTrigger
extends HammeriteBrushEntityArea3D
## A volume that fires when a body enters it, and triggers its targets.
##
## A subclass acts on each body that is inside in [method _affect].

signal triggered(activator: Node)
signal entered(activator: Node)
## The activator is null for a body that was freed inside.
signal exited(activator: Node)

## What its targets are triggered with; empty for nothing.
@export var target_impulse := ""
## Only bodies in this Godot group set it off. When empty, any character or rigid body does.
@export var filter_group := ""
@export var start_disabled := false
## It fires once, and is then disabled.
@export var once := false
## Seconds before it can fire again.
@export var cooldown := 0.0

var is_enabled := true

var _inside: Array[Node3D] = []
var _cooling := 0.0
var _is_running := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.ORANGE
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnTrigger", &"triggered")
	type.alias_output(&"OnStartTouch", &"entered")
	type.alias_output(&"OnEndTouch", &"exited")
	type.needs_world_meshes = false


func _init() -> void:
	# Its outputs fire in its own frame: within these signals, Godot lets no body be added or removed.
	body_entered.connect(_wake.unbind(1))
	body_exited.connect(_wake.unbind(1))


func _ready() -> void:
	_wake()


func _physics_process(delta: float) -> void:
	_cooling -= delta
	var before := _inside
	_inside = []
	if is_enabled and _is_touchable():
		_inside.assign(get_overlapping_bodies().filter(_accepts))
	for body: Variant in before:
		if not is_instance_valid(body):
			exited.emit(null)
		elif body not in _inside:
			exited.emit(body)
	for body: Variant in _inside:
		var is_new: bool = is_instance_valid(body) and body not in before
		if is_new and is_enabled:
			entered.emit(body)
		if is_instance_valid(body) and is_enabled:
			_affect(body, is_new, delta)
	if _inside.is_empty() and _cooling <= 0.0:
		set_physics_process(false)


func enable() -> void:
	is_enabled = true
	_wake()


func disable() -> void:
	is_enabled = false


func toggle() -> void:
	is_enabled = not is_enabled
	_wake()


## Called each physics frame for each body inside.
func _affect(body: Node3D, is_new: bool, _delta: float) -> void:
	if is_new:
		_fire(body)


## Answers whether it was ready to.
func _fire(activator: Node) -> bool:
	if not is_enabled or _cooling > 0.0001:
		return false
	is_enabled = not once
	_cooling = _rest_seconds()
	_wake()
	triggered.emit(activator)
	_fire_targets(activator)
	return true


func _fire_targets(activator: Node) -> void:
	HammeriteKeys.fire_targets(self, activator, target_impulse)


func _rest_seconds() -> float:
	return cooldown


func _is_touchable() -> bool:
	return true


func _accepts(body: Node3D) -> bool:
	return body.is_in_group(filter_group) if filter_group else HammeriteTouch.counts(body)


func _wake() -> void:
	set_physics_process(_is_running)


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_wake()


func _stop_simulation() -> void:
	_is_running = false
	_wake()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	_fire(HammeriteKeys.activator(self))


func _get_runtime_properties() -> Dictionary:
	return {&"enabled": is_enabled}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"enabled" and value != is_enabled:
		toggle()


func _reset_runtime_properties() -> void:
	is_enabled = not start_disabled and HammeriteKeys.number(entity, &"StartDisabled") <= 0
	_inside = []
	_cooling = 0.0
	_wake()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity) if is_enabled else Color.DIM_GRAY
	for brush in HammeriteKeys.brushes(entity):
		gizmos.draw_box(brush.get_aabb(), color)
	if gizmos.picked:
		gizmos.draw_label(position, HammeriteKeys.text(entity, &"classname"), color)
