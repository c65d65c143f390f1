class_name HammeriteTriggerMultiple
extends HammeriteTrigger
## A volume that fires each time a body enters it.

const _NO_TOUCH := 1

const _MULTIPLE_KEYS: Dictionary[StringName, Array] = {
	&"repeats":
	[
		false,
		"Whether `wait` counts. For a trigger with a `wait` or a `target`, the default is yes."
	],
	&"facing":
	[
		Vector3.ZERO,
		"If this is not zero, only a body that looks this way sets the trigger off.",
		&"direction"
	],
	&"damage_needed":
	[
		0.0,
		(
			"If this is above 0, the trigger is solid, and fires when it has taken this much "
			+ "damage and not when it is touched."
		)
	],
}

## How long the trigger waits before it fires again for a body that stays inside, in seconds. At -1
## it fires only once.
@export var wait := 0.2
@export_flags("No Touch:1") var spawnflags := 0

var _damage_taken := 0.0
## The body that shots hit, if the trigger is shootable.
var _hit_box: HammeriteHitBox


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _MULTIPLE_KEYS)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func take_damage(amount := 0.0, source: Node = null) -> void:
	var needed := HammeriteKeys.amount(self, &"damage_needed")
	_damage_taken += amount if needed > 0.0 and is_enabled else 0.0
	if needed > 0.0 and _damage_taken >= needed:
		_damage_taken = 0.0
		_fire(source)


func _physics_process(delta: float) -> void:
	super(delta)
	if _hit_box:
		HammeriteTouch.set_solid(_hit_box, is_enabled and _cooldown_left != INF)


func _update_properties() -> void:
	if _hit_box == null and HammeriteKeys.amount(self, &"damage_needed") > 0.0:
		_hit_box = HammeriteHitBox.new()
		_hit_box.attach_to(self)
	super()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_damage_taken"])


func _reset_runtime_properties() -> void:
	_damage_taken = 0.0
	super()


func _affect(body: Node3D, is_new: bool, _delta: float) -> void:
	var facing := global_basis * HammeriteKeys.vector(self, &"facing")
	var repeats := wait > 0.0 and HammeriteKeys.is_set(self, &"repeats")
	if facing and HammeriteTouch.view_direction(body).dot(facing) < 0.0:
		return
	# A body that has come in backward, or before the master was on, has not set it off yet.
	if is_new or repeats or _get_cooldown() == INF:
		_fire(body)


func _get_cooldown() -> float:
	if not HammeriteKeys.is_set(self, &"repeats"):
		return cooldown
	return INF if wait < 0.0 else maxf(cooldown, wait)


func _is_touchable() -> bool:
	return not spawnflags & _NO_TOUCH and _hit_box == null
