class_name HammeriteMoverBlocking
extends HammeriteEntityComponent
## The component `mover.blocking`, which reverses a mover, or makes it crush, when the mover pins a
## body against something else.
##
## It works on any [HammeriteBrushEntityAnimatableBody3D], by assuming that the next step of the
## move will be the same as the last.

## The mover has started to pin this body.
signal blocked(activator: Node)

## The seconds between hits, and between calls of the input, while a body stays pinned.
const _HIT_INTERVAL := 0.5

## The input that the mover gets when it is blocked. `toggle` reverses a door or a lift, and stops a
## train. If this is empty, the mover keeps going.
@export var block_input := "toggle"
## The amount that is passed to the pinned body's `take_damage`.
@export var block_damage := 0.0

## In the parent's space, so that moving the whole map does not count as a step.
var _previous_transform := Transform3D.IDENTITY
var _pinning: HammeritePinning
## The seconds until the next hit. It is negative while nothing is pinned.
var _countdown := -1.0


static func _get_tag() -> StringName:
	return &"mover.blocking"


func _initialize() -> void:
	_previous_transform = host.transform
	if host is HammeriteBrushEntityAnimatableBody3D:
		_pinning = HammeritePinning.new(host as PhysicsBody3D)


func _tick(delta: float) -> void:
	var body: PhysicsBody3D
	if _pinning and host.transform != _previous_transform:
		body = _pinning.find_body(host.transform * _previous_transform.affine_inverse())
	_previous_transform = host.transform
	if body == null:
		_countdown = -1.0
		return
	var is_new := _countdown < 0.0
	_countdown -= delta
	if _countdown <= 0.0:
		_countdown = _HIT_INTERVAL
		_act_on(body, is_new)


func _save_state() -> Dictionary:
	return {"countdown": _countdown, "step": host.transform * _previous_transform.affine_inverse()}


func _load_state(state: Dictionary) -> void:
	_countdown = state.countdown
	_previous_transform = (state.step as Transform3D).affine_inverse() * host.transform


func _act_on(body: Node, is_new: bool) -> void:
	var map_3d: HammeriteMap3D = host.call(&"get_map_3d")
	if block_input:
		map_3d.fire_input(host, block_input, null, body, 0.0, host)
	if block_damage > 0.0:
		HammeriteTouch.hurt(body if is_instance_valid(body) else null, block_damage, host)
	if is_new and is_instance_valid(body):
		blocked.emit(body)
