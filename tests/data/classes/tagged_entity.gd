class_name DataTestTaggedEntity
extends HammeriteEntity

@export var tag := ""
