class_name HammeritePropPhysics
extends HammeritePointEntityRigidBody3D
## A prop that physics moves, and that may break. It collides with its model's own shapes, or with
## the model's bounding box if the model has none.

## The prop has taken damage, and has this much health left.
@warning_ignore("unused_signal")
signal damaged(health: float)
@warning_ignore("unused_signal")
signal broken

## The time from [method ignite] until the prop breaks.
const _FUSE_SECONDS := 1.5
## In metres.
const _BLAST_RADIUS := 4.0
const _BLAST_DAMAGE := 100.0
## The speed that a blast gives a body at its centre, in metres per second.
const _BLAST_SPEED := 10.0
## The longest side that the plain box may have, in metres.
const _MAX_SIZE := 1000.0

## The scene or the model to show. Without one, the prop is a plain box.
@export var model: PackedScene
## The size of the plain box.
@export var size := Vector3.ONE
## The material of the plain box.
@export var material: Material
## The mass of the prop, in kilograms.
@export_range(0.01, 10000.0) var kilograms := 10.0
## How much damage breaks the prop. At 0, damage never breaks it.
@export var health := 0.0
## Whether the prop hurts and throws the bodies around it when it breaks.
@export var explosive := false

## The damage that the entity can still take.
var health_left: float:
	get:
		return _entity_health.remaining
	set(value):
		_entity_health.remaining = value
## Whether the entity is broken. Setting this fires no output.
var is_broken: bool:
	get:
		return _entity_health.is_broken
	set(value):
		_entity_health.set_broken(value)

var _entity_state := HammeriteEntityState.new(self)
var _entity_health := HammeriteEntityHealth.new(self, _on_broken_set)
var _parts: Array[Node] = []
var _bounds := AABB()
## The seconds until the prop breaks. It is negative unless the prop has been ignited.
var _fuse := -1.0
var _igniter: Node
## The linear and the angular velocity, kept while the world is stopped.
var _velocities: Array[Vector3] = [Vector3.ZERO, Vector3.ZERO]


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.BURLYWOOD
	type.turns = true
	type.aabb = AABB(-Vector3.ONE / 2, Vector3.ONE)
	type.map_key(&"mass", &"kilograms")
	type.mark_length(&"size")
	HammeriteKeys.declare_targets(type)
	type.alias_input(&"Break", &"smash")
	type.alias_input(&"RemoveHealth", &"take_damage")
	type.alias_output(&"OnBreak", &"broken")
	type.alias_output(&"OnHealthChanged", &"damaged")
	type.needs_world_meshes = false


## The plain box may be of any size, so the budget needs to know it.
static func _get_cost(source: HammeriteEntity) -> Dictionary:
	var extent: Vector3 = source.get_property(&"size")
	return {"aabb": AABB(-extent.abs() / 2, extent.abs())}


func _ready() -> void:
	_update_physics()


func _physics_process(delta: float) -> void:
	_fuse -= delta
	if _fuse <= 0.0:
		smash(_igniter if is_instance_valid(_igniter) else null)


func take_damage(amount := 1.0, source: Node = null) -> void:
	if health > 0.0:
		_entity_health.take_damage(amount, source)


func smash(activator: Node = null) -> void:
	if _entity_health.smash(activator) and explosive and is_inside_tree():
		_blast()


## Makes the prop break after 1.5 seconds.
func ignite(activator: Node = null) -> void:
	if not is_broken and _fuse < 0.0:
		_fuse = _FUSE_SECONDS
		_igniter = activator
		_update_physics()


## Adds to the prop's velocity. The vector is in map units and axes.
func push(velocity: Vector3) -> void:
	var converted := Vector3(velocity.y, velocity.z, velocity.x) * HammeriteKeys.unit(self)
	converted = HammeriteKeys.clamp_velocity(converted)
	var parent := get_parent_node_3d()
	apply_central_impulse((parent.global_basis * converted if parent else converted) * mass)


