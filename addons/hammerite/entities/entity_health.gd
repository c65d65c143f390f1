class_name HammeriteEntityHealth
extends RefCounted
## Holds the health of a stock entity that can break, and hides the entity while it is broken.
##
## The entity needs the signals `damaged` and `broken`, and the method `smash`.

## The damage that the entity can still take.
var remaining := 0.0
## Whether the entity is broken. Change it with [method set_broken].
var is_broken := false

var _body: CollisionObject3D
var _on_broken_set: Callable


## [param on_broken_set] is called whenever the entity is broken or restored, before any output.
func _init(body: CollisionObject3D, on_broken_set := Callable()) -> void:
	_body = body
	_on_broken_set = on_broken_set


## Declares the runtime properties `health` and `broken`, which read the entity's variables
## `health_left` and `is_broken`.
func define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"health", &"health_left")
	state.add_property(&"broken", &"is_broken")


## Subtracts [param amount], and calls the entity's `smash` if no health remains.
func take_damage(amount: float, source: Node) -> void:
	if is_broken:
		return
	remaining -= amount
	_body.emit_signal(&"damaged", maxf(remaining, 0.0))
	if remaining <= 0.0:
		_body.call(&"smash", source)


## Breaks the entity, and fires its output and its targets. Returns false if it was already broken.
func smash(activator: Node) -> bool:
	if is_broken:
		return false
	set_broken(true)
	_body.emit_signal(&"broken")
	HammeriteKeys.fire_targets(_body, activator)
	return true


## Breaks or restores the entity, and fires nothing. The node of a broken entity is not freed, so
## that its delayed outputs still fire.
func set_broken(broken: bool) -> void:
	if broken != is_broken:
		is_broken = broken
		HammeriteTouch.set_solid(_body, not broken)
		_body.visible = not broken
	if _on_broken_set:
		_on_broken_set.call()


## Restores the entity, with [param health] to lose.
func reset(health: float) -> void:
	remaining = health
	set_broken(false)
