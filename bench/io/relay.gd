extends HammeritePointEntityNode3D

signal fired(activator: Node)

var count := 0


func pass_on(activator: Node) -> void:
	count += 1
	fired.emit(activator)
