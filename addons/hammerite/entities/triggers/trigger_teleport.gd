class_name HammeriteTriggerTeleport
extends HammeriteTrigger
## A volume that moves each body that enters it to a destination.
##
## A body with a `_teleported_to(place: Transform3D)` method is moved by that. Any other is put
## there, and turned the way that the destination faces.

signal teleported(activator: Node)

## Seconds for which Quake's named teleporter works after it is triggered.
const _OPEN_SECONDS := 0.2
const _QUAKE_PLAYER_ONLY := 1

## Where bodies go. Quake's `target` is the same.
@export var destination := ""
## A body keeps its speed, and comes out the way that the destination faces.
@export var keep_velocity := false

var _open_seconds := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.mark_target(&"destination")
	type.needs_world_meshes = false


func _physics_process(delta: float) -> void:
	super(delta)
	_open_seconds -= delta
	if _open_seconds > 0.0:
		_wake()


func _affect(body: Node3D, _is_new: bool, _delta: float) -> void:
	var goal := _destination()
	if goal == null or (_waits_for_trigger() and _open_seconds <= 0.0) or not _fire(body):
		return
	if not is_instance_valid(body) or not is_instance_valid(goal) or not goal.is_inside_tree():
		return
	var place := Transform3D(Basis(Vector3.UP, goal.global_rotation.y), goal.global_position)
	var property := &"linear_velocity" if body is RigidBody3D else &"velocity"
	var velocity: Variant = body.get(property)
	if body.has_method(&"_teleported_to"):
		body.call(&"_teleported_to", place)
	else:
		body.global_position = place.origin
		body.global_rotation.y = goal.global_rotation.y
	if velocity is Vector3:
		body.set(property, -place.basis.z * (velocity as Vector3).length() * int(keep_velocity))
	body.reset_physics_interpolation()
	# Physics reports it as inside for one more frame.
	_cooling = maxf(_cooling, 2.5 * get_physics_process_delta_time())
	teleported.emit(body)


## A filter must not let a map carry off the game's walls.
func _accepts(body: Node3D) -> bool:
	var flags := int(HammeriteKeys.number(entity, &"spawnflags"))
	if flags & _QUAKE_PLAYER_ONLY and not HammeriteKeys.is_source(self):
		return body.is_in_group(&"player") and super(body)
	return HammeriteTouch.counts(body) and super(body)


## In Quake a teleporter that something targets is off but for a moment.
func _waits_for_trigger() -> bool:
	return (
		destination.is_empty()
		and HammeriteKeys.is_named(entity)
		and not HammeriteKeys.is_source(self)
	)


func _destination() -> Node3D:
	return HammeriteKeys.find(
		self, destination if destination else HammeriteKeys.text(entity, &"target")
	)


func _fire_targets(activator: Node) -> void:
	if destination:
		super(activator)


func _trigger(_impulse: Variant) -> void:
	_open_seconds = _OPEN_SECONDS
	_wake()


func _reset_runtime_properties() -> void:
	_open_seconds = 0.0
	super()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var goal := _destination()
	if goal:
		gizmos.draw_arrow(position, goal.position, HammeriteKeys.color(entity))
