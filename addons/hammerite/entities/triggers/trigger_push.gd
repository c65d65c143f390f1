class_name HammeriteTriggerPush
extends HammeriteTrigger
## A volume that sets the velocity of each body inside it, as a jump pad does.

signal pushed(activator: Node)

const _QUAKE_PUSH_ONCE := 1
## Quake pushes at this many times the `speed` key.
const _QUAKE_FACTOR := 10.0

## The velocity that a body is given. If it is zero, it follows from the angle and the speed, or
## from a target that marks the top of the jump.
@export var push := Vector3.ZERO
## The direction of the push, in degrees. -1 is up and -2 is down.
@export var angle := 0.0
## The speed of the push. In a Quake map, a body is given ten times this speed.
@export var speed := 31.25
@export_flags("Push Once:1") var spawnflags := 0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.AQUAMARINE
	type.mark_offset(&"push")
	type.mark_length(&"speed")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## A client moves its own player, so that is where the player has to be pushed.
func _runs_on_clients() -> bool:
	return true


func _reset_runtime_properties() -> void:
	once = once or (spawnflags & _QUAKE_PUSH_ONCE and not HammeriteKeys.is_source(self))
	super()


func _affect(body: Node3D, is_new: bool, _delta: float) -> void:
	var property := &"linear_velocity" if body is RigidBody3D else &"velocity"
	if HammeriteTouch.can_touch(body) and body.get(property) is Vector3:
		body.set(property, global_basis * HammeriteKeys.clamp_velocity(_velocity()))
	if is_new:
		pushed.emit(body)
	if is_new and is_instance_valid(body):
		_fire(body)


func _velocity() -> Vector3:
	if push:
		return push
	# In Quake 3, the target marks the top of the jump.
	var apex := HammeriteKeys.find(self, HammeriteKeys.text(entity, &"target"))
	var gravity_strength: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	if apex and apex.position.y > position.y and not HammeriteKeys.has(entity, &"speed"):
		var offset := apex.position - position
		var seconds := sqrt(2 * offset.y / gravity_strength)
		return Vector3(offset.x / seconds, gravity_strength * seconds, offset.z / seconds)
	var factor := 1.0 if HammeriteKeys.is_source(self) else _QUAKE_FACTOR
	return HammeriteKeys.direction(entity, &"pushdir") * speed * factor


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var offset := HammeriteKeys.clamp_velocity(_velocity()).limit_length(2)
	gizmos.draw_arrow(position, position + offset, HammeriteKeys.color(entity))
