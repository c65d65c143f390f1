@tool
extends Resource

@export var entity_definitions: Array[Resource] = []


func get_entity_definitions() -> Dictionary:
	var by_classname := {}
	for definition in entity_definitions:
		by_classname[definition.classname] = definition
	return by_classname
