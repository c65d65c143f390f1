class_name DataTestShelf
extends HammeritePointEntityNode3D

@export var item: DataTestForbidden
@export var anything: Resource
