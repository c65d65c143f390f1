extends Resource

@export var armour := 1
