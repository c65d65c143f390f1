class_name HammeriteTriggerTeleport
extends HammeriteTrigger
## A volume that moves each body that enters it to a destination.
##
## If the body has a method `_teleported_to(destination: Transform3D)`, that method does the move.
## Any other body is placed at the destination, and turned to face the same direction.

signal teleported(activator: Node)

## How long a named teleporter works after it is triggered, as in Quake.
const _ACTIVE_SECONDS := 0.2
const _QUAKE_PLAYER_ONLY := 1
## How far the floor may be below the volume, and below the destination, in map units.
const _ENTRANCE_DROP := 32
const _EXIT_DROP := 256

## The name of the entity that bodies are moved to. Quake's `target` key also sets it.
@export var destination := ""
## Whether a body keeps its speed, and leaves in the direction that the destination faces.
@export var keep_velocity := false

var _active_seconds := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.mark_target(&"destination")
	type.needs_world_meshes = false


func _physics_process(delta: float) -> void:
	super(delta)
	_active_seconds -= delta
	if _active_seconds > 0.0:
		_entity_state.update_processing()


func _affect(body: Node3D, _is_new: bool, _delta: float) -> void:
	var goal := _destination()
	if goal == null or (_waits_for_trigger() and _active_seconds <= 0.0) or not _fire(body):
		return
	if not is_instance_valid(body) or not is_instance_valid(goal) or not goal.is_inside_tree():
		return
	var arrival := Transform3D(Basis(Vector3.UP, goal.global_rotation.y), goal.global_position)
	var velocity: Variant = body.get(&"linear_velocity" if body is RigidBody3D else &"velocity")
	var speed := (velocity as Vector3).length() if keep_velocity and velocity is Vector3 else 0.0
	get_map_3d().teleport(body, arrival, -arrival.basis.z * speed)
	# Physics reports the body as inside for one more frame.
	_cooldown_left = maxf(_cooldown_left, 2.5 * get_physics_process_delta_time())
	teleported.emit(body if is_instance_valid(body) else null)


## Only characters, rigid bodies and the player pass, so that a map's filter cannot select the
## game's walls.
func _accepts(body: Node3D) -> bool:
	if _is_player_only():
		return body.is_in_group(&"player") and super(body)
	return HammeriteTouch.can_touch(body) and super(body)


func _is_player_only() -> bool:
	var flags := int(HammeriteKeys.number(entity, &"spawnflags"))
	return flags & _QUAKE_PLAYER_ONLY and not HammeriteKeys.is_source(self)


func _get_navigation_links() -> Array[Dictionary]:
	if not is_enabled or _waits_for_trigger() or _is_player_only() or filter_group == "player":
		return []
	var goal := _destination()
	if goal == null:
		return []
	var down := Vector3.DOWN * HammeriteKeys.unit(self)
	var volume := HammeriteKeys.aabb(entity)
	var entrance := volume.expand(volume.position + down * _ENTRANCE_DROP)
	var exit := AABB(goal.position, down * _EXIT_DROP)
	return [{start = entrance, end = exit, bidirectional = false, travel_cost = 0.0}]


## In Quake, a teleporter with a name works only for a moment after it is triggered.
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
	_active_seconds = _ACTIVE_SECONDS
	_entity_state.update_processing()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_active_seconds"])


func _reset_runtime_properties() -> void:
	_active_seconds = 0.0
	super()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var goal := _destination()
	if goal:
		gizmos.draw_arrow(position, goal.position, HammeriteKeys.color(entity))
