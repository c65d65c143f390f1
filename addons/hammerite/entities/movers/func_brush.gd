class_name HammeriteFuncBrush
extends HammeriteFuncWall
## Brushes that can be switched on and off.

enum Solidity { WHILE_ENABLED, NEVER, ALWAYS }

## Whether the brushes are switched off at the start.
@export var start_disabled := false
## When the brushes are solid.
@export var solidity := Solidity.WHILE_ENABLED


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"on_trigger", "toggle")
	HammeriteKeys.skip_unused_work(type)


func enable() -> void:
	_set_shown(true)


func disable() -> void:
	_set_shown(false)


func toggle() -> void:
	_set_shown(not _is_shown)


func _is_solid() -> bool:
	return solidity == Solidity.ALWAYS or (solidity == Solidity.WHILE_ENABLED and super())


func _reset_runtime_properties() -> void:
	super()
	if start_disabled:
		disable()