func _blast() -> void:
	var sphere := SphereShape3D.new()
	sphere.radius = _BLAST_RADIUS
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = sphere
	query.transform = Transform3D(Basis.IDENTITY, global_position)
	var bodies: Dictionary[Node3D, bool] = {}
	for hit in get_world_3d().direct_space_state.intersect_shape(query, 256):
		if hit.collider is Node3D:
			bodies[hit.collider] = true
	for body in bodies:
		var offset := body.global_position - global_position
		var falloff := clampf(1.0 - offset.length() / _BLAST_RADIUS, 0.1, 1.0)
		var rigid := body as RigidBody3D
		if rigid:
			rigid.apply_central_impulse(offset.normalized() * _BLAST_SPEED * falloff * rigid.mass)
		if get_map_3d() and body.has_method(&"take_damage"):
			get_map_3d().fire_input(
				body, "take_damage", [_BLAST_DAMAGE * falloff, self], body, 0.0, self
			)


func _on_broken_set() -> void:
	_fuse = -1.0
	_update_physics()


func _update_physics() -> void:
	freeze = is_broken or not _entity_state.is_running
	_entity_state.update_processing()


func _needs_physics_frames() -> bool:
	return _fuse >= 0.0


func _running_changed(is_running: bool) -> void:
	if not is_running:
		_velocities = [linear_velocity, angular_velocity]
	_update_physics()
	if is_running:
		linear_velocity = _velocities[0]
		angular_velocity = _velocities[1]
		sleeping = false


func _build_parts() -> void:
	for part in _parts:
		part.queue_free()
	var visual: Node = model.instantiate() if model else _make_box()
	HammeriteKeys.light_by_probes(visual)
	_parts = [visual]
	_bounds = HammeritePropModel.bounds_of(visual)
	# A collision shape works only as a direct child of the body.
	for shape: CollisionShape3D in visual.get_children().filter(_is_shape):
		visual.remove_child(shape)
		shape.owner = null
		_parts.append(shape)
	if _parts.size() == 1:
		var box := BoxShape3D.new()
		box.size = _bounds.size.maxf(0.05)
		var shape := CollisionShape3D.new()
		shape.shape = box
		shape.position = _bounds.get_center()
		_parts.append(shape)
	for part in _parts:
		add_child(part, true)


static func _is_shape(node: Node) -> bool:
	return node is CollisionShape3D


func _make_box() -> MeshInstance3D:
	var box := BoxMesh.new()
	box.size = size.abs().clampf(0.05, _MAX_SIZE)
	box.material = material
	var instance := MeshInstance3D.new()
	instance.mesh = box
	return instance


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	mass = maxf(kilograms, 0.01)
	if prop_name == &"health":
		health_left = health
	if _parts and prop_name in [&"model", &"size", &"material"]:
		_build_parts()


func _update_properties() -> void:
	_build_parts()
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_entity_state.set_running(true)


func _stop_simulation() -> void:
	_entity_state.set_running(false)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	smash(HammeriteKeys.activator(self))


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	_entity_health.define_state(state)
	state.add_saved([&"_fuse", &"_igniter", &"_velocities"])


func _save_state() -> Dictionary:
	if _entity_state.is_running:
		_velocities = [linear_velocity, angular_velocity]
	return _entity_state.get_saved()


func _load_state(state: Dictionary) -> void:
	_entity_state.set_saved(state)
	# A frozen body would pass its velocity on to whatever touches it.
	linear_velocity = Vector3.ZERO if freeze else _velocities[0]
	angular_velocity = Vector3.ZERO if freeze else _velocities[1]


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	_velocities = [Vector3.ZERO, Vector3.ZERO]
	_entity_health.reset(health)
	sleeping = false


func _get_aabb() -> AABB:
	return transform * _bounds


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(_bounds, HammeriteKeys.color(entity), transform)
	if explosive:
		gizmos.draw_sphere(position, _BLAST_RADIUS, Color.RED)
