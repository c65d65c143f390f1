class_name DataTestSpawner
extends HammeritePointEntityNode3D

@export var scene: PackedScene
@export var skin: Material
@export_file var notes := ""
