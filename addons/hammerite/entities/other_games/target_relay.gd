class_name HammeriteTargetRelay
extends HammeriteLogicRelay
## Quake 3's relay.

## Whether it triggers only one of its targets, chosen at random.
@export var picks_one := false

## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _fire_targets(activator: Node, impulse: Variant) -> void:
	if not picks_one:
		super(activator, impulse)
		return
	var target := HammeriteKeys.word(self, &"target")
	var picked := HammeriteTeleport.find_destination(self, target, _random.randi())
	if picked:
		get_map_3d().fire_input(picked, "trigger", impulse, activator, 0.0, self)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_random"])


func _reset_runtime_properties() -> void:
	super()
	_random.seed = randi()
