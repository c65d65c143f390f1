class_name HammeriteTriggerPush
extends HammeriteTrigger
## A volume that sets the velocity of each body inside it, as a jump pad does.

signal pushed(activator: Node)

const _PUSH_ONCE := 1

const _PUSH_KEYS: Dictionary[StringName, Array] = {
	&"speed_factor": [10.0, "A body is given this many times the `speed`."],
	&"max_speed": [0.0, "If this is above 0, it limits the push along each axis.", true],
	&"aims_at_target":
	[
		true,
		"Whether a `target` marks the top of the jump. If there is a `speed`, the default is no."
	],
	&"is_current":
	[
		false,
		(
			"Whether it carries a body along, as wind or a river does, and leaves the body "
			+ "free to move."
		)
	],
}

## The velocity that a body is given. If it is zero, it follows from the angle and the speed, or
## from a target that marks the top of the jump.
@export var push := Vector3.ZERO
## The direction of the push, in degrees. -1 is up and -2 is down.
@export var angle := 0.0
## The speed of the push, which is multiplied by `speed_factor`.
@export var speed := 31.25
@export_flags("Push Once:1") var spawnflags := 0

## The upward speed that each body was given in the last frame.
var _given_speeds := {}


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _PUSH_KEYS)
	type.color = Color.AQUAMARINE
	HammeriteKeys.declare_keys(type, HammeriteKeys.DIRECTION_KEYS)
	type.mark_offset(&"push")
	type.mark_length(&"speed")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## A client moves its own player, so that is where the player has to be pushed.
func _runs_on_clients() -> bool:
	return true


func _physics_process(delta: float) -> void:
	super(delta)
	if _inside.is_empty():
		_given_speeds.clear()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved_if_set([&"_given_speeds"])


func _reset_runtime_properties() -> void:
	_given_speeds = {}
	once = once or spawnflags & _PUSH_ONCE
	super()


func _affect(body: Node3D, is_new: bool, delta: float) -> void:
	var gravity_strength := 0.0 if is_new else _measure_gravity(body, delta)
	var velocity := global_basis * HammeriteKeys.clamp_velocity(_velocity(gravity_strength))
	_given_speeds[body] = velocity.y
	if HammeriteKeys.is_set(self, &"is_current"):
		HammeritePush.carry(body, velocity, is_new, delta)
	else:
		HammeritePush.set_velocity(body, velocity)
	if is_new:
		pushed.emit(body)
	if is_new and is_instance_valid(body):
		_fire(body)


## A character falls as its own script says, which shows in the speed that it has lost in a frame.
## Returns 0 if that cannot be told.
func _measure_gravity(body: Node3D, delta: float) -> float:
	var speed_now := HammeritePush.get_velocity(body).y
	if body is RigidBody3D or speed_now <= 0.0:
		return 0.0
	return (_given_speeds.get(body, speed_now) - speed_now) / delta


func _velocity(gravity_strength := 0.0) -> Vector3:
	var jump := (
		HammeritePush.to_target(self, gravity_strength)
		if HammeriteKeys.is_set(self, &"aims_at_target")
		else Vector3.ZERO
	)
	if push or jump:
		return push if push else jump
	var factor := HammeriteKeys.amount(self, &"speed_factor")
	var velocity := HammeriteKeys.direction(self) * speed * factor
	var limit := HammeriteKeys.amount(self, &"max_speed")
	return velocity.clampf(-limit, limit) if limit > 0.0 else velocity


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var offset := HammeriteKeys.clamp_velocity(_velocity()).limit_length(2)
	gizmos.draw_arrow(position, position + offset, HammeriteKeys.color(entity))
