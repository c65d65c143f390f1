class_name DemoGuard
extends HammeritePointEntityCharacterBody3D
## A stone that floats after any player it can reach, and hurts on touch. Using it strikes it.

signal died(activator: Node)

## In metres.
const RADIUS := 0.45
const HOVER_HEIGHT := 0.6
const REACH := 1.3
## In seconds.
const ATTACK_INTERVAL := 1.0
const DAMAGE := 25.0
## How fast a strike throws it back, in metres per second.
const KNOCKBACK := 9.0
## In metres per second squared.
const ACCELERATION := 14.0
const CALM_COLOR := Color(0.2, 0.7, 1.0)
const HURT_COLOR := Color(1.0, 0.15, 0.05)

## How many strikes it takes.
@export_range(1, 9) var strikes := 3
## How fast it follows a player.
@export var speed := 3.5
## How near a player has to come for it to follow.
@export var sight := 20.0

var _attack_countdown := 0.0
var _agent := NavigationAgent3D.new()
var _eye := StandardMaterial3D.new()


static func _define_type(type: HammeriteEntityType) -> void:
	type.aabb = AABB(Vector3(-RADIUS, 0, -RADIUS), Vector3(2 * RADIUS, 1.6, 2 * RADIUS))
	type.color = Color.RED
	type.turns = true
	type.mark_length(&"speed")
	type.mark_length(&"sight")


## Returns the size of the guard, for the level's settings.
static func new_navigation_mesh() -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.agent_height = 1.75
	mesh.agent_radius = 0.5
	mesh.agent_max_climb = 0.5
	return mesh


func _init() -> void:
	var hull := CollisionShape3D.new()
	var sphere := SphereShape3D.new()
	sphere.radius = RADIUS
	hull.shape = sphere
	hull.position.y = HOVER_HEIGHT + RADIUS
	add_child(hull)
	add_child(_agent)
	var stone := StandardMaterial3D.new()
	stone.albedo_color = Color(0.55, 0.55, 0.6)
	_eye.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	hull.add_child(_make_gem(RADIUS * 1.1, stone, Vector3.ZERO))
	hull.add_child(_make_gem(RADIUS * 0.35, _eye, Vector3.FORWARD * RADIUS * 0.85))
	motion_mode = MOTION_MODE_FLOATING


## This runs on a co-op client too, which gets `strikes` from the host.
func _process(_delta: float) -> void:
	_eye.albedo_color = HURT_COLOR.lerp(CALM_COLOR, clampf((strikes - 1) / 2.0, 0.0, 1.0))


func _physics_process(delta: float) -> void:
	var wish := Vector3.ZERO
	var player := _find_nearest_player()
	_attack_countdown = maxf(_attack_countdown - delta, 0.0)
	if player:
		_agent.target_position = player.global_position
		var to_next := _agent.get_next_path_position() - global_position
		var is_near := global_position.distance_to(player.global_position) < REACH
		if is_near:
			_attack(player)
		elif _agent.is_target_reachable():
			wish = to_next.normalized() * speed
			rotation.y = lerp_angle(rotation.y, atan2(-to_next.x, -to_next.z), 0.15)
	velocity = velocity.move_toward(wish, ACCELERATION * delta)
	if velocity:
		move_and_slide()


func use(activator: Node3D = null) -> void:
	strikes -= 1
	if strikes == 0:
		died.emit(activator)
		queue_free()
	elif activator:
		var away := (global_position - activator.global_position).slide(Vector3.UP)
		velocity = away.normalized() * KNOCKBACK


func _save_state() -> Dictionary:
	return {"attack_countdown": _attack_countdown}


func _load_state(state: Dictionary) -> void:
	_attack_countdown = state.attack_countdown


func _attack(player: Node3D) -> void:
	if _attack_countdown == 0.0:
		_attack_countdown = ATTACK_INTERVAL
		get_map_3d().fire_input(player, "take_damage", [DAMAGE, self], player, 0.0, self)


func _find_nearest_player() -> Node3D:
	var nearest: Node3D
	var least := sight
	for player: Node3D in get_map_3d().find_entity_nodes("!player"):
		var distance := global_position.distance_to(player.global_position)
		if distance < least:
			nearest = player
			least = distance
	return nearest


static func _make_gem(radius: float, material: Material, at: Vector3) -> MeshInstance3D:
	var gem := SphereMesh.new()
	gem.radius = radius
	gem.height = radius * 2.4
	gem.radial_segments = 6
	gem.rings = 2
	gem.material = material
	var instance := MeshInstance3D.new()
	instance.mesh = gem
	instance.position = at
	return instance
