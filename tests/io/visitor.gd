extends CharacterBody3D
## A small body that stands in for the player.

var calls := []
var falls := false
## In metres per second. It passes through everything.
var walk := Vector3.ZERO


func _init() -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3.ONE * 0.4
	add_child(shape)


func _physics_process(delta: float) -> void:
	if walk:
		position += walk * delta
	if falls:
		velocity.y -= 10 * delta
		move_and_slide()


func take_damage(amount: float, _source: Node = null) -> void:
	calls.append(amount)


func give_admin() -> void:
	calls.append("admin")


func _get_inputs() -> PackedStringArray:
	return ["take_damage"]
