class_name DataTestClashingMap
extends HammeriteMap
## Its property has the name of one of the format's own fields.

@export var game := "ours"
