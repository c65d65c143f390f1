class_name DemoPlayer
extends CharacterBody3D
## A first-person player with Quake's size, speed and jump. Its origin is at its feet.
##
## The body never turns, so that its box fits a corridor whichever way the player looks.

signal hurt
signal respawned

const FULL_HEALTH := 100.0
## The physics layer for clip brushes, which stop the player but not its shots.
const CLIP_LAYER := 1 << 1
## In metres, at 32 map units to the metre.
const EYE_HEIGHT := 46.0 / 32.0
## The speeds are in metres per second.
const SPEED := 320.0 / 32.0
const JUMP_SPEED := 270.0 / 32.0
const FLYING_SPEED := 16.0
## The accelerations are in metres per second squared.
const GRAVITY := 800.0 / 32.0
const GROUND_ACCELERATION := 70.0
const AIR_ACCELERATION := 20.0
## In radians per pixel.
const MOUSE_SENSITIVITY := 0.0025

## A flying player passes through walls.
var flying := false
var health := FULL_HEALTH
## The level that the player swims in and uses things of.
var map_3d: HammeriteMap3D:
	get:
		return use_ray.map_3d
	set(value):
		use_ray.map_3d = value

var _checkpoint := Transform3D.IDENTITY

@onready var camera: DemoCamera = $Camera
@onready var use_ray: DemoUseRay = $Camera/UseRay
@onready var lamp: Light3D = $Camera/Lamp
@onready var _hull: CollisionShape3D = $Hull


func _ready() -> void:
	DemoControls.add_actions()
	floor_snap_length = DemoSteps.MAX_HEIGHT
	teleport(global_position)
	set_checkpoint()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := (event as InputEventMouseMotion).screen_relative * MOUSE_SENSITIVITY
		look(camera.rotation.y - turn.x, camera.rotation.x - turn.y)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"free_mouse"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action_pressed(&"toggle_flying"):
		flying = not flying
	elif event.is_action_pressed(&"toggle_lamp"):
		lamp.visible = not lamp.visible


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var wish := Vector3(keys.x, 0.0, keys.y)
	var was_on_floor := is_on_floor()
	if flying:
		_fly(camera.basis * wish, delta)
	else:
		_move(wish, delta)
	var on_foot := was_on_floor and is_on_floor() and not flying
	camera.follow(global_position + Vector3.UP * EYE_HEIGHT, on_foot, delta)
	use_ray.update(self, Input.is_action_just_pressed(&"use"))
	if Input.is_action_just_pressed(&"shoot"):
		DemoShot.fire(self)


## Returns the methods that an untrusted map may call.
func _get_inputs() -> PackedStringArray:
	return ["take_damage", "set_checkpoint"]


func take_damage(amount: float, _source: Node = null) -> void:
	# Source maps heal with a negative amount.
	health = minf(health - amount, FULL_HEALTH)
	if amount > 0.0:
		hurt.emit()
	if health <= 0.0:
		respawn()


## Makes the player respawn at its present position, facing the same direction.
func set_checkpoint() -> void:
	_checkpoint = Transform3D(Basis(Vector3.UP, camera.rotation.y), global_position)


func respawn() -> void:
	health = FULL_HEALTH
	_teleported_to(_checkpoint)
	respawned.emit()


## Call this after a level change. The player then respawns at the level's start, as the place of
## arrival may be inside the way back.
func arrive() -> void:
	camera.jump_to(global_position + Vector3.UP * EYE_HEIGHT)
	set_checkpoint()
	for start: Node3D in map_3d.find_entity_nodes("@info_player_start"):
		if map_3d.is_ancestor_of(start):
			_checkpoint = start.global_transform


## The level saves the player's place and velocity by itself.
func _save_state() -> Dictionary:
	return {"health": health, "checkpoint": _checkpoint, "look": camera.rotation, "flying": flying}


func _load_state(state: Dictionary) -> void:
	health = state.health
	flying = state.flying
	camera.rotation = state.look
	camera.jump_to(global_position + Vector3.UP * EYE_HEIGHT)
	_checkpoint = state.checkpoint


## Called by trigger_teleport.
func _teleported_to(destination: Transform3D) -> void:
	teleport(destination.origin)
	look(destination.basis.get_euler().y, 0.0)


func teleport(feet: Vector3) -> void:
	global_position = feet
	velocity = Vector3.ZERO
	camera.jump_to(feet + Vector3.UP * EYE_HEIGHT)


## Turns the camera. The angles are in radians, and a positive pitch is up.
func look(yaw: float, pitch: float) -> void:
	camera.rotation = Vector3(clampf(pitch, -PI / 2, PI / 2), yaw, 0.0)


func fits_at(feet: Vector3) -> bool:
	return get_world_3d().direct_space_state.intersect_shape(hull_query(feet), 1).is_empty()


## Returns a query for what the player would touch if it stood at [param feet].
func hull_query(feet: Vector3) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _hull.shape
	query.transform.origin = feet + _hull.position
	query.collision_mask = collision_mask
	query.exclude = [get_rid()]
	return query


func can_stand_on(normal: Vector3) -> bool:
	return normal.angle_to(Vector3.UP) <= floor_max_angle


func _move(wish: Vector3, delta: float) -> void:
	var level_wish := wish.rotated(Vector3.UP, camera.rotation.y)
	if DemoClimbing.climb(self, level_wish):
		return
	if DemoSwimming.can_swim(self):
		DemoSwimming.swim(self, camera.basis * wish, delta)
	else:
		_walk(level_wish, delta)


func _fly(wish: Vector3, delta: float) -> void:
	wish.y += Input.get_axis(&"sink", &"jump")
	velocity = velocity.move_toward(wish.limit_length() * FLYING_SPEED, GROUND_ACCELERATION * delta)
	global_position += velocity * delta


func _walk(wish: Vector3, delta: float) -> void:
	var grounded := is_on_floor()
	var horizontal := Vector3(velocity.x, 0.0, velocity.z)
	if grounded:
		horizontal = horizontal.move_toward(wish * SPEED, GROUND_ACCELERATION * delta)
	elif wish:
		# The air has no friction, so a push carries the player as far as its map expects.
		var goal := wish * maxf(SPEED, horizontal.length())
		horizontal = horizontal.move_toward(goal, AIR_ACCELERATION * delta)
	var jumping := grounded and Input.is_action_pressed(&"jump")
	velocity = horizontal + Vector3.UP * (JUMP_SPEED if jumping else velocity.y - GRAVITY * delta)

	var start := global_position
	move_and_slide()
	DemoBodyPusher.push_touched(self, wish, delta)
	if grounded and not jumping and DemoSteps.climb(self, start, horizontal * delta):
		velocity = horizontal
