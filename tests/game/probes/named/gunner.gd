class_name ProbeGunner
extends HammeritePointEntityNode3D
## An enemy that names scenes and resources in the ways that a game's scripts do.

const SCENES := {"rocket": [preload("by_constant.tscn")], "menu": preload("menu.tscn")}
const GUN := preload("gun.tres")

@export var shell: PackedScene = preload("by_export.tscn")
@export var weapon: ProbeWeapon

var spare: ProbeWeapon


func _save_state() -> Dictionary:
	return {"spare": spare}


func _load_state(state: Dictionary) -> void:
	spare = state.spare


func _save_shared_state() -> Dictionary:
	return _save_state()


func _load_shared_state(state: Dictionary) -> void:
	_load_state(state)
