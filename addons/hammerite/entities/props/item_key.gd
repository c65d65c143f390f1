class_name HammeriteItemKey
extends HammeriteStockNode3D
## A key that a player picks up by touching it. It then unlocks one door whose `needs_key` is its
## `key_name`, for any of the players.
##
## A game finds the keys in the Godot group `hammerite_keys`, to show those whose
## `is_held` is true.

signal picked_up(activator: Node)

## The box in which a player picks it up, in map units. As in Quake, it is 15 wider on each side
## than the key.
const _BOX := AABB(Vector3(-31, -24, -31), Vector3(62, 56, 62))
## How far it falls at the start, and in what steps, in map units.
const _MAX_DROP := 256
const _DROP_STEP := 8
## The shaft and the teeth of the plain key, in metres.
const _PLAIN_BOXES: Array[AABB] = [
	AABB(Vector3(-0.035, -0.4, -0.035), Vector3(0.07, 0.56, 0.07)),
	AABB(Vector3(0, -0.38, -0.025), Vector3(0.17, 0.07, 0.05)),
	AABB(Vector3(0, -0.25, -0.025), Vector3(0.13, 0.07, 0.05)),
]
const _ITEM_KEYS: Dictionary[StringName, Array] = {
	&"start_hidden": [false, "Whether it is there only once it has been triggered."],
	&"start_held": [false, "Whether the players have it from the start."],
	&"carries_over": [false, "Whether the players keep it when they go to another level."],
	&"touch": [true, "Whether a player picks it up by touching it."],
}

## The name that doors know it by.
@export var key_name := "silver"
## The colour of the plain key.
@export var color := Color.SILVER
## The scene or the model to show, in place of the plain key.
@export var model: PackedScene
## Whether it can be picked up while the players hold another of its name.
@export var stacks := true

## Whether the players have it, and have not yet spent it on a door.
var is_held := false
## Whether it has been picked up.
var is_taken := false:
	set(taken):
		is_taken = taken
		_update_presence()

var _look: Node3D
var _is_hidden := false:
	set(hidden):
		_is_hidden = hidden
		_update_presence()
var _has_dropped := false
## The mover that the key rests on, if any, and the key's place on it.
var _carrier: Node3D
var _carried_offset := Vector3.ZERO


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _ITEM_KEYS)
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteEntitySounds.declare(
		type, &"pickup_sound", "key_pickup", "The sound that plays when it is taken."
	)
	type.color = Color.GOLD
	type.aabb = AABB(Vector3(-0.5, -0.75, -0.5), Vector3(1, 1.75, 1))
	type.node_groups = [&"hammerite_keys"]
	HammeriteKeys.skip_unused_work(type)


## It looks for players in every frame, so it counts as several entities.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 100}


func _physics_process(_delta: float) -> void:
	var unit := HammeriteKeys.unit(self)
	if not _has_dropped:
		_drop(unit)
	if is_instance_valid(_carrier):
		position = _carrier.position + _carried_offset
	if _is_hidden or not HammeriteKeys.is_set(self, &"touch"):
		return
	var box := AABB(global_position + _BOX.position * unit, _BOX.size * unit)
	for player in get_map_3d().find_entity_nodes("!player"):
		var is_near := (
			player is Node3D and box.grow(4.0).has_point((player as Node3D).global_position)
		)
		if is_near and box.intersects(HammeriteTouch.bounds(player).grow(0.001)):
			pick_up(player)
			return


func pick_up(activator: Node = null) -> void:
	if is_taken or (not stacks and HammeriteKeys.find_held_key(self, key_name)):
		return
	is_taken = true
	is_held = true
	HammeriteEntitySounds.play(self, &"pickup_sound")
	var message := HammeriteKeys.word(self, &"message")
	HammeriteKeys.show_message(
		self, message if message else "You have the %s key." % key_name, activator
	)
	picked_up.emit(activator)
	HammeriteKeys.fire_targets(self, activator if is_instance_valid(activator) else null)


func _can_trigger() -> bool:
	return _is_hidden


func _trigger(_impulse: Variant) -> void:
	_is_hidden = false


func _update_presence() -> void:
	if _look:
		_look.visible = not is_taken and not _is_hidden
	_entity_state.update_processing()


## As in Quake, a key that is placed in the air comes to rest on the floor below it.
func _drop(unit: float) -> void:
	_has_dropped = true
	for drop in range(0, _MAX_DROP, _DROP_STEP):
		var below := (
			global_position + Vector3.UP * (_BOX.position.y - drop - _DROP_STEP / 2.0) * unit
		)
		if get_map_3d().get_contents_at(below) == &"solid":
			position.y -= drop * unit
			_rest_on_mover(below)
			return


## [param point] is just inside the floor, in global space.
func _rest_on_mover(point: Vector3) -> void:
	for sibling in get_map_3d().get_children():
		var mover := sibling as HammeriteBrushEntityAnimatableBody3D
		if (
			mover
			and mover.collision_layer
			and HammeriteTouch.brush_box(mover).has_point(mover.to_local(point))
		):
			_carrier = mover
			_carried_offset = position - mover.position


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if _look and prop_name in [&"model", &"color"]:
		_replace_look()


func _update_properties() -> void:
	_replace_look()
	super()


func _replace_look() -> void:
	if _look:
		_look.queue_free()
	_look = Node3D.new()
	_update_presence()
	if model:
		_look.add_child(model.instantiate())
	else:
		_add_plain_key()
	HammeriteKeys.light_by_probes(_look)
	add_child(_look)


func _add_plain_key() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.emission_enabled = true
	material.emission = color * 0.5
	var ring := TorusMesh.new()
	ring.inner_radius = 0.09
	ring.outer_radius = 0.18
	_add_part(ring, material, Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.UP * 0.3))
	for box: AABB in _PLAIN_BOXES:
		var mesh := BoxMesh.new()
		mesh.size = box.size
		_add_part(mesh, material, Transform3D(Basis.IDENTITY, box.get_center()))


func _add_part(mesh: Mesh, material: Material, place: Transform3D) -> void:
	var part := MeshInstance3D.new()
	part.mesh = mesh
	part.material_override = material
	part.transform = place
	_look.add_child(part)


func _needs_physics_frames() -> bool:
	return not is_taken and get_map_3d() != null


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"taken", &"is_taken")
	state.add_property(&"held", &"is_held")
	state.add_property(&"hidden", &"_is_hidden")
	state.add_saved_if_set([&"_has_dropped", &"_carrier", &"_carried_offset"])


func _reset_runtime_properties() -> void:
	_has_dropped = false
	_carrier = null
	_carried_offset = Vector3.ZERO
	_is_hidden = HammeriteKeys.is_set(self, &"start_hidden")
	is_held = HammeriteKeys.is_set(self, &"start_held")
	is_taken = is_held


func _carry_to_next_level() -> Dictionary:
	if not (is_held and HammeriteKeys.is_set(self, &"carries_over")):
		return {}
	is_held = false
	return {"key_name": key_name, "color": color, "start_held": true, "carries_over": true}


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
