class_name DataTestInventory
extends Resource
## A game's own save, which refers to the game's resources.

@export var held: DataTestForbidden
@export var stored: Array[DataTestItem] = []
@export var scene: PackedScene
