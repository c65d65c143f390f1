extends CharacterBody3D
## An enemy as any Godot game has it: it extends no entity base, and has no code for saving.

signal died(activator: Node)

@export var health := 30
@export var speed := 1.0
@export var loot: Array[String] = []
@export var sound: AudioStream

var hooks := []
var secret := 1


func _physics_process(_delta: float) -> void:
	velocity = Vector3.RIGHT * speed
	move_and_slide()


func take_damage(amount: int, source: Node = null) -> void:
	health -= amount
	if health <= 0:
		died.emit(source)
		queue_free()


func set_map_3d(_map_3d: HammeriteMap3D) -> void:
	hooks.append("map")


func _set_entity(_entity: HammeriteEntity) -> void:
	hooks.append("entity")


func _trigger(impulse: Variant) -> void:
	hooks.append(impulse)
