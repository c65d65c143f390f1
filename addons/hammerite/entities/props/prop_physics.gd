class_name HammeritePropPhysics
extends HammeritePointEntityRigidBody3D
## A thing that physics moves, and that may break. It collides as its model's own shapes, or else as
## the box around the model.

signal damaged(health: float)
signal broken

## Seconds from ignite to the break.
const _FUSE := 1.5
## Metres, for one that is explosive.
const _BLAST_RADIUS := 4.0
const _BLAST_DAMAGE := 100.0
## Metres a second, at the middle.
const _BLAST_SPEED := 10.0
## Metres along the plain box.
const _LARGEST := 1000.0

## Without one, it is a plain box.
@export var model: PackedScene
## The size of the plain box.
@export var size := Vector3.ONE
## The plain box's material.
@export var material: Material
@export_range(0.01, 10000.0) var kilograms := 10.0
## The damage that it takes to break it; at 0 damage does not.
@export var health := 0.0
## When it breaks, it hurts and throws the bodies around it.
@export var explosive := false

var health_left := 0.0
var is_broken := false

var _parts: Array[Node] = []
var _bounds := AABB()
## Seconds until it breaks; negative unless it burns.
var _fuse := -1.0
var _igniter: Node
var _is_running := false
var _layers := Vector2i.ONE
## Linear and angular, while the world is stopped.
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


## The box that it may collide as.
static func _get_cost(source: HammeriteEntity) -> Dictionary:
	var extent: Vector3 = source.get_property(&"size")
	return {"aabb": AABB(-extent.abs() / 2, extent.abs())}


func _ready() -> void:
	_settle()


func _physics_process(delta: float) -> void:
	_fuse -= delta
	if _fuse <= 0.0:
		smash(_igniter if is_instance_valid(_igniter) else null)


func take_damage(amount := 1.0, source: Node = null) -> void:
	if is_broken or health <= 0.0:
		return
	health_left -= amount
	damaged.emit(maxf(health_left, 0.0))
	if health_left <= 0.0:
		smash(source)


func smash(activator: Node = null) -> void:
	if is_broken:
		return
	_set_broken(true)
	broken.emit()
	HammeriteKeys.fire_targets(self, activator)
	if explosive and is_inside_tree():
		_blast()


## It breaks after a moment.
func ignite(activator: Node = null) -> void:
	if not is_broken and _fuse < 0.0:
		_fuse = _FUSE
		_igniter = activator
		_settle()


## Adds a velocity, given in map units and axes.
func push(velocity: Vector3) -> void:
	var own := Vector3(velocity.y, velocity.z, velocity.x) * HammeriteKeys.unit(self)
	own = HammeriteKeys.bearable(own)
	var parent := get_parent_node_3d()
	apply_central_impulse((parent.global_basis * own if parent else own) * mass)


func _blast() -> void:
	var ball := SphereShape3D.new()
	ball.radius = _BLAST_RADIUS
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = ball
	query.transform = Transform3D(Basis.IDENTITY, global_position)
	var bodies: Dictionary[Node3D, bool] = {}
	for hit in get_world_3d().direct_space_state.intersect_shape(query, 256):
		if hit.collider is Node3D:
			bodies[hit.collider] = true
	for body in bodies:
		var way := body.global_position - global_position
		var share := clampf(1.0 - way.length() / _BLAST_RADIUS, 0.1, 1.0)
		var rigid := body as RigidBody3D
		if rigid:
			rigid.apply_central_impulse(way.normalized() * _BLAST_SPEED * share * rigid.mass)
		if get_map_3d() and body.has_method(&"take_damage"):
			get_map_3d().fire_input(
				body, "take_damage", [_BLAST_DAMAGE * share, self], body, 0.0, self
			)


## The node stays, so that its delayed calls are still made.
func _set_broken(value: bool) -> void:
	if value != is_broken:
		is_broken = value
		_layers = Vector2i(collision_layer, collision_mask) if value else _layers
		collision_layer = 0 if value else _layers.x
		collision_mask = 0 if value else _layers.y
		visible = not value
	_fuse = -1.0
	_settle()


func _settle() -> void:
	freeze = is_broken or not _is_running
	set_physics_process(_is_running and _fuse >= 0.0)


func _assemble() -> void:
	for part in _parts:
		part.queue_free()
	var look: Node = model.instantiate() if model else _plain_box()
	HammeriteKeys.light_by_probes(look)
	_parts = [look]
	_bounds = HammeritePropModel.bounds_of(look)
	# A shape counts only as a child of the body itself.
	for shape: CollisionShape3D in look.get_children().filter(_is_shape):
		look.remove_child(shape)
		shape.owner = null
		_parts.append(shape)
	if _parts.size() == 1:
		var cuboid := BoxShape3D.new()
		cuboid.size = _bounds.size.maxf(0.05)
		var shape := CollisionShape3D.new()
		shape.shape = cuboid
		shape.position = _bounds.get_center()
		_parts.append(shape)
	for part in _parts:
		add_child(part, true)


static func _is_shape(node: Node) -> bool:
	return node is CollisionShape3D


func _plain_box() -> MeshInstance3D:
	var cuboid := BoxMesh.new()
	cuboid.size = size.abs().clampf(0.05, _LARGEST)
	cuboid.material = material
	var instance := MeshInstance3D.new()
	instance.mesh = cuboid
	return instance


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	mass = maxf(kilograms, 0.01)
	if prop_name == &"health":
		health_left = health
	if _parts and prop_name in [&"model", &"size", &"material"]:
		_assemble()


func _update_properties() -> void:
	_assemble()
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	_settle()
	linear_velocity = _velocities[0]
	angular_velocity = _velocities[1]
	sleeping = false


func _stop_simulation() -> void:
	_velocities = [linear_velocity, angular_velocity]
	_is_running = false
	_settle()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	smash(HammeriteKeys.activator(self))


func _get_runtime_properties() -> Dictionary:
	return {&"health": health_left, &"broken": is_broken}


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"health":
		health_left = value
	elif key == &"broken":
		_set_broken(value)


func _reset_runtime_properties() -> void:
	health_left = health
	_velocities = [Vector3.ZERO, Vector3.ZERO]
	_set_broken(false)
	sleeping = false


func _get_aabb() -> AABB:
	return transform * _bounds


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(_bounds, HammeriteKeys.color(entity), transform)
	if explosive:
		gizmos.draw_sphere(position, _BLAST_RADIUS, Color.RED)
