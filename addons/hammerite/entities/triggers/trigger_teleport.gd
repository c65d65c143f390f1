class_name HammeriteTriggerTeleport
extends HammeriteTrigger
## A volume that moves each body that enters it to a destination.
##
## If the body has a method `_teleported_to(destination: Transform3D)`, that method does the move.
## Any other body is placed at the destination, and turned to face the same direction.

signal teleported(activator: Node)

## How long a teleporter that waits for a trigger then works.
const _ACTIVE_SECONDS := 0.2
## How far the floor may be below the volume, and below the destination, in map units.
const _ENTRANCE_DROP := 32
const _EXIT_DROP := 256
const _HUM_VOLUME := 0.5

const _TELEPORT_KEYS: Dictionary[StringName, Array] = {
	&"waits_for_trigger":
	[
		false,
		(
			"Whether it works only for a moment after it is triggered. For one with a name "
			+ "and no `destination`, the default is yes."
		)
	],
	&"hum_sound": ["", "The sound that loops in the middle of the volume.", &"sound"],
}

## The name of the entity that bodies are moved to. Quake's `target` key also sets it.
@export var destination := ""
## Whether a body keeps its speed, and leaves in the direction that the destination faces.
@export var keep_velocity := false

var _active_seconds := 0.0
var _uses := 0


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TELEPORT_KEYS)
	type.color = Color.MEDIUM_PURPLE
	HammeriteKeys.declare_keys(type, HammeriteTeleport.KEYS)
	type.add_property(&"spawnflags", 0, PROPERTY_HINT_FLAGS, "Players Only:1")
	type.mark_target(&"destination")
	HammeriteKeys.skip_unused_work(type)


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
	_uses += 1
	HammeriteTeleport.move(
		self, body, goal, HammeritePush.get_velocity(body).length() if keep_velocity else 0.0
	)
	# Physics reports the body as inside for one more frame.
	_cooldown_left = maxf(_cooldown_left, 2.5 * get_physics_process_delta_time())
	teleported.emit(body if is_instance_valid(body) else null)


## A map's `filter_group` must not select the game's walls.
func _accepts(body: Node3D) -> bool:
	return HammeriteTouch.accepts(self, body) and super(body)


func _get_navigation_links() -> Array[Dictionary]:
	if (
		not is_enabled
		or _waits_for_trigger()
		or not HammeriteKeys.is_set(self, &"by_characters")
		or filter_group == "player"
	):
		return []
	var goal := _destination()
	if goal == null:
		return []
	var down := Vector3.DOWN * HammeriteKeys.unit(self)
	var volume := HammeriteKeys.aabb(entity)
	var entrance := volume.expand(volume.position + down * _ENTRANCE_DROP)
	var exit := AABB(goal.position, down * _EXIT_DROP)
	return [{start = entrance, end = exit, bidirectional = false, travel_cost = 0.0}]


func _waits_for_trigger() -> bool:
	return HammeriteKeys.is_set(self, &"waits_for_trigger")


func _destination() -> Node3D:
	var target := destination if destination else HammeriteKeys.word(self, &"target")
	var turn := _uses if HammeriteKeys.is_set(self, &"takes_turns") else 0
	return HammeriteTeleport.find_destination(self, target, turn)


func _fire_targets(activator: Node) -> void:
	if destination:
		super(activator)


func _trigger(_impulse: Variant) -> void:
	_active_seconds = _ACTIVE_SECONDS
	_entity_state.update_processing()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_active_seconds"])
	state.add_saved_if_set([&"_uses"])


func _reset_runtime_properties() -> void:
	_active_seconds = 0.0
	_uses = 0
	super()
	var map_3d := get_map_3d()
	if map_3d:
		var names := HammeriteMap3D.get_sound_names(self, &"hum_sound")
		map_3d.set_looping_sound(self, names, HammeriteEntitySounds.AMBIENT_RADIUS, _HUM_VOLUME)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	super(gizmos)
	var goal := _destination()
	if goal:
		gizmos.draw_arrow(position, goal.position, HammeriteKeys.color(entity))
