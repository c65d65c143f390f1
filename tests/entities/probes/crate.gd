extends Node3D

@export var loot := "coin"
