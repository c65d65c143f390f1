class_name ProbeWeapon
extends Resource

const FLASH := preload("by_class.tscn")

@export var projectile: PackedScene
