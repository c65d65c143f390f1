class_name ProbeBox
extends HammeritePointEntityNode3D
## Records every input that it gets in `calls`, which all the boxes of a test share.

signal fired(activator: Node)
signal bare
signal valued(a, b)

static var calls := []

@export var gain := 1.0


func note(text := "") -> void:
	calls.append(text if text else String(name))


func who() -> void:
	calls.append(get_map_3d().get_activator())


func relay(activator: Node) -> void:
	fired.emit(activator)


func relay_bare() -> void:
	bare.emit()


func take_any(value) -> void:
	calls.append(value)


func take_int(value: int) -> void:
	calls.append(value)


func take_bool(value: bool) -> void:
	calls.append(value)


func take_vector(value: Vector3) -> void:
	calls.append(value)


func take_text(value: String) -> void:
	calls.append(value)


func take_node(node: Node3D) -> void:
	calls.append(node)


func take_many(amount: float, source: Node, label := "none") -> void:
	calls.append([amount, source, label])


func take_ints(values: Array[int]) -> void:
	calls.append(values)


func clear_map() -> void:
	get_map_3d().clear()


func _trigger(impulse) -> void:
	calls.append(["trigger", impulse])


func _secret() -> void:
	calls.append("secret")
